//! The search for the most balls that a device can run at a given frame rate.

use glam::UVec2;

use super::pictures::{LiveView, illustrate, speed};
use super::reference_balls::ReferenceBalls;
use super::report::{Adapter, Body, Bound, Capacity, Conditions, Illustration, Report, Trial};
use super::work_checks::{TickCheck, frame_is_drawn};
use super::{Observer, check_interrupt, stats};
use crate::bench::ending::Ending;
use crate::gpu::{Gpu, Timer};
use crate::render::Offscreen;
use crate::runner::time_on;
use crate::scene::{Grow, Named, Scene};
use crate::sim::{Simulation, check_fit};
use crate::units::short_count;
use crate::{Error, Result};

const WARM_UP_FRAMES: u32 = 60;
const FRAMES: u32 = 200;
const PERCENTILE: usize = 99;
/// The number of late frames that the percentile allows. A trial stops as soon as it has more.
const MAX_LATE_FRAMES: usize = FRAMES as usize * (100 - PERCENTILE) / 100;
/// A trial also fails, even during warm-up, if `HOPELESS.0` consecutive frames each take over `HOPELESS.1` times the
/// frame budget.
const HOPELESS: (u32, f64) = (4, 3.0);

const FIRST_COUNT: u64 = 1000;
/// The count grows by at most this factor per trial, so that no frame is long enough to trip the driver's watchdog.
const MAX_GROWTH: f64 = 8.0;
/// The search ends when the failing count is within this factor of the passing count.
const PRECISION: f64 = 1.07;
/// To confirm the answer, it must pass a second time, and this many times as many balls must fail.
const MARGIN: f64 = 1.5;
/// If a count fails after a clearly larger one held, the machine's speed has changed, and the search starts again. It
/// does so at most this often.
const MAX_RESTARTS: usize = 2;
/// On a machine so unsteady that the answer keeps moving, the search gives up after this many trials.
const MAX_TRIALS: usize = 60;

/// A search for the most balls that are simulated and drawn in time.
#[derive(Clone, Debug)]
pub struct Search {
    /// The scene's name in the report. It should not include a folder.
    pub name: String,
    /// The scene that is run at each count.
    pub scene: Scene,
    /// How the world is resized for each count.
    pub grow: Grow,
    /// The target frame rate.
    pub fps: f64,
    /// The size of the picture, in pixels.
    pub size: UVec2,
    /// What the report calls this machine.
    pub label: Option<String>,
}

impl Search {
    /// Runs the search. Only bad input is an error; any other early end is recorded in the report and the ending.
    pub fn run(&self, gpu: &Gpu, adapter: Adapter, observer: &mut dyn Observer) -> Result<(Report, Ending)> {
        let (mut trials, mut warnings) = (Vec::new(), Vec::from_iter(adapter.warning()));
        let mut picture = None;
        let ended = search(&mut trials, &mut warnings, 1e3 / self.fps, |count, best| {
            observer.progress(None, &format!("trying {} balls; {} held", short_count(count), short_count(best)));
            self.try_count(gpu, count, observer, &mut picture)
        });
        let (held, failed) = bracket(&trials);
        let ending = match ended {
            Err(error) if Ending::of(&error) == Ending::BadInput => return Err(error),
            Err(ref error) => Ending::of(error),
            Ok(()) if held == 0 => Ending::Unavailable,
            Ok(()) => Ending::Done,
        };
        let none_holds =
            || format!("no count holds {} frames a second; lower the frame rate or the picture's size", self.fps);
        let capacity = Capacity {
            adapter,
            conditions: Conditions {
                scene: self.name.clone(),
                grow: self.grow.name().into(),
                fps: self.fps,
                size: self.size.into(),
                warm_up_frames: WARM_UP_FRAMES,
                frames: FRAMES,
                percentile: PERCENTILE,
            },
            max_balls: (held > 0 || ended.is_ok()).then_some(held),
            limited_by: failed.filter(|_| ended.is_ok()).and_then(|trial| trial.failed_by),
            reason: ended.err().map(|error| error.to_string()).or_else(|| (held == 0).then(none_holds)),
            trials,
            picture,
        };
        let mut report = Report::begin(self.label.clone(), Body::Stress(capacity));
        report.warnings.extend(warnings);
        Ok((report, ending))
    }

    /// Runs one trial. If it holds, it replaces the `picture`.
    fn try_count(
        &self,
        gpu: &Gpu,
        count: u64,
        observer: &dyn Observer,
        picture: &mut Option<Illustration>,
    ) -> Result<Trial> {
        let mut scene = self.scene.clone();
        scene.set_count(count, self.grow);
        let mut ms = Vec::new();
        let timed = check_fit(gpu, scene.count(), scene.has_contacts())
            .map_err(|error| Error::Unavailable(error.to_string()))
            .and_then(|_| self.time_frames(gpu, &scene, observer, &mut ms));
        let failed_by = match timed {
            Ok(Some(held)) => {
                *picture = illustrate(&self.name, &held);
                None
            }
            Ok(None) => Some(Bound::Time),
            Err(Error::Unavailable(_) | Error::OutOfMemory { .. }) => Some(Bound::Memory),
            Err(Error::DoesNotFit { .. }) => Some(Bound::Room),
            // The scene was valid as given, so its world must have grown past the size limit.
            Err(Error::Input(_) | Error::OutOfRange { .. }) if count > FIRST_COUNT => Some(Bound::Room),
            Err(error) => return Err(error),
        };
        let measured = |figure: f64| (!ms.is_empty()).then_some(figure);
        let (median_ms, percentile_ms) = (measured(stats::median(&ms)), measured(stats::percentile(&ms, PERCENTILE)));
        Ok(Trial { balls: count, failed_by, frames: ms.len(), median_ms, percentile_ms, set_aside: false })
    }

    /// Times the frames of one trial into `ms`, and returns its balls if they hold the frame rate.
    fn time_frames(
        &self,
        gpu: &Gpu,
        scene: &Scene,
        observer: &dyn Observer,
        ms: &mut Vec<f64>,
    ) -> Result<Option<Simulation>> {
        let budget_ms = 1e3 / self.fps;
        let mut sim = Simulation::new(gpu, scene)?;
        let mut screen = Offscreen::new(&sim, self.size)?;
        let (mut tick_check, references) = (TickCheck::new(sim.measure()?), ReferenceBalls::of(&sim)?);
        let (mut hopeless, mut late, mut view) = (0, 0, LiveView::default());
        for frame in 0..WARM_UP_FRAMES + FRAMES {
            check_interrupt(observer)?;
            if frame == WARM_UP_FRAMES {
                ms.clear();
            }
            let took = time_on(gpu, || screen.frame(&mut sim, &mut Timer::off()))?.as_secs_f64() * 1e3;
            ms.push(took);
            tick_check.observe(sim.measure()?)?;
            hopeless = if took > HOPELESS.1 * budget_ms { hopeless + 1 } else { 0 };
            late += usize::from(frame >= WARM_UP_FRAMES && took > budget_ms);
            view.offer(observer, Some(&sim), || format!("{}, {late} late", speed(Some(&sim), took)));
            if hopeless >= HOPELESS.0 || late > MAX_LATE_FRAMES {
                break;
            }
        }
        references.check(&sim)?;
        let holds = hopeless < HOPELESS.0 && late <= MAX_LATE_FRAMES;
        if holds {
            frame_is_drawn(&mut screen, &mut sim)?;
        }
        Ok(holds.then_some(sim))
    }
}

/// The trials since the search last started.
fn current(trials: &[Trial]) -> &[Trial] {
    &trials[trials.partition_point(|trial| trial.set_aside)..]
}

/// The largest count that has passed and never failed, or 0, and the failed trial with the smallest count above it.
fn bracket(trials: &[Trial]) -> (u64, Option<&Trial>) {
    let trials = current(trials);
    let failures = || trials.iter().filter(|trial| trial.failed_by.is_some());
    let counts = trials.iter().map(|trial| trial.balls);
    let held = counts.filter(|&count| failures().all(|trial| trial.balls != count)).max().unwrap_or(0);
    (held, failures().filter(|trial| trial.balls > held).min_by_key(|trial| trial.balls))
}

/// If the last trial failed though a larger count had held, returns the two counts. Counts within the search's
/// precision of each other may go either way by chance.
fn contradiction(trials: &[Trial]) -> Option<(u64, u64)> {
    let failed = trials.last().filter(|trial| trial.failed_by.is_some())?.balls;
    let held = trials.iter().filter(|trial| trial.failed_by.is_none()).map(|trial| trial.balls).max()?;
    (held as f64 > PRECISION * failed as f64).then_some((failed, held))
}

fn search(
    trials: &mut Vec<Trial>,
    warnings: &mut Vec<String>,
    budget_ms: f64,
    mut try_count: impl FnMut(u64, u64) -> Result<Trial>,
) -> Result<()> {
    let (mut first_count, mut contradictions) = (FIRST_COUNT, 0);
    while let Some(count) = next_count(current(trials), first_count, budget_ms) {
        if current(trials).len() == MAX_TRIALS {
            return Err(Error::Unavailable("frame times are too unsteady to settle on a count".into()));
        }
        trials.push(try_count(count, bracket(trials).0)?);
        let Some((failed, held)) = contradiction(current(trials)).filter(|_| contradictions <= MAX_RESTARTS) else {
            continue;
        };
        contradictions += 1;
        let sequel = if contradictions <= MAX_RESTARTS {
            trials.iter_mut().for_each(|trial| trial.set_aside = true);
            first_count = held;
            "so the search measured again"
        } else {
            "so the answer is not to be relied on. Close other programs, and run it again"
        };
        let (failed, held) = (short_count(failed), short_count(held));
        warnings.push(format!("{failed} balls failed after {held} had held. The machine's speed changed, {sequel}."));
    }
    Ok(())
}

fn next_count(trials: &[Trial], first_count: u64, budget_ms: f64) -> Option<u64> {
    let (held, failed) = bracket(trials);
    let times = |factor: f64| rounded(held as f64 * factor);
    let Some(failed) = failed else {
        let slowest = trials.iter().rfind(|trial| trial.balls == held).and_then(|trial| trial.percentile_ms);
        return Some(slowest.map_or(first_count, |ms| times((MARGIN * budget_ms / ms).clamp(2.0, MAX_GROWTH))));
    };
    if held == 0 {
        return (failed.balls > 1).then(|| failed.balls.div_ceil(MAX_GROWTH as u64));
    }
    let between = times((failed.balls as f64 / held as f64).sqrt());
    if failed.balls as f64 > PRECISION * held as f64 && (held + 1..failed.balls).contains(&between) {
        return Some(between);
    }
    let tries = |count: u64| trials.iter().filter(|trial| trial.balls == count).count();
    let more = (held as f64 * MARGIN).ceil() as u64;
    (tries(held) < 2).then_some(held).or((tries(more) == 0).then_some(more))
}

/// Rounds to three significant digits.
fn rounded(count: f64) -> u64 {
    let step = 10_f64.powf((count.log10().floor() - 2.0).max(0.0));
    ((count / step).round() * step) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Searches a simulated machine whose frames take `ms(count, trials so far)`, with a frame budget of 10 ms.
    fn found(memory: u64, ms: impl FnMut(f64, usize) -> f64) -> (u64, Option<Bound>, Vec<Trial>) {
        found_noting(&mut Vec::new(), memory, ms)
    }

    fn found_noting(
        warnings: &mut Vec<String>,
        memory: u64,
        mut ms: impl FnMut(f64, usize) -> f64,
    ) -> (u64, Option<Bound>, Vec<Trial>) {
        let (mut trials, mut tried) = (Vec::new(), 0);
        search(&mut trials, warnings, 10.0, |balls, _| {
            let ms = Some(ms(balls as f64, tried));
            tried += 1;
            let failed_by = if balls > memory { Some(Bound::Memory) } else { (ms > Some(10.0)).then_some(Bound::Time) };
            Ok(Trial { balls, failed_by, frames: 1, median_ms: ms, percentile_ms: ms, set_aside: false })
        })
        .unwrap();
        let (held, failed) = bracket(&trials);
        (held, failed.and_then(|trial| trial.failed_by), trials)
    }

    #[test]
    fn the_count_held_twice_and_half_as_many_again_did_not() {
        for most in [1.0, 7.0, 950.0, 33_000.0, 2e9] {
            let (held, bound, trials) = found(u64::MAX, |count, _| 2.0 + 8.0 * count / most);
            assert!(held as f64 <= most && held as f64 * PRECISION >= most, "{held} for {most}");
            let held_at = |count| trials.iter().filter(move |t| t.balls == count).map(|t| t.failed_by.is_none());
            assert!(held_at(held).eq([true, true]) && held_at(held + held.div_ceil(2)).eq([false]), "{trials:?}");
            assert!(bound == Some(Bound::Time) && trials.len() < 20);
        }
    }

    #[test]
    fn memory_or_the_empty_frame_can_be_the_limit() {
        let (held, bound, _) = found(5_000_000, |_, _| 1.0);
        assert!((4_670_000..=5_000_000).contains(&held) && bound == Some(Bound::Memory));
        assert_eq!(found(u64::MAX, |_, _| 11.0).0, 0);
    }

    #[test]
    fn one_stall_or_one_lucky_trial_does_not_decide() {
        for odd in 0..10 {
            for factor in [100.0, 0.5] {
                let (held, ..) = found(u64::MAX, |count, trial| count / 1e4 * if trial == odd { factor } else { 1.0 });
                assert!((66_667..=100_000).contains(&held), "{held} with trial {odd} taking {factor} times as long");
            }
        }
    }

    #[test]
    fn a_count_that_fails_after_a_larger_one_held_is_measured_again() {
        let mut warnings = Vec::new();
        let (steady, _, trials) = found_noting(&mut warnings, u64::MAX, |count, _| count / 1e4);
        assert_eq!(warnings, [""; 0]);
        // Another program takes half the machine when the answer is about to be confirmed.
        let busy = trials.len() - 2..trials.len();
        let (held, _, trials) =
            found_noting(&mut warnings, u64::MAX, |count, at| count / if busy.contains(&at) { 5e3 } else { 1e4 });
        assert!(held >= steady && held <= 100_000, "{held} against {steady}: {trials:?}");
        assert!(trials[0].set_aside && !trials[trials.len() - 1].set_aside);
        assert!(warnings.len() == 1 && warnings[0].contains("measured again"), "{warnings:?}");
    }

    #[test]
    fn a_machine_that_keeps_changing_gets_an_answer_that_says_so() {
        let mut warnings = Vec::new();
        let slowing = |count: f64, at: usize| count / 1e4 * 1.15_f64.powi(at.min(50) as i32);
        let (held, ..) = found_noting(&mut warnings, u64::MAX, slowing);
        assert!(held > 0 && warnings.len() == MAX_RESTARTS + 1, "{held}: {warnings:?}");
        assert!(warnings[MAX_RESTARTS].contains("not to be relied on"));
    }
}
