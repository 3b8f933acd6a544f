//! How each workload is set up, timed and checked.

use std::time::{Duration, Instant};

use glam::UVec2;

use super::checks::{energy_kept, picture_shows, pile_rests, require};
use super::proof::{Pulse, Replays, draw_aside};
use super::report::{Quality, Stage};
use super::witnesses::Witnesses;
use super::workloads::{self, Task, Workload, tiled};
use super::{Effort, Observer, Samples, copy, go_on};
use crate::Result;
use crate::gpu::{Gpu, Timer};
use crate::render::Offscreen;
use crate::runner::{Batcher, Start};
use crate::scene::{Grow, Scene, World};
use crate::sim::{Measurement, Probe, Simulation};

pub(super) const PICTURE: UVec2 = UVec2::new(1920, 1080);

/// By then every ball of the gas has collided several times, and their speeds have spread out.
const MIXING_TICKS: u32 = 12;
const SETTLING_TICKS: u32 = 400;
/// A settled pile that was repeated takes up its forces again.
const RESETTLING_TICKS: u32 = 6;
/// A sample with contacts is about this many ball-ticks, within these numbers of ticks.
const SAMPLE_BALL_TICKS: u32 = 400_000;
const SAMPLE_TICKS: (u32, u32) = (2, 24);
/// Of a user's scene: the most ticks whose stages are timed.
const MAX_PROFILED_TICKS: u32 = 600;

/// What was measured of a workload whose result was right.
#[derive(Clone, Debug, Default)]
pub struct Timing {
    /// Wall time, with the GPU waited for.
    pub samples: Samples,
    /// The mean in a tick, where balls collide.
    pub substeps: Option<f64>,
    /// GPU time in one operation, from a run of its own. Empty where timestamps do not work.
    pub stages: Vec<Stage>,
    /// What the checks saw.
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
    /// Nothing runs yet.
    pub fn new(gpu: &'a Gpu, effort: Effort, observer: &'a mut dyn Observer) -> Self {
        Self { gpu, effort, observer, settled_pile: None }
    }

    /// A workload of the suite, at any count.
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

    /// The first `ticks` of any scene, as `ballstorm run` times them.
    pub fn scene(&mut self, start: &Start, ticks: u32) -> Result<Timing> {
        let mut sim = start.build(self.gpu)?;
        let (last_tick, substeps_before) = (sim.tick() + u64::from(ticks), sim.substeps());
        let observer = &*self.observer;
        let (mut batcher, mut replays) = (Batcher::default(), Replays::default());
        let mut run_on = |sim: &mut Simulation, limit: Duration| {
            let (witnesses, mut took) = (Witnesses::of(sim)?, Duration::ZERO);
            while sim.tick() < last_tick && took < limit {
                go_on(observer)?;
                took += batcher.run(sim, last_tick - sim.tick())?;
            }
            witnesses.check(sim).map(|()| took)
        };
        run_on(&mut sim, self.effort.warm_up)?;
        let samples = self.effort.record(observer, ticks, || {
            start.restart(&mut sim)?;
            replays.begin(sim.measure()?)?;
            let took = run_on(&mut sim, Duration::MAX)?;
            replays.end(sim.measure()?).map(|()| took)
        })?;
        let substeps = start.has_contacts().then(|| (sim.substeps() - substeps_before) as f64 / f64::from(ticks));
        let quality = Quality { overlap: sim.overlap()?.map(|overlap| overlap.mean), energy_ratio: None };

        start.restart(&mut sim)?;
        let pulse = Pulse::new(replays.begin(sim.measure()?)?);
        let stages = self.tick_by_tick(&mut sim, ticks.min(MAX_PROFILED_TICKS), None, pulse)?;
        run_on(&mut sim, Duration::MAX)?;
        replays.end(sim.measure()?)?;
        Ok(Timing { samples, substeps, stages, quality })
    }

    fn flight(&mut self, scene: &Scene) -> Result<Timing> {
        const PROFILED_TICKS: u32 = 4;
        let mut sim = Simulation::new(self.gpu, scene)?;
        let start = sim.measure()?;
        let samples = self.effort.sample(self.observer, |ticks| {
            let witnesses = Witnesses::of(&sim)?;
            let took = self.gpu.time(|| sim.advance(ticks))?;
            witnesses.check(&sim).map(|()| took)
        })?;
        let stages = self.stages(PROFILED_TICKS, |timer| sim.advance_timed(PROFILED_TICKS, timer))?;
        let end = sim.measure()?;
        energy_kept(&start, &end, 0.001)?;
        let quality = Quality { energy_ratio: Some(end.energy() / start.energy()), overlap: None };
        Ok(Timing { samples, substeps: None, stages, quality })
    }

    /// An elastic gas. With a picture's size, each tick is also drawn and waited for.
    pub fn gas(&mut self, scene: &Scene, picture: Option<UVec2>) -> Result<Timing> {
        let mut sim = Simulation::new(self.gpu, scene)?;
        let start = sim.measure()?;
        let mut screen = picture.map(|size| Offscreen::new(&sim, size)).transpose()?;
        let (mut timing, end) = self.same_ticks(&mut sim, MIXING_TICKS, screen.as_mut())?;
        energy_kept(&start, &end, 0.02)?;
        screen.map_or(Ok(()), |mut screen| picture_shows(scene, &screen.read()?))?;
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
        let overlap = sim.overlap()?.unwrap_or_default().mean;
        pile_rests(&scene.world, &end, overlap)?;
        timing.quality.overlap = Some(overlap);
        Ok(timing)
    }

    fn advance(&self, sim: &mut Simulation, ticks: u32) -> Result<()> {
        (0..ticks).try_for_each(|_| go_on(self.observer).and_then(|()| sim.advance(1)))
    }

    /// Times the stages of ticks that are each seen to run. Samples that end in the same state have run them all.
    fn tick_by_tick(
        &self,
        sim: &mut Simulation,
        ticks: u32,
        mut screen: Option<&mut Offscreen>,
        mut pulse: Pulse,
    ) -> Result<Vec<Stage>> {
        self.stages(ticks, |timer| {
            (0..ticks).try_for_each(|_| {
                go_on(self.observer)?;
                match &mut screen {
                    None => sim.advance_timed(1, timer)?,
                    Some(screen) => screen.frame(sim, timer)?,
                }
                pulse.hear(sim.measure()?)
            })
        })
    }

    /// The work of a colliding tick follows the state. So every sample runs the same ticks from the same state, and
    /// must end in the same one, which is returned.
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
        let pulse = Pulse::restless(replays.begin(sim.measure()?)?);
        let stages = self.tick_by_tick(sim, ticks, screen.as_deref_mut(), pulse)?;
        replays.end(sim.measure()?)?;
        let mut run = || {
            sim.restore(&checkpoint)?;
            replays.begin(sim.measure()?)?;
            screen.iter_mut().try_for_each(|screen| draw_aside(screen, sim))?;
            let took = self.gpu.time(|| match &mut screen {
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
        let samples = self.effort.sample(self.observer, |frames| {
            self.gpu.time(|| (0..frames).try_for_each(|_| screen.draw(&sim, &mut Timer::off())))
        })?;
        let stages = self.stages(1, |timer| screen.draw(&sim, timer))?;
        // Samples draw over their own picture, so one more is run whose last frame alone is the right one.
        (0..samples.repeats).try_for_each(|_| draw_aside(&mut screen, &sim))?;
        screen.draw(&sim, &mut Timer::off())?;
        picture_shows(scene, &screen.read()?)?;
        Ok(Timing { stages, ..samples.into() })
    }

    fn pick(&mut self, scene: &Scene) -> Result<Timing> {
        let mut sim = Simulation::new(self.gpu, scene)?;
        let topmost = sim.next_id().saturating_sub(1);
        // Two balls take turns, so that the last answer is never the right one.
        let targets = [topmost, topmost.saturating_sub(1)].map(|id| Ok((id, sim.read(id..id + 1)?[0].position)));
        let mut targets = targets.into_iter().collect::<Result<Vec<_>>>()?;
        let mut pick = |_| {
            targets.reverse();
            let (id, point) = targets[0];
            sim.pick(Probe { point, reach: 8.0, solid_radius: 0.0 });
            self.gpu.wait()?;
            let found = sim.picked()?.flatten().map(|ball| ball.id);
            require(found == Some(id), || format!("a pick missed ball {id}"))
        };
        self.effort
            .sample(self.observer, |picks| self.gpu.time(|| (0..picks).try_for_each(&mut pick)))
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
        self.effort.sample(self.observer, |reads| self.gpu.time(|| (0..reads).try_for_each(read))).map(Timing::from)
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
