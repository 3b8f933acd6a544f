//! Warming up, and then sampling until the noise is small or the time is spent.

use std::time::Duration;

use web_time::Instant;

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
/// The suite visits each result this many times, so that its samples span the whole run.
pub(super) const ROUNDS: u32 = 8;

/// The ticks in which the gas is sorted once. A sample of this length pays for its share of the sorting, and is long
/// enough to keep a fast card full.
pub(super) const SORTING_PERIOD: u32 = 72;
/// A device that is too slow for a whole period runs about this many ball-ticks in a sample, within `SHORT_TICKS`.
const SHORT_BALL_TICKS: u32 = 200_000;
const SHORT_TICKS: (u32, u32) = (2, 6);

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
    /// The rounds in which the samples were taken. Each has the same number of them.
    pub rounds: u32,
}

impl Effort {
    /// The effort for a result that will be published.
    pub const FULL: Self = Self { warm_up: Duration::from_millis(300), budget: Duration::from_secs(2) };
    /// The effort for a quick first look.
    pub const QUICK: Self = Self { warm_up: Duration::from_millis(100), budget: Duration::from_millis(400) };

    /// Warms up and samples an operation whose work is the same each time. `run(n)` performs it `n` times and returns
    /// the wall time.
    pub fn sample(&self, observer: &dyn Observer, mut run: impl FnMut(u32) -> Result<Duration>) -> Result<Samples> {
        let repeats = self.warm(observer, &mut run)?;
        self.record(observer, repeats, || run(repeats))
    }

    /// Warms up the operation that `run(n)` performs `n` times, and returns how many make a sample.
    pub(super) fn warm(&self, observer: &dyn Observer, mut run: impl FnMut(u32) -> Result<Duration>) -> Result<u32> {
        let (start, mut repeats) = (Instant::now(), 1);
        loop {
            check_interrupt(observer)?;
            let fitting = (f64::from(repeats) * SAMPLE_TIME.div_duration_f64(run(repeats)?)).ceil() as u32;
            let before = repeats;
            repeats = fitting.clamp(1, MAX_REPEATS.min(8 * before));
            if start.elapsed() >= self.warm_up && repeats <= 2 * before {
                return Ok(repeats);
            }
        }
    }

    /// The ticks in a sample of `count` colliding balls, where one tick takes `tick`. There are only two lengths for
    /// each count, so that two runs on one device nearly always time the same ticks.
    pub(super) fn contact_ticks(&self, count: u32, tick: Duration) -> u32 {
        if tick * SORTING_PERIOD <= self.budget / 2 {
            SORTING_PERIOD
        } else {
            (SHORT_BALL_TICKS / count.max(1)).clamp(SHORT_TICKS.0, SHORT_TICKS.1)
        }
    }

    /// Adds one round to `samples`. The first round stops at half its share of the budget, which leaves time for waking
    /// the work and for the sample under way. Later rounds take as many samples as it did, so that a slow round weighs
    /// as much as a fast one.
    pub(super) fn record_round(
        &self,
        observer: &dyn Observer,
        samples: &mut Samples,
        mut run: impl FnMut() -> Result<Duration>,
    ) -> Result<()> {
        let (start, mut ms) = (Instant::now(), Vec::new());
        let per_round = samples.ms.len().checked_div(samples.rounds as usize);
        let is_spent = |taken| taken >= MAX_SAMPLES / ROUNDS as usize || start.elapsed() >= self.budget / (2 * ROUNDS);
        while ms.is_empty() || per_round.map_or_else(|| !is_spent(ms.len()), |wanted| ms.len() < wanted) {
            check_interrupt(observer)?;
            ms.push(ms_each(run()?, samples.repeats));
        }
        samples.ms.extend(ms);
        samples.rounds += 1;
        Ok(())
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
            ms.push(ms_each(run()?, repeats));
        }
        Ok(Samples { ms, repeats, rounds: 1 })
    }

    fn suffices(&self, ms: &[f64], spent: Duration) -> bool {
        let is_steady = ms.len() >= ENOUGH_SAMPLES && stats::noise(ms).is_some_and(|noise| noise <= SMALL_NOISE);
        is_steady || ms.len() >= MAX_SAMPLES || (ms.len() >= MIN_SAMPLES && spent >= self.budget)
    }
}

/// The time of one of `repeats` operations, in ms.
pub(super) fn ms_each(took: Duration, repeats: u32) -> f64 {
    took.as_secs_f64() * 1e3 / f64::from(repeats)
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

    #[test]
    fn every_round_has_as_many_samples_as_the_first() {
        let hasty = Effort { budget: Duration::ZERO, ..PATIENT };
        for (efforts, each) in [([PATIENT, hasty], MAX_SAMPLES / ROUNDS as usize), ([hasty, PATIENT], 1)] {
            let mut samples = Samples { repeats: 2, ..Samples::default() };
            for effort in efforts {
                effort.record_round(&(), &mut samples, || Ok(Duration::from_millis(10))).unwrap();
            }
            assert_eq!((samples.ms, samples.rounds), (vec![5.0; 2 * each], 2));
        }
    }

    #[test]
    fn a_fast_card_runs_a_whole_period_of_sorting_and_a_slow_one_a_few_ticks() {
        let ticks = |count, micros| Effort::FULL.contact_ticks(count, Duration::from_micros(micros));
        assert_eq!([ticks(1_000_000, 300), ticks(8_000_000, 13_000)], [SORTING_PERIOD; 2]);
        assert_eq!([ticks(10_000, 20_000), ticks(50_000, 20_000), ticks(1_000_000, 150_000)], [6, 4, 2]);
    }
}
