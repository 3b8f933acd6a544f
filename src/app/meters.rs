//! Frame and tick rates, and the history that the panel plots.

use std::collections::VecDeque;
use std::time::Duration;

use web_time::Instant;

use crate::sim::Forces;

/// How often the rates are updated.
const RATE_INTERVAL: Duration = Duration::from_millis(500);
/// How far back the plots go, in seconds of running time.
const HISTORY_SECONDS: f64 = 20.0;

/// Points of `[seconds, value]`, where the seconds are the real time for which the world has been running.
#[derive(Clone, Debug, Default)]
pub struct History(pub VecDeque<[f64; 2]>);

impl History {
    fn push(&mut self, seconds: f64, value: f64) {
        self.0.push_back([seconds, value]);
        while self.0.pop_front_if(|[then, _]| *then < seconds - HISTORY_SECONDS).is_some() {}
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Rates {
    pub frames_per_second: f64,
    pub ticks_per_second: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Energies {
    pub kinetic: History,
    pub potential: History,
    pub total: History,
}

/// The frames and ticks since the rates were last updated.
#[derive(Clone, Copy, Debug)]
struct Counts {
    since: Instant,
    frames: u32,
    ticks: u32,
}

impl Counts {
    fn starting(since: Instant) -> Self {
        Self { since, frames: 0, ticks: 0 }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Meters {
    /// `None` until the world has run for [`RATE_INTERVAL`] without a break.
    pub rates: Option<Rates>,
    pub frame_ms: History,
    /// Each stage's name and its GPU time per frame.
    pub stage_ms: Vec<(&'static str, History)>,
    pub energies: Energies,
    /// The force on each wall, and the size of that on each name of obstacles.
    pub forces: Vec<(String, History)>,
    /// The real time for which the world has been running.
    seconds: f64,
    last_frame: Option<Instant>,
    counts: Option<Counts>,
}

impl Meters {
    /// Starts counting afresh, so that the time until the next frame is left out of the rates and the plots.
    pub fn reset_rates(&mut self) {
        (self.rates, self.last_frame, self.counts) = (None, None, None);
    }

    pub fn count_tick(&mut self) {
        self.counts.iter_mut().for_each(|counts| counts.ticks += 1);
    }

    /// Counts a frame, and returns whether it updated the rates. Only then does it call `stages`, for each stage's GPU
    /// time since the previous update.
    pub fn count_frame(&mut self, now: Instant, stages: impl FnOnce() -> Vec<(&'static str, Duration)>) -> bool {
        let Some((before, Counts { since, frames, ticks })) = self.last_frame.replace(now).zip(self.counts.as_mut())
        else {
            self.counts = Some(Counts::starting(now));
            return false;
        };
        self.seconds += (now - before).as_secs_f64();
        self.frame_ms.push(self.seconds, (now - before).as_secs_f64() * 1e3);
        *frames += 1;
        if now - *since < RATE_INTERVAL {
            return false;
        }
        let (frames, ticks, seconds) = (f64::from(*frames), f64::from(*ticks), (now - *since).as_secs_f64());
        self.rates = Some(Rates { frames_per_second: frames / seconds, ticks_per_second: ticks / seconds });
        self.counts = Some(Counts::starting(now));
        let stages = stages();
        let new = stages.iter().filter(|(name, _)| self.stage_ms.iter().all(|(known, _)| known != name));
        self.stage_ms.extend(new.map(|(name, _)| (*name, History::default())).collect::<Vec<_>>());
        for (name, history) in self.stage_ms.iter_mut().filter(|_| !stages.is_empty()) {
            let took = stages.iter().find(|(stage, _)| stage == name).map_or(0.0, |(_, time)| time.as_secs_f64());
            history.push(self.seconds, took * 1e3 / frames);
        }
        true
    }

    /// Adds a point for each force. The history of a name that no obstacle has any more is dropped.
    pub fn add_forces(&mut self, forces: &Forces) {
        let walls = forces.walls().map(|(wall, force)| (wall.to_owned(), force));
        let named = forces.obstacles.iter().map(|(name, force)| (format!("“{name}”"), force.length()));
        let mut known = std::mem::take(&mut self.forces);
        for (name, force) in walls.into_iter().chain(named) {
            let mut history = known.extract_if(.., |(own, _)| *own == name).next().unwrap_or_default().1;
            history.push(self.seconds, force);
            self.forces.push((name, history));
        }
    }

    pub fn add_energies(&mut self, kinetic: f64, potential: f64) {
        let Energies { kinetic: kinetics, potential: potentials, total: totals } = &mut self.energies;
        for (history, value) in [(kinetics, kinetic), (potentials, potential), (totals, kinetic + potential)] {
            // While the world is stopped, a new measurement replaces the last point.
            history.0.pop_back_if(|[then, _]| *then == self.seconds);
            history.push(self.seconds, value);
        }
    }
}
