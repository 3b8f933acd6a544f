//! How each workload is set up, timed and checked.

use std::time::{Duration, Instant};

use glam::UVec2;

use super::checks::{energy_kept, picture_shows, pile_rests, require};
use super::reference_balls::ReferenceBalls;
use super::report::{Quality, Stage};
use super::work_checks::{Replays, TickCheck, draw_other_view};
use super::workloads::{self, Task, Workload, tiled};
use super::{Effort, Observer, Samples, check_interrupt, copy};
use crate::Result;
use crate::gpu::{Gpu, Timer};
use crate::render::Offscreen;
use crate::runner::time_on;
use crate::runner::{Batcher, Start};
use crate::scene::{Grow, Scene, World};
use crate::sim::{Measurement, Probe, Simulation};

pub(super) const PICTURE: UVec2 = UVec2::new(1920, 1080);

/// The ticks that the gas runs before it is timed. By then every ball has collided several times, and the speeds have
/// spread out.
const MIXING_TICKS: u32 = 12;
const SETTLING_TICKS: u32 = 400;
/// The ticks that a tiled copy of a settled pile needs to rebuild its contact forces.
const RESETTLING_TICKS: u32 = 6;
/// A sample with contacts runs about this many ball-ticks, with its tick count clamped to `SAMPLE_TICKS`.
const SAMPLE_BALL_TICKS: u32 = 400_000;
const SAMPLE_TICKS: (u32, u32) = (2, 24);
/// The most ticks of a user's scene whose stages are timed.
const MAX_PROFILED_TICKS: u32 = 600;

/// The measurements of a workload that passed its checks.
#[derive(Clone, Debug, Default)]
pub struct Timing {
    /// Wall times, including the wait for the GPU.
    pub samples: Samples,
    /// The mean substeps per tick, if balls collide.
    pub substeps: Option<f64>,
    /// The GPU time of each stage in one operation, from a separate run. It is empty if timestamps do not work.
    pub stages: Vec<Stage>,
    /// The accuracy figures that the checks measured.
    pub quality: Quality,
}

/// Times workloads on one device. A wrong result is an [`Error::Wrong`](crate::Error::Wrong).
pub struct Trials<'a> {
    gpu: &'a Gpu,
    effort: Effort,
    pub(super) observer: &'a mut dyn Observer,
    settled_pile: Option<Scene>,
}

impl<'a> Trials<'a> {
    /// Prepares to time workloads on `gpu`, without running anything.
    pub fn new(gpu: &'a Gpu, effort: Effort, observer: &'a mut dyn Observer) -> Self {
        Self { gpu, effort, observer, settled_pile: None }
    }

    /// Times a workload of the suite, at any count.
    pub fn workload(&mut self, workload: &Workload, count: u64) -> Result<Timing> {
        let scene = |toml, grow| workloads::scene(toml, count, grow);
        match workload.task {
            Task::Copy => copy::time_copy(self.gpu, &self.effort, self.observer, 16 * count).map(Timing::from),
            Task::Flight => self.flight(&scene(workloads::FLIGHT, Grow::None)?),
            Task::Gas => self.gas(&scene(workloads::GAS, Grow::Both)?, None),
            Task::Pile => self.pile(count),
            Task::DrawLarge => self.draw(&scene(workloads::LARGE, Grow::None)?),
            Task::DrawSmall => self.draw(&scene(workloads::SMALL, Grow::None)?),
            Task::Frame => self.gas(&scene(workloads::GAS, Grow::Both)?, Some(PICTURE)),
            Task::Pick => self.pick(&scene(workloads::SMALL, Grow::None)?),
            Task::Readback => self.readback(&scene(workloads::FLIGHT, Grow::None)?),
        }
    }

    /// Times the first `ticks` of any scene, in the same way as `ballstorm run`.
    pub fn scene(&mut self, start: &Start, ticks: u32) -> Result<Timing> {
        let mut sim = start.build(self.gpu)?;
        let (last_tick, substeps_before) = (sim.tick() + u64::from(ticks), sim.substeps());
        let observer = &*self.observer;
        let (mut batcher, mut replays) = (Batcher::default(), Replays::default());
        let mut run_on = |sim: &mut Simulation, limit: Duration| {
            let (references, mut took) = (ReferenceBalls::of(sim)?, Duration::ZERO);
            while sim.tick() < last_tick && took < limit {
                check_interrupt(observer)?;
                took += batcher.run(sim, last_tick - sim.tick())?;
            }
            references.check(sim).map(|()| took)
        };
        run_on(&mut sim, self.effort.warm_up)?;
        let samples = self.effort.record(observer, ticks, || {
            start.restart(&mut sim)?;
            replays.begin(sim.measure()?)?;
            let took = run_on(&mut sim, Duration::MAX)?;
            replays.end(sim.measure()?).map(|()| took)
        })?;
        let substeps = start.has_contacts().then(|| (sim.substeps() - substeps_before) as f64 / f64::from(ticks));
        let quality = Quality { overlap: sim.overlap().wait()?.map(|overlap| overlap.mean), energy_ratio: None };

        start.restart(&mut sim)?;
        let tick_check = TickCheck::new(replays.begin(sim.measure()?)?);
        let stages = self.tick_by_tick(&mut sim, ticks.min(MAX_PROFILED_TICKS), None, tick_check)?;
        run_on(&mut sim, Duration::MAX)?;
        replays.end(sim.measure()?)?;
        Ok(Timing { samples, substeps, stages, quality })
    }

    fn flight(&mut self, scene: &Scene) -> Result<Timing> {
        const PROFILED_TICKS: u32 = 4;
        let mut sim = Simulation::new(self.gpu, scene)?;
        let start = sim.measure()?;
        let samples = self.effort.sample(self.observer, |ticks| {
            let references = ReferenceBalls::of(&sim)?;
            let took = time_on(self.gpu, || sim.advance(ticks))?;
            references.check(&sim).map(|()| took)
        })?;
        let stages = self.stages(PROFILED_TICKS, |timer| sim.advance_timed(PROFILED_TICKS, timer))?;
        let end = sim.measure()?;
        energy_kept(&start, &end, 0.001)?;
        let quality = Quality { energy_ratio: Some(end.energy() / start.energy()), overlap: None };
        Ok(Timing { samples, substeps: None, stages, quality })
    }

    /// Times an elastic gas. If `picture` gives a size, each tick is also drawn and waited for.
    pub fn gas(&mut self, scene: &Scene, picture: Option<UVec2>) -> Result<Timing> {
        let mut sim = Simulation::new(self.gpu, scene)?;
        let start = sim.measure()?;
        let mut screen = picture.map(|size| Offscreen::new(&sim, size)).transpose()?;
        let (mut timing, end) = self.same_ticks(&mut sim, MIXING_TICKS, screen.as_mut())?;
        energy_kept(&start, &end, 0.02)?;
        screen.map_or(Ok(()), |screen| picture_shows(scene, &screen.read().wait()?))?;
        timing.quality.energy_ratio = Some(end.energy() / start.energy());
        Ok(timing)
    }

    fn pile(&mut self, count: u64) -> Result<Timing> {
        let tile = match self.settled_pile.take() {
            Some(tile) => tile,
            None => {
                let scene = workloads::scene(workloads::PILE, 1000, Grow::None)?;
                let world = World { contact_friction: 0.0, ..scene.world.clone() };
                let mut sim = Simulation::new(self.gpu, &Scene { world, ..scene.clone() })?;
                self.advance(&mut sim, SETTLING_TICKS)?;
                Scene { balls: sim.read(0..sim.next_id())?, swarms: Vec::new(), ..scene }
            }
        };
        let scene = tiled(self.settled_pile.insert(tile), count);
        let mut sim = Simulation::new(self.gpu, &scene)?;
        let (mut timing, end) = self.same_ticks(&mut sim, RESETTLING_TICKS, None)?;
        let overlap = sim.overlap().wait()?.unwrap_or_default().mean;
        pile_rests(&scene.world, &end, overlap)?;
        timing.quality.overlap = Some(overlap);
        Ok(timing)
    }

    fn advance(&self, sim: &mut Simulation, ticks: u32) -> Result<()> {
        (0..ticks).try_for_each(|_| check_interrupt(self.observer).and_then(|()| sim.advance(1)))
    }

    /// Runs ticks one at a time, timing their stages and checking that each one ran. A sample that ends in the same
    /// state must then have run them all too.
    fn tick_by_tick(
        &self,
        sim: &mut Simulation,
        ticks: u32,
        mut screen: Option<&mut Offscreen>,
        mut tick_check: TickCheck,
    ) -> Result<Vec<Stage>> {
        self.stages(ticks, |timer| {
            (0..ticks).try_for_each(|_| {
                check_interrupt(self.observer)?;
                match &mut screen {
                    None => sim.advance_timed(1, timer)?,
                    Some(screen) => screen.frame(sim, timer)?,
                }
                tick_check.observe(sim.measure()?)
            })
        })
    }

    /// Times ticks with contacts. Their work depends on the state, so every sample runs the same ticks from the same
    /// checkpoint and must end in the same state, which is returned.
    fn same_ticks(
        &self,
        sim: &mut Simulation,
        first_tick: u32,
        mut screen: Option<&mut Offscreen>,
    ) -> Result<(Timing, Measurement)> {
        let ticks = (SAMPLE_BALL_TICKS / sim.count().max(1)).clamp(SAMPLE_TICKS.0, SAMPLE_TICKS.1);
        self.advance(sim, first_tick)?;
        let (checkpoint, substeps_before) = (sim.checkpoint()?, sim.substeps());
        let (start, mut replays) = (Instant::now(), Replays::default());
        // The timed stages come first, and are part of the warm-up.
        let tick_check = TickCheck::always_moving(replays.begin(sim.measure()?)?);
        let stages = self.tick_by_tick(sim, ticks, screen.as_deref_mut(), tick_check)?;
        replays.end(sim.measure()?)?;
        let mut run = || {
            sim.restore(&checkpoint)?;
            replays.begin(sim.measure()?)?;
            screen.iter_mut().try_for_each(|screen| draw_other_view(screen, sim))?;
            let took = time_on(self.gpu, || match &mut screen {
                None => sim.advance(ticks),
                Some(screen) => (0..ticks).try_for_each(|_| screen.frame(sim, &mut Timer::off())),
            })?;
            replays.end(sim.measure()?).map(|()| took)
        };
        while start.elapsed() < self.effort.warm_up {
            run()?;
        }
        let samples = self.effort.record(self.observer, ticks, run)?;
        let substeps = Some((sim.substeps() - substeps_before) as f64 / f64::from(ticks));
        Ok((Timing { samples, substeps, stages, quality: Quality::default() }, sim.measure()?))
    }

    fn draw(&mut self, scene: &Scene) -> Result<Timing> {
        let sim = Simulation::new(self.gpu, scene)?;
        let mut screen = Offscreen::new(&sim, PICTURE)?;
        let samples = self
            .effort
            .sample(self.observer, |frames| time_on(self.gpu, || (0..frames).try_for_each(|_| screen.draw(&sim))))?;
        let stages = self.stages(1, |timer| screen.draw_timed(&sim, timer))?;
        // Every frame of a sample draws the same picture, so a lost frame would not show. Run one more batch in which
        // only the last frame is the right picture, and check that.
        (0..samples.repeats).try_for_each(|_| draw_other_view(&mut screen, &sim))?;
        screen.draw(&sim)?;
        picture_shows(scene, &screen.read().wait()?)?;
        Ok(Timing { stages, ..samples.into() })
    }

    fn pick(&mut self, scene: &Scene) -> Result<Timing> {
        let sim = Simulation::new(self.gpu, scene)?;
        let topmost = sim.next_id().saturating_sub(1);
        // Alternate between two balls, so that a stale answer is always wrong.
        let targets = [topmost, topmost.saturating_sub(1)].map(|id| Ok((id, sim.read(id..id + 1)?[0].position)));
        let mut targets = targets.into_iter().collect::<Result<Vec<_>>>()?;
        let mut pick = |_| {
            targets.reverse();
            let (id, point) = targets[0];
            let found = sim.pick(Probe { point, reach: 8.0, solid_radius: 0.0 }).wait()?.map(|ball| ball.id);
            require(found == Some(id), || format!("a pick missed ball {id}"))
        };
        self.effort
            .sample(self.observer, |picks| time_on(self.gpu, || (0..picks).try_for_each(&mut pick)))
            .map(Timing::from)
    }

    fn readback(&mut self, scene: &Scene) -> Result<Timing> {
        let mut sim = Simulation::new(self.gpu, scene)?;
        let on_gpu = sim.measure()?.kinetic;
        let read = |_| {
            let (mut on_host, mut first) = (0.0, None);
            sim.read_all(|_, balls| {
                let is_new = first.replace(balls[0]) != Some(balls[0]);
                require(is_new, || "the same balls came back twice".into())?;
                let energies = balls.iter().map(|ball| f64::from(ball.mass * ball.velocity.length_squared() / 2.0));
                on_host += energies.sum::<f64>();
                Ok(())
            })?;
            require((on_host / on_gpu - 1.0).abs() < 1e-4, || "the balls that came back differ from the GPU's".into())
        };
        self.effort.sample(self.observer, |reads| time_on(self.gpu, || (0..reads).try_for_each(read))).map(Timing::from)
    }

    fn stages(&self, operations: u32, run: impl FnOnce(&mut Timer) -> Result<()>) -> Result<Vec<Stage>> {
        let mut timer = Timer::waiting(self.gpu)?;
        run(&mut timer)?;
        timer.collect()?;
        let stage = |(name, time): (&str, Duration)| Stage {
            name: name.into(),
            ms: time.as_secs_f64() * 1e3 / f64::from(operations),
        };
        // Some drivers offer timestamps and then give zeros.
        Ok(timer.take_totals().into_iter().map(stage).filter(|stage| stage.ms > 0.0).collect())
    }
}

impl From<Samples> for Timing {
    fn from(samples: Samples) -> Self {
        Self { samples, ..Self::default() }
    }
}
