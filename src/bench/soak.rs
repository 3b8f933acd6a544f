//! The soak test, which holds a full load and checks that the device still computes correctly.
//!
//! Each round regenerates the balls and runs the same ticks, so all rounds must begin and end with the same checksums.

use std::time::{Duration, Instant};

use super::pictures::{LiveView, illustrate};
use super::reference_balls::ReferenceBalls;
use super::report::{Adapter, Body, Endurance, Fault, Moment, Readings, Report, Verdict};
use super::sensors::Sensors;
use super::work_checks::{Replays, TickCheck};
use super::{Observer, ReportFiles, check_interrupt, stats, workloads};
use crate::bench::ending::Ending;
use crate::gpu::Gpu;
use crate::runner::time_on;
use crate::runner::{Batcher, Start};
use crate::scene::{Grow, Scene, SceneFile, Setting};
use crate::sim::{Measurement, Simulation, bytes_per_ball, most_balls};
use crate::units;
use crate::{Error, Result};

/// The fraction of a card's free memory that a soak fills by default.
pub const DEFAULT_CARD_SHARE: f64 = 0.8;
/// The fraction of the host's free memory that a soak fills by default on a software or integrated adapter.
pub const DEFAULT_HOST_SHARE: f64 = 0.02;

/// A round's ticks take about `ROUND_TIME`, or `TICKING_PER_OVERHEAD` times as long as generating and checking its
/// balls if that is longer.
const ROUND_TIME: Duration = Duration::from_secs(1);
const TICKING_PER_OVERHEAD: u32 = 9;
/// A short soak has shorter rounds, so that it still has about this many.
const MIN_ROUNDS: u32 = 8;
/// Before the rounds, this many ticks are checked one by one.
const WATCHED_TICKS: u64 = 8;
const REWRITE_INTERVAL: Duration = Duration::from_secs(60);
/// These limit the size of the report, however long the soak runs.
const MAX_MOMENTS: u32 = 600;
const MAX_FAULTS: usize = 100;
/// The device counts as throttled if its throughput ends below this fraction of where it began.
const THROTTLED: f64 = 0.9;
/// It also counts as throttled if the driver reports a slowdown in `SLOWED.0` of `SLOWED.1` consecutive readings. A
/// single report may be a brief spike.
const SLOWED: (usize, usize) = (3, 10);

/// A soak to run.
#[derive(Debug)]
pub struct Soak {
    /// The scene's name in the report. It should not include a folder.
    pub name: String,
    /// What each round runs.
    pub start: Start,
    /// How long to run. A soak has at least two rounds, because a single round has nothing to be compared with.
    pub duration: Duration,
    /// End at the first error.
    pub stop_on_error: bool,
    /// What the report calls this machine.
    pub label: Option<String>,
    /// The fraction of free memory in use, as [`Self::fill`] returned it.
    pub memory_share: Option<f64>,
}

impl Soak {
    /// The default scene: the suite's `flight`, which loads the memory hardest. Use it with [`Grow::None`].
    pub fn flight(settings: &[Setting]) -> Result<Scene> {
        SceneFile::parse("flight", workloads::FLIGHT, settings).map(|file| file.scene)
    }

    /// Sets the scene's count to fill `share` of the free memory, or the default share, up to the most balls that fit.
    /// Those of `all` the soaked GPUs that use the host's memory divide the share among them. Returns the fraction that
    /// is actually filled.
    pub fn fill(scene: &mut Scene, gpu: &Gpu, all: &[Gpu], share: Option<f64>, grow: Grow) -> f64 {
        let share = if gpu.has_own_memory() {
            share.unwrap_or(DEFAULT_CARD_SHARE)
        } else {
            share.unwrap_or(DEFAULT_HOST_SHARE) / all.iter().filter(|gpu| !gpu.has_own_memory()).count().max(1) as f64
        };
        let (free, collides) = (gpu.free_memory() as f64, scene.world.collisions);
        let count = ((share * free) as u64 / bytes_per_ball(collides)).min(most_balls(gpu, collides)).max(2);
        scene.set_count(count, grow);
        (count * bytes_per_ball(collides)) as f64 / free
    }

    /// Runs the soak, and writes `files` at each error, every minute and at the end. Fails only if it cannot start.
    pub fn run(
        &self,
        gpu: &Gpu,
        adapter: Adapter,
        files: &ReportFiles,
        observer: &mut dyn Observer,
    ) -> Result<(Report, Ending)> {
        let mut report = Report::begin(self.label.clone(), Body::Soak(self.unstarted(adapter.clone())));
        report.warnings.extend(adapter.warning());
        let with = |found| Report { body: Body::Soak(found), ..report.clone() };
        let (found, ending) =
            self.endure(gpu, adapter, &|found| files.write_interim(&with(found.clone())), observer)?;
        let report = with(found);
        let written = files.write_or_log(&report);
        Ok((report, ending.max(written)))
    }

    /// The result before any round has run.
    pub(super) fn unstarted(&self, adapter: Adapter) -> Endurance {
        Endurance {
            scene: self.name.clone(),
            balls: self.start.count(),
            memory_bytes: 0,
            memory_share: self.memory_share,
            planned_seconds: self.duration.as_secs_f64(),
            seconds: 0.0,
            ticks_per_round: 0,
            rounds: 0,
            errors: 0,
            verdict: Verdict::Incomplete,
            reason: Some("it was still running when this was written".into()),
            throttled: None,
            ball_ticks_per_second: None,
            faults: Vec::new(),
            timeline: Vec::new(),
            picture: None,
            adapter,
        }
    }

    /// Runs the soak, and gives `save` the result so far at each error and every minute.
    pub(super) fn endure(
        &self,
        gpu: &Gpu,
        adapter: Adapter,
        save: &dyn Fn(&Endurance),
        observer: &mut dyn Observer,
    ) -> Result<(Endurance, Ending)> {
        let mut sim = self.start.build(gpu)?;
        let found =
            Endurance { balls: sim.count().into(), memory_bytes: sim.memory_bytes(), ..self.unstarted(adapter) };
        let mut log = Log { sensors: Sensors::of(&found.adapter), found, start: Instant::now(), save };

        let ended = self.hold(&mut sim, &mut log, observer);
        match &ended {
            Err(error @ Error::Device(_)) => log.add_fault(error),
            // A wrong round has been counted already.
            Err(error @ Error::Wrong(_)) if log.found.errors == 0 => log.add_fault(error),
            _ => {}
        }
        log.found.reason = ended.as_ref().err().map(Error::to_string);
        if ended.is_ok() && log.found.errors == 0 {
            log.found.verdict = Verdict::Pass;
        }
        let ending = if log.found.errors > 0 { Ending::CheckFailed } else { Ending::Done };
        let ending = ended.err().map_or(ending, |error| ending.max(Ending::of(&error)));
        Ok((log.current().clone(), ending))
    }

    fn hold(&self, sim: &mut Simulation, log: &mut Log, observer: &mut dyn Observer) -> Result<()> {
        let (mut batcher, mut replays, references) =
            (Batcher::tick_by_tick(), Replays::default(), ReferenceBalls::of(sim)?);
        let (ticks_per_round, reference_end) = self.reference_run(sim, &mut batcher, &mut replays, observer)?;
        log.found.ticks_per_round = ticks_per_round;
        log.found.picture = illustrate(&self.name, sim);
        let (mut vote, mut written) = (ChecksumVote::default(), Instant::now());
        vote.observe(&reference_end).iter().for_each(|error| log.add_fault(error));
        let (mut ticks, mut ticking, mut view) = (0, Duration::ZERO, LiveView::default());
        while log.found.rounds < 2 || log.start.elapsed() < self.duration {
            self.start.restart(sim)?;
            let start = sim.measure()?;
            let last_tick = sim.tick() + log.found.ticks_per_round;
            observer.round_started(log.found.rounds, sim);
            let mut readings = None;
            while sim.tick() < last_tick {
                check_interrupt(observer)?;
                observer.progress(Some(log.start.elapsed().div_duration_f64(self.duration)), &log.status());
                ticking += batcher.run(sim, last_tick - sim.tick())?;
                // Read the sensors halfway through the round, under load, rather than in the pause at its end.
                readings = readings.or_else(|| {
                    (2 * (last_tick - sim.tick()) <= log.found.ticks_per_round).then(|| log.sensors.read())
                });
                view.offer(observer, Some(sim), || log.figures());
            }
            let end = sim.measure()?;
            let verdict = match replays.begin(start).and_then(|_| references.check(sim)) {
                Ok(()) => vote.observe(&end),
                Err(error @ Error::Wrong(_)) => Some(error),
                Err(error) => return Err(error),
            };
            verdict.iter().for_each(|error| log.add_fault(error));
            log.found.rounds += 1;

            ticks += log.found.ticks_per_round;
            let since = log.found.timeline.last().map_or(0.0, |moment| moment.seconds);
            if log.start.elapsed().as_secs_f64() - since >= (self.duration / MAX_MOMENTS).as_secs_f64() {
                let rate = f64::from(sim.count()) * ticks as f64 / ticking.as_secs_f64();
                log.add_moment(rate, readings.unwrap_or_default());
                (ticks, ticking) = (0, Duration::ZERO);
            }
            if verdict.is_some() || written.elapsed() >= REWRITE_INTERVAL {
                (log.save)(log.current());
                written = Instant::now();
            }
            if let Some(error) = verdict.filter(|_| self.stop_on_error) {
                return Err(error);
            }
        }
        Ok(())
    }

    /// Warms up, then does the reference run, which chooses the number of ticks in a round. It batches the ticks
    /// differently from the rounds and checks the first ones singly, so rounds that all lose the same work will not
    /// match it. Returns the number of ticks and the final state.
    fn reference_run(
        &self,
        sim: &mut Simulation,
        batcher: &mut Batcher,
        replays: &mut Replays,
        observer: &dyn Observer,
    ) -> Result<(u64, Measurement)> {
        batcher.run(sim, 1)?;
        let overhead = time_on(&sim.gpu().clone(), || {
            sim.measure()?;
            self.start.restart(sim)?;
            sim.measure().map(drop)
        })?;
        let start = replays.begin(sim.measure()?)?;
        let wanted = ROUND_TIME.max(overhead * TICKING_PER_OVERHEAD).min(self.duration / MIN_ROUNDS);

        let (first_tick, mut tick_check, mut took) = (sim.tick(), TickCheck::new(start), Duration::ZERO);
        while sim.tick() == first_tick || took < wanted {
            check_interrupt(observer)?;
            if sim.tick() - first_tick < WATCHED_TICKS {
                took += batcher.run(sim, 1)?;
                tick_check.observe(sim.measure()?)?;
            } else {
                took += batcher.run(sim, u64::MAX)?;
            }
        }
        let end = sim.measure()?;
        if !tick_check.has_moved() && end.checksum == start.checksum {
            return Err(Error::at(&self.name, "no ball moved, so nothing shows that ticks ran; soak one that moves"));
        }
        Ok((sim.tick() - first_tick, end))
    }
}

/// Decides which checksum a round should end with. The first checksum may itself be wrong, so it is provisional: the
/// first one that occurs twice in a row becomes final.
#[derive(Default)]
struct ChecksumVote {
    expected: Option<u64>,
    is_confirmed: bool,
    last: Option<u64>,
}

impl ChecksumVote {
    fn observe(&mut self, end: &Measurement) -> Option<Error> {
        if let Err(error) = end.check() {
            return Some(error);
        }
        let repeats_last = self.last.replace(end.checksum) == Some(end.checksum);
        if repeats_last && !self.is_confirmed {
            (self.expected, self.is_confirmed) = (self.last, true);
        }
        let expected = *self.expected.get_or_insert(end.checksum);
        let problem = || format!("the same ticks gave checksum {:016x}, and {expected:016x} before", end.checksum);
        (end.checksum != expected).then(|| Error::Wrong(problem()))
    }
}

/// The result of a soak in progress.
struct Log<'a> {
    found: Endurance,
    start: Instant,
    sensors: Sensors,
    save: &'a dyn Fn(&Endurance),
}

impl Log<'_> {
    fn add_fault(&mut self, error: &Error) {
        let Endurance { errors, verdict, faults, rounds, adapter, .. } = &mut self.found;
        (*errors, *verdict) = (*errors + 1, Verdict::Fail);
        if faults.len() < MAX_FAULTS {
            log::error!("round {rounds} on {}: {error}", adapter.id);
            faults.push(Fault { seconds: self.start.elapsed().as_secs_f64(), round: *rounds, what: error.to_string() });
        }
    }

    fn add_moment(&mut self, ball_ticks_per_second: f64, readings: Readings) {
        let (seconds, errors) = (self.start.elapsed().as_secs_f64(), self.found.errors);
        self.found.timeline.push(Moment { seconds, ball_ticks_per_second, errors, readings });
        self.found.ball_ticks_per_second = Some(stats::median(&rates(&self.found.timeline)));
        self.found.throttled = is_throttled(&self.found.timeline);
    }

    fn current(&mut self) -> &Endurance {
        self.found.seconds = self.start.elapsed().as_secs_f64();
        &self.found
    }

    /// What a window shows beside the status.
    fn figures(&self) -> String {
        let readings = self.found.timeline.last().map(|moment| moment.readings).unwrap_or_default();
        let parts = [
            Some(format!("{} balls, round {}", units::short_count(self.found.balls), self.found.rounds + 1)),
            readings.watts.map(|watts| format!("{watts:.0} W")),
            readings.clock_mhz.map(|clock| format!("{clock:.0} MHz")),
            (self.found.throttled == Some(true)).then(|| "throttled".into()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    fn status(&self) -> String {
        let last = self.found.timeline.last();
        let parts = [
            last.map(|moment| format!("{} ball-ticks/s", units::si(moment.ball_ticks_per_second))),
            last.and_then(|moment| moment.readings.celsius).map(|celsius| format!("{celsius:.0} °C")),
            Some(format!("{} errors", self.found.errors)),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

fn rates(moments: &[Moment]) -> Vec<f64> {
    moments.iter().map(|moment| moment.ball_ticks_per_second).collect()
}

/// Whether the driver keeps reporting a slowdown, or the last third of the timeline is slower than its start by more
/// than both `THROTTLED` and the noise allow. It is `None` if the timeline is too short to tell.
fn is_throttled(timeline: &[Moment]) -> Option<bool> {
    const START: usize = 3;
    let slowed: Vec<usize> = (0..timeline.len()).filter(|&at| timeline[at].readings.slowed == Some(true)).collect();
    if slowed.windows(SLOWED.0).any(|run| run[SLOWED.0 - 1] - run[0] < SLOWED.1) {
        return Some(true);
    }
    let end = rates(timeline.get(START.max(timeline.len() * 2 / 3)..)?);
    let allowed = THROTTLED.min(1.0 - 2.0 * stats::spread(&end)?);
    Some(stats::median(&end) < allowed * stats::median(&rates(&timeline[..START])))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn errors(checksums: &[u64]) -> Vec<usize> {
        let mut vote = ChecksumVote::default();
        let mut is_error =
            |&round: &usize| vote.observe(&Measurement { checksum: checksums[round], ..Default::default() });
        (0..checksums.len()).filter(|round| is_error(round).is_some()).collect()
    }

    #[test]
    fn one_wrong_round_is_one_error_even_if_it_is_the_first() {
        assert_eq!([errors(&[7, 7, 7]), errors(&[7, 7, 9, 7]), errors(&[9, 7, 7, 7])], [vec![], vec![2], vec![1]]);
        assert_eq!(errors(&[7, 7, 9, 9, 9]), [2, 3, 4]);
    }

    #[test]
    fn a_lasting_fall_in_throughput_is_throttling_and_a_dip_is_not() {
        let judged = |rates: &[f64]| {
            let moment = |&ball_ticks_per_second| Moment { ball_ticks_per_second, ..Moment::default() };
            is_throttled(&rates.iter().map(moment).collect::<Vec<_>>())
        };
        assert_eq!(judged(&[100.0, 101.0, 99.0, 95.0, 88.0, 82.0, 80.0, 81.0, 80.0]), Some(true));
        assert_eq!(judged(&[100.0, 101.0, 99.0, 40.0, 99.0, 98.0, 97.0, 60.0, 98.0]), Some(false));
        assert_eq!(judged(&[100.0, 50.0]), None);
    }

    #[test]
    fn a_slowdown_that_the_driver_reports_counts_only_if_it_lasts() {
        let judged = |slowed_at: &[usize]| {
            let readings = |at| Readings { slowed: Some(slowed_at.contains(&at)), ..Readings::default() };
            let moment = |at| Moment { ball_ticks_per_second: 1.0, readings: readings(at), ..Moment::default() };
            is_throttled(&(0..60).map(moment).collect::<Vec<_>>()).unwrap()
        };
        assert_eq!([judged(&[0]), judged(&[5, 6, 30, 59])], [false, false]);
        assert_eq!([judged(&[57, 58, 59]), judged(&[3, 20, 24, 29])], [true, true]);
    }
}
