//! How much a device's speed moves during a run, which is the best guide to how much two runs will differ.
//!
//! Samples that follow each other share whatever else the machine is doing, so they agree far better than runs do. The
//! rounds of the suite are seconds apart, and see that slow drift.

use super::report::Outcome;
use super::stats;

/// Fewer rounds than this say too little about the drift.
const MIN_ROUNDS: usize = 4;
/// The deviation of the rounds understates that of runs: the slowest round is clipped, and drift that lasts longer than
/// the run shows only in part. This factor makes up for both. The tests below hold it from either side.
const ALLOWANCE: f64 = 1.35;

/// Rounds that lie this many seconds apart count as independent. A shared virtual machine's speed was seen to hold for
/// about this long.
const INDEPENDENT_SECONDS: f64 = 15.0;

/// A result's rounds.
#[derive(Clone, Debug)]
pub struct Rounds {
    /// The logarithm of the median time in each.
    logs: Vec<f64>,
    /// The time from one to the next, or 0 if that is not known.
    seconds_apart: f64,
}

impl Rounds {
    /// The rounds of a result, if it was sampled in enough of them.
    pub fn of(result: &Outcome) -> Option<Self> {
        let (ms, rounds) = (result.samples_ms.as_ref()?, result.rounds? as usize);
        let is_even = rounds >= MIN_ROUNDS && !ms.is_empty() && ms.len().is_multiple_of(rounds);
        is_even.then(|| Self {
            logs: ms.chunks(ms.len() / rounds).map(|round| stats::median(round).ln()).collect(),
            seconds_apart: result.round_seconds.unwrap_or(0.0),
        })
    }

    /// The rounds of the geometric mean of several results. What slowed them all stays, and their own noise averages
    /// out. It is `None` unless there are some, and they have the same number of rounds.
    pub fn joined(all: &[&Self]) -> Option<Self> {
        let count = all.first()?.logs.len();
        let mean = |round: usize| all.iter().map(|each| each.logs[round]).sum::<f64>() / all.len() as f64;
        all.iter()
            .all(|each| each.logs.len() == count)
            .then(|| Self { logs: (0..count).map(mean).collect(), seconds_apart: all[0].seconds_apart })
    }

    /// The standard deviation to expect between runs, as a fraction. A long run averages some of its drift out.
    pub fn error(&self) -> f64 {
        let count = self.logs.len() as f64;
        self.drift() / (count * self.seconds_apart / INDEPENDENT_SECONDS).clamp(1.0, count).sqrt()
    }

    /// How much the speed moved during the run, as a fraction.
    pub fn drift(&self) -> f64 {
        // One stall does not move the median, so the slowest round counts as the second slowest. A single fast round
        // counts in full, because it shows that all the others were held back.
        let mut logs = self.logs.clone();
        logs.sort_by(|a, b| b.total_cmp(a));
        logs[0] = logs[1];
        ALLOWANCE * stats::deviation(&logs)
    }
}

#[cfg(test)]
mod tests {
    use super::super::Comparison;
    use super::super::compare::Difference;
    use super::super::report::{Body, Report};
    use super::super::sampling::ROUNDS;
    use super::*;

    /// A machine whose speed wanders, with seeded noise.
    struct Wandering {
        seed: u64,
        /// The standard deviation of the logarithm of its speed.
        drift: f64,
        /// The rounds after which the speed has mostly forgotten where it was.
        memory: f64,
        /// The chance that a round takes twice as long.
        stalls: f64,
        level: f64,
        /// What its reports say of the time between rounds.
        round_seconds: Option<f64>,
    }

    impl Wandering {
        fn uniform(&mut self) -> f64 {
            self.seed = self.seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (self.seed >> 11) as f64 / (1_u64 << 53) as f64
        }

        /// The sum of twelve uniform numbers is close to normal.
        fn normal(&mut self) -> f64 {
            (0..12).map(|_| self.uniform()).sum::<f64>() - 6.0
        }

        /// A run of the suite at `speed` times the usual, with two samples a round that each have 3% of noise.
        fn run(&mut self, template: &Report, speed: f64) -> (String, Report) {
            let mut report = template.clone();
            let Body::Bench(found) = &mut report.body else { panic!("{report:?}") };
            let kept = (-1.0 / (self.memory * found.results.len() as f64)).exp();
            for result in &mut found.results {
                (result.samples_ms, result.rounds, result.round_seconds) = (None, Some(ROUNDS), self.round_seconds);
            }
            for _ in 0..ROUNDS {
                let stall = if self.uniform() < self.stalls { 2.0 } else { 1.0 };
                for result in &mut found.results {
                    self.level = kept * self.level + self.drift * (1.0 - kept * kept).sqrt() * self.normal();
                    let samples = [(); 2].map(|()| stall / speed * (self.level + 0.03 * self.normal()).exp());
                    result.samples_ms.get_or_insert_default().extend(samples);
                }
            }
            (format!("{}.json", self.seed), report)
        }
    }

    /// Of 200 pairs of runs, the share in which the second, at `speed`, is called slower, and the share called faster.
    fn verdicts(drift: f64, memory: f64, stalls: f64, speed: f64) -> [f64; 2] {
        verdicts_on(Wandering { seed: 1, drift, memory, stalls, level: 0.0, round_seconds: None }, speed)
    }

    fn verdicts_on(mut machine: Wandering, speed: f64) -> [f64; 2] {
        let template = serde_json::from_str(include_str!("../../tests/fixtures/bench-1.json")).unwrap();
        let verdicts = Vec::from_iter((0..200).map(|_| {
            // The run in the middle stands for the pause between the two.
            let [old, _, new] = [1.0, 1.0, speed].map(|speed| machine.run(&template, speed));
            let comparison = Comparison::of(&[old, new], None).unwrap();
            let new = comparison.devices.iter().find(|device| device.name != comparison.baseline).unwrap();
            new.overall.unwrap().verdict
        }));
        [Difference::Slower, Difference::Faster]
            .map(|wanted| verdicts.iter().filter(|&&verdict| verdict == wanted).count() as f64 / verdicts.len() as f64)
    }

    #[test]
    fn a_machine_that_drifts_differs_from_itself_in_at_most_one_pair_of_ten() {
        for (drift, memory, stalls) in [(0.0, 1.0, 0.0), (0.04, 1.0, 0.03), (0.04, 4.0, 0.0), (0.3, 3.0, 0.2)] {
            let [slower, faster] = verdicts(drift, memory, stalls, 1.0);
            assert!(slower + faster <= 0.1, "{slower} + {faster} with a drift of {drift} over {memory} rounds");
        }
    }

    #[test]
    fn a_slowdown_of_a_fifth_is_found_in_nine_pairs_of_ten() {
        for (drift, memory, stalls) in [(0.0, 1.0, 0.0), (0.04, 1.0, 0.03), (0.04, 4.0, 0.0)] {
            let [slower, _] = verdicts(drift, memory, stalls, 0.8);
            assert!(slower >= 0.9, "{slower} with a drift of {drift} over {memory} rounds");
        }
    }

    #[test]
    fn a_run_that_outlasts_the_drift_keeps_both_rates_with_twice_as_much_of_it() {
        let round_seconds = Some(INDEPENDENT_SECONDS);
        let machine = || Wandering { seed: 1, drift: 0.08, memory: 0.3, stalls: 0.03, level: 0.0, round_seconds };
        let ([slower, faster], [found, _]) = (verdicts_on(machine(), 1.0), verdicts_on(machine(), 0.8));
        assert!(slower + faster <= 0.1 && found >= 0.9, "{slower} + {faster}, and {found}");
    }

    #[test]
    fn one_slow_round_is_no_drift_and_one_fast_round_is() {
        let of = |ms: &[f64], rounds| {
            Rounds::of(&Outcome { samples_ms: Some(ms.to_vec()), rounds: Some(rounds), ..Outcome::default() })
        };
        assert_eq!(of(&[1.0, 1.0, 9.0, 1.0], 4).unwrap().drift(), 0.0);
        assert!(of(&[2.0, 2.0, 1.0, 2.0], 4).unwrap().drift() > 0.3);
        assert!([0, 1, 4, 10].iter().all(|&rounds| of(&[1.0; 5], rounds).is_none()) && of(&[], 4).is_none());
    }
}
