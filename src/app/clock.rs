//! How many ticks each frame runs.

use std::time::Duration;

use web_time::Instant;

use crate::scene::TICKS_PER_SECOND;

const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);
/// This keeps real time down to 15 frames a second. Below that the world slows, so that catching up does not make the
/// frames slower still.
const MAX_TICKS_PER_FRAME: u32 = 4;

#[derive(Debug)]
pub struct Clock {
    /// When the next tick should run.
    due: Instant,
    interval: Duration,
}

impl Clock {
    /// A clock whose first tick is due `now`. A `time_scale` below 1 gives slow motion.
    pub fn starting(now: Instant, time_scale: f64) -> Self {
        Self { due: now, interval: TICK.div_f64(time_scale) }
    }

    pub fn next_due(&self) -> Instant {
        self.due
    }

    /// Returns the number of ticks to run now. Time that cannot be made up in one frame is dropped.
    pub fn take_ticks(&mut self, now: Instant) -> u32 {
        let Some(late) = now.checked_duration_since(self.due) else { return 0 };
        let ticks = (late.div_duration_f64(self.interval) as u32).saturating_add(1);
        if ticks > MAX_TICKS_PER_FRAME {
            self.due = now + self.interval;
            return 1;
        }
        self.due += self.interval * ticks;
        ticks
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks_in_ten_seconds(frames_per_second: u32, time_scale: f64) -> u32 {
        let start = Instant::now();
        let mut clock = Clock::starting(start, time_scale);
        (0..10 * frames_per_second)
            .map(|frame| clock.take_ticks(start + Duration::from_secs(frame.into()) / frames_per_second))
            .sum()
    }

    #[test]
    fn the_tick_rate_holds_at_any_usable_frame_rate() {
        for rate in [20, 30, 59, 60, 75, 144, 240] {
            assert!(ticks_in_ten_seconds(rate, 1.0).abs_diff(600) <= 3, "at {rate} frames a second");
            assert!(ticks_in_ten_seconds(rate, 0.25).abs_diff(150) <= 1, "at {rate} frames a second");
        }
    }

    #[test]
    fn a_slow_machine_runs_one_tick_a_frame() {
        assert_eq!(ticks_in_ten_seconds(5, 1.0), 50);
    }

    #[test]
    fn a_stall_is_not_made_up() {
        let start = Instant::now();
        let mut clock = Clock::starting(start, 1.0);
        let later = start + Duration::from_secs(5);
        assert_eq!([clock.take_ticks(later), clock.take_ticks(later), clock.take_ticks(later + TICK)], [1, 0, 1]);
    }
}
