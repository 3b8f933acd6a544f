//! Rates, and the recent past of what the panel plots.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

const RATE_INTERVAL: Duration = Duration::from_millis(500);
/// In seconds of running.
const HISTORY: f64 = 20.0;

/// Values against the seconds that the world has run for, by the clock.
#[derive(Clone, Debug, Default)]
pub struct History(pub VecDeque<[f64; 2]>);

impl History {
    fn push(&mut self, seconds: f64, value: f64) {
        self.0.push_back([seconds, value]);
        while self.0.pop_front_if(|[then, _]| *then < seconds - HISTORY).is_some() {}
    }
}

#[derive(Clone, Debug, Default)]
pub struct Meters {
    /// Frames and ticks a second, once they have run for long enough to tell.
    pub rates: Option<(f64, f64)>,
    pub frame_ms: History,
    /// For a frame.
    pub stage_ms: Vec<(&'static str, History)>,
    /// Kinetic, potential and their sum.
    pub energies: [History; 3],
    seconds: f64,
    last_frame: Option<Instant>,
    /// When the rates were last worked out, and the frames and ticks since.
    counted: Option<(Instant, u32, u32)>,
}

impl Meters {
    /// The time until the next frame is no part of it.
    pub fn pause(&mut self) {
        (self.rates, self.last_frame, self.counted) = (None, None, None);
    }

    pub fn count_tick(&mut self) {
        self.counted.iter_mut().for_each(|(.., ticks)| *ticks += 1);
    }

    /// When it works out new rates, it takes the stages' times since the last, and returns true.
    pub fn count_frame(&mut self, now: Instant, stages: impl FnOnce() -> Vec<(&'static str, Duration)>) -> bool {
        let Some((before, (since, frames, ticks))) = self.last_frame.replace(now).zip(self.counted.as_mut()) else {
            self.counted = Some((now, 0, 0));
            return false;
        };
        self.seconds += (now - before).as_secs_f64();
        self.frame_ms.push(self.seconds, (now - before).as_secs_f64() * 1e3);
        *frames += 1;
        if now - *since < RATE_INTERVAL {
            return false;
        }
        let (frames, ticks, seconds) = (f64::from(*frames), f64::from(*ticks), (now - *since).as_secs_f64());
        (self.rates, self.counted) = (Some((frames / seconds, ticks / seconds)), Some((now, 0, 0)));
        let stages = stages();
        let new = stages.iter().filter(|(name, _)| self.stage_ms.iter().all(|(known, _)| known != name));
        self.stage_ms.extend(new.map(|(name, _)| (*name, History::default())).collect::<Vec<_>>());
        for (name, history) in self.stage_ms.iter_mut().filter(|_| !stages.is_empty()) {
            let took = stages.iter().find(|(stage, _)| stage == name).map_or(0.0, |(_, time)| time.as_secs_f64());
            history.push(self.seconds, took * 1e3 / frames);
        }
        true
    }

    pub fn add_energies(&mut self, kinetic: f64, potential: f64) {
        for (history, value) in self.energies.iter_mut().zip([kinetic, potential, kinetic + potential]) {
            history.0.pop_back_if(|[then, _]| *then == self.seconds);
            history.push(self.seconds, value);
        }
    }
}
