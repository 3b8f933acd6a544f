//! Running a benchmark on each adapter, and scoring it.

use std::time::{Duration, Instant};

use super::report::{Adapter, BenchResults, Body, Outcome, Report, Scored, Status};
use super::workloads::{FLIGHT_BYTES_PER_BALL, Task};
use super::{Effort, Observer, ReportFiles, SUITE, Timing, Trials, WORKLOADS, Workload, check_interrupt, stats};
use crate::bench::ending::Ending;
use crate::gpu::Gpu;
use crate::runner::Start;
use crate::sim::check_fit;
use crate::units;
use crate::units::short_count;
use crate::{Error, Result};

/// A workload's optional count is skipped if the time of the previous count predicts that it would take longer.
const LONGEST_OPTIONAL: Duration = Duration::from_secs(20);
/// The approximate number of operations in the shortest measurement: warm-up, the fewest samples, and checks.
const MIN_OPERATIONS: f64 = 8.0;
/// A spread above this gets a warning.
const NOISY: f64 = 0.1;

/// What to time.
#[derive(Debug)]
pub enum Plan {
    /// Workloads of the suite.
    Workloads(Vec<Workload>),
    /// The first ticks of a scene.
    Scene {
        /// The scene's name in the report. It should not include a folder.
        name: String,
        /// The scene or the snapshot.
        start: Start,
        /// How many ticks each sample runs; at least 1.
        ticks: u32,
    },
}

/// A benchmark to run.
#[derive(Debug)]
pub struct Bench {
    /// What to time.
    pub plan: Plan,
    /// One smaller count of each workload, with fewer samples.
    pub quick: bool,
    /// Open adapters with WebGPU's default limits.
    pub portable: bool,
    /// What reports call this machine.
    pub label: Option<String>,
}

#[derive(Clone, Copy)]
enum Job<'a> {
    Workload(&'a Workload),
    Scene(&'a Start, u32),
}

/// One result to measure.
struct Item<'a> {
    job: Job<'a>,
    name: String,
    count: u64,
}

impl Bench {
    /// Runs the benchmark on each adapter, given with its index. `files` are written after every adapter but the last,
    /// so that earlier results survive a driver crash. Only bad input is an error; all other failures go in the report.
    pub fn run(
        &self,
        adapters: &[(usize, wgpu::Adapter)],
        files: &ReportFiles,
        observer: &mut dyn Observer,
    ) -> Result<(Report, Ending)> {
        let mut report = Report::begin(self.label.clone(), Body::Bench(BenchResults::default()));
        let mut found = BenchResults { suite: SUITE, ..BenchResults::default() };
        let (items, mut ending) = (self.items(), Ending::Done);
        for (position, (index, adapter)) in adapters.iter().enumerate() {
            let gpu = Gpu::on_adapter(adapter, self.portable);
            let about = Adapter::describe(*index, adapter, gpu.as_ref().ok(), self.portable);
            let mut results: Vec<Outcome> = items.iter().map(|item| item.unreached(&about)).collect();
            let share = |done: usize| (position as f64 + done as f64 / items.len() as f64) / adapters.len() as f64;
            match gpu.and_then(|gpu| self.measure(&gpu, &items, &mut results, observer, share)) {
                Err(error) if Ending::of(&error) == Ending::BadInput => return Err(error),
                Err(error) => {
                    ending = ending.max(if Ending::of(&error) == Ending::Unavailable {
                        Ending::Done
                    } else {
                        Ending::of(&error)
                    });
                    for unreached in results.iter_mut().filter(|result| result.status == Status::Skipped) {
                        unreached.reason.get_or_insert_with(|| error.to_string());
                    }
                }
                Ok(()) => {}
            }
            compare_with_copy(&mut results);
            report.warnings.extend(about.warning().into_iter().chain(noise_warning(&about, &results)));
            found.adapters.push(Scored { score: score(&results, self.quick), quick: self.quick, adapter: about });
            found.results.extend(results);
            report.body = Body::Bench(found.clone());
            if position + 1 < adapters.len() && found.has(Status::Ok) {
                files.write_interim(&report);
            }
        }
        let outcome = match (found.has(Status::Failed), found.has(Status::Ok)) {
            (true, _) => Ending::CheckFailed,
            (false, false) if ending == Ending::Done => Ending::Unavailable,
            _ => Ending::Done,
        };
        Ok((report, ending.max(outcome)))
    }

    fn items(&self) -> Vec<Item<'_>> {
        match &self.plan {
            Plan::Scene { name, start: scene, ticks } => {
                vec![Item {
                    job: Job::Scene(scene, *ticks),
                    name: format!("{name} ({ticks} ticks)"),
                    count: scene.count(),
                }]
            }
            Plan::Workloads(chosen) => {
                let chosen = WORKLOADS.iter().filter(|known| chosen.iter().any(|workload| workload.task == known.task));
                let items = chosen.flat_map(|workload| {
                    let all = workload.counts.iter().copied().chain(workload.beyond);
                    all.filter(|&count| !self.quick || count == workload.quick).map(|count| Item {
                        job: Job::Workload(workload),
                        name: workload.name().into(),
                        count,
                    })
                });
                items.collect()
            }
        }
    }

    /// Measures each item into `results`. Fails only if nothing more can be measured on this device.
    fn measure(
        &self,
        gpu: &Gpu,
        items: &[Item],
        results: &mut [Outcome],
        observer: &mut dyn Observer,
        share: impl Fn(usize) -> f64,
    ) -> Result<()> {
        let mut trials = Trials::new(gpu, if self.quick { Effort::QUICK } else { Effort::FULL }, observer);
        let mut least_seconds_per_ball = f64::INFINITY;
        for (done, (item, result)) in items.iter().zip(results).enumerate() {
            check_interrupt(trials.observer)?;
            let doing = format!("{}: {} {}", gpu.info().backend, item.name, short_count(item.count));
            trials.observer.progress(Some(share(done)), &doing);
            let start = Instant::now();
            let timed = match item.job {
                Job::Scene(scene, ticks) => trials.scene(scene, ticks),
                Job::Workload(workload) => admit(gpu, workload, item.count, least_seconds_per_ball)
                    .and_then(|()| trials.workload(workload, item.count)),
            };
            least_seconds_per_ball = f64::INFINITY;
            match timed {
                Ok(timing) => {
                    least_seconds_per_ball = least_seconds(&timing, start.elapsed()) / item.count as f64;
                    self.record(item, timing, result);
                }
                Err(error) if matches!(Ending::of(&error), Ending::Interrupted | Ending::BadInput) => {
                    return Err(error);
                }
                Err(error) => {
                    let is_fault = matches!(error, Error::Wrong(_) | Error::Device(_));
                    result.status = if is_fault { Status::Failed } else { Status::Skipped };
                    result.reason = Some(error.to_string());
                    if matches!(error, Error::Device(_)) {
                        return Err(error);
                    }
                }
            }
        }
        Ok(())
    }

    fn record(&self, item: &Item, timing: Timing, result: &mut Outcome) {
        let median_ms = stats::median(&timing.samples.ms);
        let rate = item.count as f64 / median_ms * 1e3;
        let (bytes, core, ticks) = match item.job {
            Job::Workload(own) => (own.bytes_per_ball(), own.core_count(self.quick) == Some(item.count), own.ticks()),
            Job::Scene(scene, _) => ((!scene.has_contacts()).then_some(FLIGHT_BYTES_PER_BALL), false, true),
        };
        *result = Outcome {
            status: Status::Ok,
            reason: None,
            core,
            median_ms: Some(median_ms),
            spread: stats::spread(&timing.samples.ms),
            balls_per_second: Some(rate),
            ball_ticks_per_second: ticks.then_some(rate),
            gigabytes_per_second: bytes.map(|bytes| bytes * rate / 1e9),
            substeps: timing.substeps,
            stages: Some(timing.stages).filter(|stages| !stages.is_empty()),
            quality: timing.quality,
            repeats: Some(timing.samples.repeats),
            samples_ms: Some(timing.samples.ms),
            ..result.clone()
        };
    }
}

impl Item<'_> {
    fn unreached(&self, adapter: &Adapter) -> Outcome {
        Outcome { adapter: adapter.id.clone(), workload: self.name.clone(), balls: self.count, ..Outcome::default() }
    }
}

/// Refuses a count that does not fit in memory, before its scene is built, and an optional count that would take too
/// long.
fn admit(gpu: &Gpu, workload: &Workload, count: u64, least_seconds_per_ball: f64) -> Result<()> {
    let seconds = least_seconds_per_ball * count as f64;
    if workload.beyond == Some(count) && seconds > LONGEST_OPTIONAL.as_secs_f64() {
        let too_long = || format!("it would take about {seconds:.0} s");
        return Err(Error::Unavailable(if seconds.is_finite() {
            too_long()
        } else {
            "a smaller count did not run".into()
        }));
    }
    check_fit(gpu, count, workload.has_contacts()).map(drop)
}

/// How long a measurement would have taken with the fewest samples.
fn least_seconds(timing: &Timing, took: Duration) -> f64 {
    let Timing { samples, .. } = timing;
    let sampling = samples.ms.iter().sum::<f64>() * f64::from(samples.repeats) / 1e3;
    (took.as_secs_f64() - sampling).max(0.0) + MIN_OPERATIONS * stats::median(&samples.ms) / 1e3
}

fn compare_with_copy(results: &mut [Outcome]) {
    let is = |result: &Outcome, task| Workload::find(&result.workload).is_ok_and(|workload| workload.task == task);
    let copy = results.iter().find(|result| is(result, Task::Copy)).and_then(|copy| copy.gigabytes_per_second);
    // A readback is bound by the bus and the host, not by the device's memory.
    for result in results.iter_mut().filter(|result| !is(result, Task::Readback)) {
        result.share_of_copy = result.gigabytes_per_second.zip(copy).map(|(own, copy)| own / copy);
    }
}

/// The geometric mean of the core results, in millions of balls a second. It is `None` if a core result is missing or
/// any result failed.
fn score(results: &[Outcome], quick: bool) -> Option<f64> {
    let rates: Vec<f64> = results.iter().filter(|result| result.core).filter_map(Outcome::rate).collect();
    let is_whole = rates.len() == WORKLOADS.iter().filter_map(|workload| workload.core_count(quick)).count();
    let is_sound = results.iter().all(|result| result.status != Status::Failed);
    (is_whole && is_sound).then(|| stats::geometric_mean(&rates) / 1e6)
}

fn noise_warning(adapter: &Adapter, results: &[Outcome]) -> Option<String> {
    let noisy = results.iter().filter(|result| result.spread.is_some_and(|spread| spread > NOISY));
    let names: Vec<String> = noisy.map(Outcome::title).collect();
    (!names.is_empty()).then(|| {
        format!(
            "On {}, the samples of {} spread by more than {}. Close other programs, and run it again.",
            adapter.id,
            names.join(", "),
            units::percent(NOISY)
        )
    })
}
