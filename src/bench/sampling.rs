//! Warming up, and then sampling until the noise is small or the time is spent.

use std::time::{Duration, Instant};

use super::{Observer, check_interrupt, stats};
use crate::Result;

/// A sample repeats its operation for about this long, so that the cost of one submission and one wait is negligible.
const SAMPLE_TIME: Duration = Duration::from_millis(30);
const MAX_REPEATS: u32 = 4096;
/// Sampling stops early once the median's relative standard error is this small, with at least `ENOUGH_SAMPLES`.
const SMALL_NOISE: f64 = 0.005;
const ENOUGH_SAMPLES: usize = 10;
const MIN_SAMPLES: usize = 3;
const MAX_SAMPLES: usize = 200;

/// The time allowed for one measurement. It is exceeded if three samples take longer.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// The time to run without recording, while shaders compile and clocks rise.
    pub warm_up: Duration,
    /// The time for sampling, after the warm-up.
    pub budget: Duration,
}

/// The times of one operation.
#[derive(Clone, Debug, Default)]
pub struct Samples {
    /// The mean time of one operation in each sample, in ms.
    pub ms: Vec<f64>,
    /// The operations in each sample.
    pub repeats: u32,
}

impl Effort {
    /// The effort for a result that will be published.
    pub const FULL: Self = Self { warm_up: Duration::from_millis(300), budget: Duration::from_secs(2) };
    /// The effort for a quick first look.
    pub const QUICK: Self = Self { warm_up: Duration::from_millis(100), budget: Duration::from_millis(400) };

    /// Warms up and samples an operation whose work is the same each time. `run(n)` performs it `n` times and returns
    /// the wall time.
    pub fn sample(&self, observer: &dyn Observer, mut run: impl FnMut(u32) -> Result<Duration>) -> Result<Samples> {
        let (start, mut repeats) = (Instant::now(), 1);
        loop {
            check_interrupt(observer)?;
            let fitting = (f64::from(repeats) * SAMPLE_TIME.div_duration_f64(run(repeats)?)).ceil() as u32;
            let before = repeats;
            repeats = fitting.clamp(1, MAX_REPEATS.min(8 * before));
            if start.elapsed() >= self.warm_up && repeats <= 2 * before {
                return self.record(observer, repeats, || run(repeats));
            }
        }
    }

    /// Samples a fixed run of `repeats` operations, without a warm-up. `run` performs it once and returns the wall
    /// time.
    pub fn record(
        &self,
        observer: &dyn Observer,
        repeats: u32,
        mut run: impl FnMut() -> Result<Duration>,
    ) -> Result<Samples> {
        let (start, mut ms) = (Instant::now(), Vec::new());
        while !self.suffices(&ms, start.elapsed()) {
            check_interrupt(observer)?;
            ms.push(run()?.as_secs_f64() * 1e3 / f64::from(repeats));
        }
        Ok(Samples { ms, repeats })
    }

    fn suffices(&self, ms: &[f64], spent: Duration) -> bool {
        let is_steady = ms.len() >= ENOUGH_SAMPLES && stats::noise(ms).is_some_and(|noise| noise <= SMALL_NOISE);
        is_steady || ms.len() >= MAX_SAMPLES || (ms.len() >= MIN_SAMPLES && spent >= self.budget)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATIENT: Effort = Effort { warm_up: Duration::ZERO, budget: Duration::MAX };

    #[test]
    fn a_short_operation_is_repeated_until_the_wait_for_it_hardly_counts() {
        let samples = PATIENT.sample(&(), |repeats| Ok(Duration::from_micros(100 + 50 * u64::from(repeats)))).unwrap();
        assert_eq!(samples.ms.len(), ENOUGH_SAMPLES);
        assert!((stats::median(&samples.ms) / 0.05 - 1.0).abs() < 0.01, "{samples:?}");
    }

    #[test]
    fn noise_gets_more_samples_unless_the_time_is_spent() {
        let count = |effort: Effort| {
            let mut times = (90..110).step_by(7).cycle().map(Duration::from_millis);
            effort.record(&(), 1, || Ok(times.next().unwrap())).unwrap().ms.len()
        };
        assert!(count(PATIENT) > 2 * ENOUGH_SAMPLES);
        assert_eq!(count(Effort { budget: Duration::ZERO, ..PATIENT }), MIN_SAMPLES);
    }
}
