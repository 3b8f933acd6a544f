//! The timed operations on balls, each with the checks that follow a sample of it.

use std::time::Duration;

use glam::DVec2;

use super::checks::{energy_kept, require};
use super::reference_balls::ReferenceBalls;
use super::report::Quality;
use super::rig::Work;
use super::work_checks::{Replays, draw_other_view};
use crate::Result;
use crate::gpu::Timer;
use crate::render::Offscreen;
use crate::runner::time_on;
use crate::sim::{Checkpoint, Measurement, Probe, Simulation};

/// Ticks without contacts. Their work is the same in any state, so each sample goes on from the last.
pub struct Flying {
    pub sim: Simulation,
    pub start: Measurement,
}

impl Work for Flying {
    fn sim(&self) -> Option<&Simulation> {
        Some(&self.sim)
    }

    fn run(&mut self, ticks: u32) -> Result<Duration> {
        let references = ReferenceBalls::of(&self.sim)?;
        let took = time_on(&self.sim.gpu().clone(), || self.sim.advance_tick_by_tick(ticks))?;
        references.check(&self.sim).map(|()| took)
    }

    fn check(&mut self, quality: &mut Quality) -> Result<()> {
        let end = self.sim.measure()?;
        quality.energy_ratio = Some(end.energy() / self.start.energy());
        energy_kept(&self.start, &end, 0.001)
    }
}

/// Ticks with contacts. Their work depends on the state, so every sample runs the same ticks from the same checkpoint,
/// and must end in the same state.
pub struct Replaying {
    pub sim: Simulation,
    pub checkpoint: Checkpoint,
    pub replays: Replays,
    /// If there is one, each tick is also drawn and waited for.
    pub screen: Option<Offscreen>,
}

impl Work for Replaying {
    fn wake(&mut self) -> Result<()> {
        // The sample that follows restores the checkpoint, and draws once before it is timed.
        self.sim.advance(1)
    }

    fn sim(&self) -> Option<&Simulation> {
        Some(&self.sim)
    }

    fn run(&mut self, ticks: u32) -> Result<Duration> {
        let Self { sim, checkpoint, replays, screen } = self;
        sim.restore(checkpoint)?;
        replays.begin(sim.measure()?)?;
        screen.iter_mut().try_for_each(|screen| draw_other_view(screen, sim))?;
        let took = time_on(&sim.gpu().clone(), || match screen {
            None => sim.advance_tick_by_tick(ticks),
            Some(screen) => (0..ticks).try_for_each(|_| screen.frame(sim, &mut Timer::off())),
        })?;
        replays.end(sim.measure()?).map(|()| took)
    }
}

pub struct Drawing {
    pub sim: Simulation,
    pub screen: Offscreen,
}

impl Work for Drawing {
    fn sim(&self) -> Option<&Simulation> {
        Some(&self.sim)
    }

    fn run(&mut self, frames: u32) -> Result<Duration> {
        time_on(self.sim.gpu(), || (0..frames).try_for_each(|_| self.screen.draw(&self.sim)))
    }
}

pub struct Picking {
    sim: Simulation,
    /// The picks alternate between two balls, so that a stale answer is always wrong.
    targets: [(u32, DVec2); 2],
}

impl Picking {
    pub fn new(sim: Simulation) -> Result<Self> {
        let topmost = sim.next_id().saturating_sub(1);
        let target = |id: u32| sim.read(id..id + 1).map(|balls| (id, balls[0].position));
        Ok(Self { targets: [target(topmost)?, target(topmost.saturating_sub(1))?], sim })
    }
}

impl Work for Picking {
    fn sim(&self) -> Option<&Simulation> {
        Some(&self.sim)
    }

    fn run(&mut self, picks: u32) -> Result<Duration> {
        let pick = |_| {
            self.targets.reverse();
            let (id, point) = self.targets[0];
            let found = self.sim.pick(Probe { point, reach: 8.0, solid_radius: 0.0 }).wait()?.map(|ball| ball.id);
            require(found == Some(id), || format!("a pick missed ball {id}"))
        };
        time_on(self.sim.gpu(), || (0..picks).try_for_each(pick))
    }
}

pub struct Reading {
    sim: Simulation,
    /// The kinetic energy as the GPU sums it.
    on_gpu: f64,
}

impl Reading {
    pub fn new(mut sim: Simulation) -> Result<Self> {
        Ok(Self { on_gpu: sim.measure()?.kinetic, sim })
    }
}

impl Work for Reading {
    fn sim(&self) -> Option<&Simulation> {
        Some(&self.sim)
    }

    fn run(&mut self, reads: u32) -> Result<Duration> {
        let read = |_| {
            let (mut on_host, mut first) = (0.0, None);
            self.sim.read_all(|_, balls| {
                let is_new = first.replace(balls[0]) != Some(balls[0]);
                require(is_new, || "the same balls came back twice".into())?;
                let energies = balls.iter().map(|ball| f64::from(ball.mass * ball.velocity.length_squared() / 2.0));
                on_host += energies.sum::<f64>();
                Ok(())
            })?;
            let agrees = (on_host / self.on_gpu - 1.0).abs() < 1e-4;
            require(agrees, || "the balls that came back differ from the GPU's".into())
        };
        time_on(self.sim.gpu(), || (0..reads).try_for_each(read))
    }
}
