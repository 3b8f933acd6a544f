//! Running a benchmark on each adapter, and scoring it.

use std::time::Duration;

use web_time::Instant;
use wgpu::DeviceType;

use super::drift::Rounds;
use super::pictures::illustrate;
use super::report::{Adapter, AdapterId, BenchResults, Body, Illustration, Outcome, Report, Scored, Status};
use super::sampling::ROUNDS;
use super::shelf::Shelf;
use super::workloads::{FLIGHT_BYTES_PER_BALL, Task};
use super::{
    Effort, Observer, ReportFiles, SUITE, Samples, Timing, Trials, WORKLOADS, Workload, check_interrupt, stats,
};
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
/// A spread or a drift above this gets a warning.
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
            let mut results: Vec<Outcome> = items.iter().map(|item| item.unreached(&about.id)).collect();
            let share = |done: f64| (position as f64 + done) / adapters.len() as f64;
            match gpu.and_then(|gpu| self.measure(&gpu, &items, &mut results, &mut found.pictures, observer, share)) {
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

    /// Measures each item into `results`, and adds each scene that `pictures` lacks. Fails only if nothing more can be
    /// measured on this device.
    ///
    /// The items that every device runs are sampled in rounds, so that each sees the machine's drift over the whole
    /// run. The others follow one at a time, because each may need all of the memory.
    fn measure(
        &self,
        gpu: &Gpu,
        items: &[Item],
        results: &mut [Outcome],
        pictures: &mut Vec<Illustration>,
        observer: &mut dyn Observer,
        overall: impl Fn(f64) -> f64,
    ) -> Result<()> {
        let effort = if self.quick { Effort::QUICK } else { Effort::FULL };
        let (mut trials, mut shelf) = (Trials::new(gpu, effort, observer), Shelf::new(knows_its_memory(gpu)));
        let (in_rounds, alone): (Vec<usize>, Vec<usize>) = (0..items.len()).partition(|&at| items[at].is_in_rounds());
        let visits: Vec<usize> = in_rounds.repeat(ROUNDS as usize).into_iter().chain(alone).collect();
        let mut samples: Vec<Option<Samples>> = vec![None; items.len()];
        let mut set_up_times = vec![Duration::ZERO; items.len()];
        let mut first_visits = vec![None; items.len()];
        for (done, &at) in visits.iter().enumerate() {
            let item = &items[at];
            if results[at].reason.is_some() {
                continue;
            }
            check_interrupt(trials.observer)?;
            let earlier = samples[at].take();
            let since_first = first_visits[at].get_or_insert_with(Instant::now).elapsed().as_secs_f64();
            let round = earlier.as_ref().map_or(0, |earlier| earlier.rounds) + 1;
            let round = if item.is_in_rounds() { format!(", round {round} of {ROUNDS}") } else { String::new() };
            let doing = format!("{}: {} {}{round}", gpu.info().backend, item.name, short_count(item.count));
            trials.observer.progress(Some(overall(done as f64 / visits.len() as f64)), &doing);
            let lacks_picture = |scene: &str| pictures.iter().all(|picture| picture.scene != scene);
            let timed = match item.job {
                Job::Scene(scene, ticks) => trials.scene(&item.name, scene, ticks),
                Job::Workload(workload) if item.is_in_rounds() => shelf.visit(at, |rig| {
                    let rig = match rig {
                        Some(rig) => rig,
                        None => {
                            let start = Instant::now();
                            admit(gpu, workload, item.count)?;
                            let repeats = earlier.as_ref().map(|earlier| earlier.repeats);
                            let made = rig.insert(trials.set_up(workload, item.count, repeats)?);
                            set_up_times[at] = start.elapsed();
                            made
                        }
                    };
                    let timing = rig.sample_round(&effort, trials.observer, earlier.as_ref())?;
                    let scene = workload.scene_name();
                    let picture = rig.sim().filter(|_| lacks_picture(scene)).and_then(|sim| illustrate(scene, sim));
                    Ok(Timing { picture, ..timing })
                }),
                Job::Workload(workload) => {
                    shelf.clear();
                    // An optional count is listed straight after the largest count that every device runs.
                    check_time(&results[at - 1], set_up_times[at - 1], item.count)
                        .and_then(|()| admit(gpu, workload, item.count))
                        .and_then(|()| trials.workload(workload, item.count))
                }
            };
            match timed {
                Ok(mut timing) => {
                    let picture = timing.picture.take().filter(|picture| lacks_picture(&picture.scene));
                    pictures.extend(picture);
                    samples[at] = Some(timing.samples.clone());
                    self.record(item, timing, &mut results[at]);
                    results[at].round_seconds = earlier.map(|earlier| since_first / f64::from(earlier.rounds));
                }
                Err(error) if matches!(Ending::of(&error), Ending::Interrupted | Ending::BadInput) => {
                    return Err(error);
                }
                Err(error) => {
                    let is_fault = matches!(error, Error::Wrong(_) | Error::Device(_));
                    let status = if is_fault { Status::Failed } else { Status::Skipped };
                    results[at] =
                        Outcome { status, reason: Some(error.to_string()), ..item.unreached(&results[at].adapter) };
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
            rounds: Some(timing.samples.rounds),
            samples_ms: Some(timing.samples.ms),
            ..result.clone()
        };
    }
}

impl Item<'_> {
    fn unreached(&self, adapter: &AdapterId) -> Outcome {
        Outcome { adapter: adapter.clone(), workload: self.name.clone(), balls: self.count, ..Outcome::default() }
    }

    fn is_in_rounds(&self) -> bool {
        matches!(self.job, Job::Workload(workload) if workload.beyond != Some(self.count))
    }
}

/// Whether running out of memory shows as an error. A card under GL or Metal pages instead, which would be timed.
fn knows_its_memory(gpu: &Gpu) -> bool {
    gpu.has_own_memory() || matches!(gpu.info().device_type, DeviceType::IntegratedGpu | DeviceType::Cpu)
}

/// Refuses a count that does not fit in memory, before its scene is built.
fn admit(gpu: &Gpu, workload: &Workload, count: u64) -> Result<()> {
    // The buffers of rigs that were just dropped are freed only when the device is polled.
    gpu.wait()?;
    check_fit(gpu, count, workload.has_contacts()).map(drop)
}

/// Refuses an optional count that would take too long even with the fewest samples, going by a `smaller` count and the
/// time that it took to set up.
fn check_time(smaller: &Outcome, set_up: Duration, count: u64) -> Result<()> {
    let ms = smaller.median_ms.ok_or_else(|| Error::Unavailable("a smaller count did not run".into()))?;
    let seconds = (set_up.as_secs_f64() + MIN_OPERATIONS * ms / 1e3) * count as f64 / smaller.balls as f64;
    (seconds <= LONGEST_OPTIONAL.as_secs_f64())
        .ok_or_else(|| Error::Unavailable(format!("it would take about {seconds:.0} s")))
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
/// lacks some of its rounds, or if any result failed.
fn score(results: &[Outcome], quick: bool) -> Option<f64> {
    let rates: Vec<f64> = results
        .iter()
        .filter(|result| result.core && result.rounds == Some(ROUNDS))
        .filter_map(Outcome::rate)
        .collect();
    let is_whole = rates.len() == WORKLOADS.iter().filter_map(|workload| workload.core_count(quick)).count();
    let is_sound = results.iter().all(|result| result.status != Status::Failed);
    (is_whole && is_sound).then(|| stats::geometric_mean(&rates) / 1e6)
}

fn noise_warning(adapter: &Adapter, results: &[Outcome]) -> Option<String> {
    let drift = |result: &Outcome| Rounds::of(result).map(|rounds| rounds.drift());
    let noisy = results.iter().filter(|result| result.spread.into_iter().chain(drift(result)).any(|by| by > NOISY));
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
