//! How each workload is set up, warmed up and checked.

use std::time::Duration;

use glam::UVec2;
use web_time::Instant;

use super::checks::{energy_kept, picture_shows, pile_rests};
use super::copy::Copying;
use super::operations::{Drawing, Flying, Picking, Reading, Replaying};
use super::pictures::{LiveView, illustrate, speed};
use super::reference_balls::ReferenceBalls;
use super::report::{Quality, Stage};
use super::rig::{Rig, Timing, Work};
use super::sampling::ms_each;
use super::work_checks::{Replays, TickCheck, draw_other_view};
use super::workloads::{self, Task, Workload, tiled};
use super::{Effort, Observer, check_interrupt};
use crate::Result;
use crate::gpu::{Gpu, Timer};
use crate::render::Offscreen;
use crate::runner::time_on;
use crate::runner::{Batcher, Start};
use crate::scene::{Grow, Scene, World};
use crate::sim::Simulation;

pub(super) const PICTURE: UVec2 = UVec2::new(1920, 1080);

/// The ticks that the gas runs before it is timed. By then every ball has collided several times, and the speeds have
/// spread out.
const MIXING_TICKS: u32 = 12;
const SETTLING_TICKS: u32 = 400;
/// The ticks that a tiled copy of a settled pile needs to rebuild its contact forces.
const RESETTLING_TICKS: u32 = 6;
/// This many of the ticks before the samples are timed, to choose a sample's length. The fastest counts, because the
/// first may compile shaders.
const TRIAL_TICKS: u32 = 3;
/// The most ticks of a user's scene whose stages are timed.
const MAX_PROFILED_TICKS: u32 = 600;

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
        self.set_up(workload, count, None)?.sample_all(&self.effort, self.observer)
    }

    /// Builds a workload, warms it up, times its stages and checks it. A sample has `repeats` operations if an earlier
    /// rig of the same work has chosen that, and otherwise as many as suit the device.
    pub(super) fn set_up(&mut self, workload: &Workload, count: u64, repeats: Option<u32>) -> Result<Rig> {
        let scene = |toml, grow| workloads::scene(toml, count, grow);
        let sim = |toml| Simulation::new(self.gpu, &scene(toml, Grow::None)?);
        match workload.task {
            Task::Copy => self.plain(Copying::new(self.gpu, 16 * count)?, repeats),
            Task::Flight => self.flight(sim(workloads::FLIGHT)?, repeats),
            Task::Gas => self.gas_rig(&scene(workloads::GAS, Grow::Both)?, None, repeats),
            Task::Pile => self.pile(count, repeats),
            Task::DrawLarge => self.draw(&scene(workloads::LARGE, Grow::None)?, repeats),
            Task::DrawSmall => self.draw(&scene(workloads::SMALL, Grow::None)?, repeats),
            Task::Frame => self.gas_rig(&scene(workloads::GAS, Grow::Both)?, Some(PICTURE), repeats),
            Task::Pick => self.plain(Picking::new(sim(workloads::SMALL)?)?, repeats),
            Task::Readback => self.plain(Reading::new(sim(workloads::FLIGHT)?)?, repeats),
        }
    }

    /// Times the first `ticks` of any scene, in the same way as `ballstorm run`.
    pub fn scene(&mut self, name: &str, start: &Start, ticks: u32) -> Result<Timing> {
        let mut sim = start.build(self.gpu)?;
        let (last_tick, substeps_before) = (sim.tick() + u64::from(ticks), sim.substeps());
        let observer = &*self.observer;
        let (mut batcher, mut replays) = (Batcher::tick_by_tick(), Replays::default());
        let mut view = LiveView::default();
        let mut run_on = |sim: &mut Simulation, limit: Duration| {
            let (references, mut took) = (ReferenceBalls::of(sim)?, Duration::ZERO);
            while sim.tick() < last_tick && took < limit {
                check_interrupt(observer)?;
                let first_tick = sim.tick();
                let batch = batcher.run(sim, last_tick - first_tick)?;
                took += batch;
                view.offer(observer, Some(sim), || speed(Some(sim), ms_each(batch, (sim.tick() - first_tick) as u32)));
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
        Ok(Timing { samples, substeps, stages, quality, picture: illustrate(name, &sim) })
    }

    /// Warms up work that is the same each time, and returns the operations in a sample.
    fn warm(&self, work: &mut impl Work, repeats: Option<u32>) -> Result<u32> {
        let fitting = self.effort.warm(self.observer, |repeats| work.run(repeats))?;
        Ok(repeats.unwrap_or(fitting))
    }

    fn plain(&self, mut work: impl Work + 'static, repeats: Option<u32>) -> Result<Rig> {
        let repeats = self.warm(&mut work, repeats)?;
        Ok(Rig::new(work, repeats, Timing::default()))
    }

    fn flight(&self, mut sim: Simulation, repeats: Option<u32>) -> Result<Rig> {
        const PROFILED_TICKS: u32 = 4;
        let mut work = Flying { start: sim.measure()?, sim };
        let repeats = self.warm(&mut work, repeats)?;
        let stages = self.stages(PROFILED_TICKS, |timer| work.sim.advance_timed(PROFILED_TICKS, timer))?;
        Ok(Rig::new(work, repeats, Timing { stages, ..Timing::default() }))
    }

    /// Times an elastic gas. If `picture` gives a size, each tick is also drawn and waited for.
    pub fn gas(&mut self, scene: &Scene, picture: Option<UVec2>) -> Result<Timing> {
        self.gas_rig(scene, picture, None)?.sample_all(&self.effort, self.observer)
    }

    fn gas_rig(&self, scene: &Scene, picture: Option<UVec2>, ticks: Option<u32>) -> Result<Rig> {
        let mut sim = Simulation::new(self.gpu, scene)?;
        let start = sim.measure()?;
        let screen = picture.map(|size| Offscreen::new(&sim, size)).transpose()?;
        self.same_ticks(sim, MIXING_TICKS, screen, ticks, |work| {
            let end = work.sim.measure()?;
            energy_kept(&start, &end, 0.02)?;
            work.screen.iter().try_for_each(|screen| picture_shows(scene, &screen.read().wait()?))?;
            Ok(Quality { energy_ratio: Some(end.energy() / start.energy()), overlap: None })
        })
    }

    fn pile(&mut self, count: u64, ticks: Option<u32>) -> Result<Rig> {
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
        self.same_ticks(Simulation::new(self.gpu, &scene)?, RESETTLING_TICKS, None, ticks, |work| {
            let overlap = work.sim.overlap().wait()?.unwrap_or_default().mean;
            pile_rests(&scene.world, &work.sim.measure()?, overlap)?;
            Ok(Quality { overlap: Some(overlap), energy_ratio: None })
        })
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
                step(sim, screen.as_deref_mut(), timer)?;
                tick_check.observe(sim.measure()?)
            })
        })
    }

    /// Sets up samples of the same ticks with contacts, which start after `first_tick`. Every sample ends in the same
    /// state, so `check` sees that state only once.
    fn same_ticks(
        &self,
        mut sim: Simulation,
        first_tick: u32,
        mut screen: Option<Offscreen>,
        ticks: Option<u32>,
        check: impl FnOnce(&mut Replaying) -> Result<Quality>,
    ) -> Result<Rig> {
        let mut fastest = Duration::MAX;
        self.advance(&mut sim, first_tick - TRIAL_TICKS)?;
        for _ in 0..TRIAL_TICKS {
            check_interrupt(self.observer)?;
            fastest = fastest.min(time_on(self.gpu, || step(&mut sim, screen.as_mut(), &mut Timer::off()))?);
        }
        let ticks = ticks.unwrap_or(self.effort.contact_ticks(sim.count(), fastest));
        let (checkpoint, substeps_before) = (sim.checkpoint()?, sim.substeps());
        let (start, mut replays) = (Instant::now(), Replays::default());
        // The timed stages come first, and are part of the warm-up.
        let tick_check = TickCheck::always_moving(replays.begin(sim.measure()?)?);
        let stages = self.tick_by_tick(&mut sim, ticks, screen.as_mut(), tick_check)?;
        replays.end(sim.measure()?)?;
        let substeps = Some((sim.substeps() - substeps_before) as f64 / f64::from(ticks));

        let mut work = Replaying { sim, checkpoint, replays, screen };
        // A picture is checked after a real sample, which draws another view first.
        let mut needs_sample = work.screen.is_some();
        while std::mem::take(&mut needs_sample) || start.elapsed() < self.effort.warm_up {
            work.run(ticks)?;
        }
        let quality = check(&mut work)?;
        Ok(Rig::new(work, ticks, Timing { substeps, stages, quality, ..Timing::default() }))
    }

    fn draw(&self, scene: &Scene, repeats: Option<u32>) -> Result<Rig> {
        let sim = Simulation::new(self.gpu, scene)?;
        let mut work = Drawing { screen: Offscreen::new(&sim, PICTURE)?, sim };
        let repeats = self.warm(&mut work, repeats)?;
        let Drawing { sim, screen } = &mut work;
        let stages = self.stages(1, |timer| screen.draw_timed(sim, timer))?;
        // Every frame of a sample draws the same picture, so a lost frame would not show. Run one more batch in which
        // only the last frame is the right picture, and check that.
        (0..repeats).try_for_each(|_| draw_other_view(screen, sim))?;
        screen.draw(sim)?;
        picture_shows(scene, &screen.read().wait()?)?;
        Ok(Rig::new(work, repeats, Timing { stages, ..Timing::default() }))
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

/// Runs one tick. With a `screen`, it is also drawn and waited for.
fn step(sim: &mut Simulation, screen: Option<&mut Offscreen>, timer: &mut Timer) -> Result<()> {
    match screen {
        None => sim.advance_timed(1, timer),
        Some(screen) => screen.frame(sim, timer),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_long_samples_of_a_fast_card_pass_their_checks() {
        let gpu = Gpu::open(&Default::default()).unwrap();
        let long = Effort::FULL.contact_ticks(5000, Duration::ZERO);
        let hasty = Effort { warm_up: Duration::ZERO, budget: Duration::ZERO };
        for name in ["gas", "pile"] {
            let rig = Trials::new(&gpu, hasty, &mut ()).set_up(&Workload::find(name).unwrap(), 5000, Some(long));
            let timing = rig.unwrap().sample_round(&hasty, &(), None).unwrap();
            assert_eq!(timing.samples.repeats, 72, "{name}");
        }
    }
}
