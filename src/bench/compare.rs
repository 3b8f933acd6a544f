//! Devices from several reports, ranked against one of them.

use std::collections::BTreeSet;

use serde::Serialize;

use super::drift::Rounds;
use super::machine::DEBUG_WARNING;
use super::report::{Adapter, Body, Report, SCHEMA, Status, Verdict};
use super::stats;
use crate::units;
use crate::units::short_count;
use crate::{Error, Result};

/// The smallest spread that is assumed, because samples within one run vary less than separate runs do.
const MIN_SPREAD: f64 = 0.01;
/// The spread assumed for a figure that has no samples, such as the result of a search.
const ASSUMED_SPREAD: f64 = 0.04;
/// An uncertainty is this many standard deviations.
const SIGMAS: f64 = 2.0;

/// Devices, fastest first.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename = "comparison")]
pub struct Comparison {
    schema: u64,
    pub(super) baseline: String,
    pub(super) devices: Vec<Ranked>,
    pub(super) warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Ranked {
    pub name: String,
    pub file: String,
    pub adapter: Adapter,
    pub score: Option<f64>,
    pub quick: bool,
    /// The geometric mean of the ratios over the core results shared with the baseline, or over all shared results if
    /// none is a core result.
    pub overall: Option<Ratio>,
    pub results: Vec<Entry>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub name: String,
    /// Balls a second, or balls; more is better. `None` where the result was wrong.
    pub value: Option<f64>,
    #[serde(flatten)]
    pub ratio: Option<Ratio>,
    #[serde(skip)]
    spread: f64,
    #[serde(skip)]
    rounds: Option<Rounds>,
    /// The name of its workload, if the result counts towards the score.
    #[serde(skip)]
    core_of: Option<String>,
}

/// The ratio of a device's figure to the baseline's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Ratio {
    pub ratio: f64,
    /// The true ratio may be larger or smaller by a factor of one plus this.
    pub uncertainty: f64,
    pub verdict: Difference,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Difference {
    #[serde(rename = "faster")]
    Faster,
    #[serde(rename = "no difference")]
    None,
    #[serde(rename = "slower")]
    Slower,
}

impl Ratio {
    /// The ratio of two figures that have these spreads.
    fn new(ratio: f64, own_spread: f64, their_spread: f64) -> Self {
        // A spread is taken as that of a logarithm, so that half as fast and twice as fast are judged alike.
        let uncertainty = (SIGMAS * own_spread.hypot(their_spread)).exp_m1();
        let verdict = match ratio.ln() {
            log if log.abs() <= uncertainty.ln_1p() => Difference::None,
            0.0.. => Difference::Faster,
            _ => Difference::Slower,
        };
        Self { ratio, uncertainty, verdict }
    }

    /// The lowest and the highest ratio that the uncertainty allows.
    pub fn range(&self) -> (f64, f64) {
        (self.ratio / (1.0 + self.uncertainty), self.ratio * (1.0 + self.uncertainty))
    }
}

impl Comparison {
    /// Compares the devices of `reports`, each given with its file name. `baseline` is a label, a file name or part of
    /// a device name, and defaults to the first device.
    pub fn of(reports: &[(String, Report)], baseline: Option<&str>) -> Result<Self> {
        let kind = |report: &Report| match report.body {
            Body::Bench(_) => "bench",
            Body::Stress(_) => "stress",
            Body::Soak(_) | Body::Soaks { .. } => "soak",
        };
        if let Some(pair) = reports.windows(2).find(|pair| kind(&pair[0].1) != kind(&pair[1].1)) {
            let problem = "are different kinds of report; compare bench with bench, stress with stress, soak with soak";
            return Err(Error::Input(format!("{} and {} {problem}", pair[0].0, pair[1].0)));
        }
        let mut devices: Vec<Ranked> = reports.iter().flat_map(|(file, report)| devices_in(file, report)).collect();
        if devices.len() < 2 {
            return Err(Error::Input("there is only one device to compare; name another report".into()));
        }
        tell_apart(&mut devices);
        let base = devices[baseline.map_or(Ok(0), |wanted| find(&devices, wanted))?].clone();
        devices.iter_mut().for_each(|device| device.measure_against(&base));
        if devices
            .iter()
            .all(|device| device.name == base.name || device.results.iter().all(|entry| base.value_of(entry).is_none()))
        {
            let remedy = "run the same workloads, or the same scene, rate and size, on each";
            return Err(Error::Input(format!("no result is shared with the baseline, {}; {remedy}", base.name)));
        }
        let rank = |device: &Ranked| device.overall.map_or(0.0, |overall| overall.ratio);
        devices.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        Ok(Self { schema: SCHEMA, warnings: warnings(reports, &devices), baseline: base.name, devices })
    }

    /// Describes each regression: a wrong result, a missing one that is a core result of the baseline, or one that is
    /// slower than the baseline's by more than both its uncertainty and the fraction `share`.
    pub fn regressions(&self, share: f64) -> Vec<String> {
        let base = self.devices.iter().filter(|device| device.name == self.baseline);
        let others = self.devices.iter().filter(|device| device.name != self.baseline);
        let of_device = |device: &Ranked| {
            let found = device.results.iter().filter_map(|entry| match (entry.value, entry.ratio) {
                (None, _) => Some(format!("{} failed", entry.name)),
                (_, Some(Ratio { ratio, verdict: Difference::Slower, .. })) if ratio < 1.0 - share => {
                    Some(format!("{} is {} slower", entry.name, units::percent(1.0 - ratio)))
                }
                _ => None,
            });
            let lacking = base.clone().flat_map(|base| base.results.iter().filter(|entry| device.lacks(base, entry)));
            let all = found.chain(lacking.map(|entry| format!("{} was not measured", entry.name)));
            let unshared = device.overall.is_none().then(|| "nothing is shared with the baseline".into());
            all.chain(unshared).map(|problem| format!("{}: {problem}", device.name)).collect::<Vec<_>>()
        };
        others.flat_map(of_device).collect()
    }
}

impl Ranked {
    pub fn entry(&self, like: &Entry) -> Option<&Entry> {
        self.results.iter().find(|entry| entry.name == like.name)
    }

    /// Whether `entry` is a core result of `base` that this device is missing. Quick and full runs score different
    /// counts, so between those any core result of the same workload will do.
    fn lacks(&self, base: &Self, entry: &Entry) -> bool {
        let has_own = self.quick != base.quick && self.results.iter().any(|own| own.core_of == entry.core_of);
        entry.core_of.is_some() && self.entry(entry).is_none() && !has_own
    }

    fn value_of(&self, like: &Entry) -> Option<f64> {
        self.entry(like)?.value.filter(|&value| value > 0.0)
    }

    fn measure_against(&mut self, base: &Self) {
        for entry in &mut self.results {
            let theirs = base.entry(entry).zip(base.value_of(entry));
            entry.ratio = entry
                .value
                .zip(theirs)
                .map(|(own, (other, theirs))| Ratio::new(own / theirs, entry.spread, other.spread));
        }
        let counted = |only_core: bool| -> Vec<&Entry> {
            self.results
                .iter()
                .filter(|entry| entry.ratio.is_some() && (entry.core_of.is_some() || !only_core))
                .collect()
        };
        let own = Some(counted(true)).filter(|core| !core.is_empty()).unwrap_or_else(|| counted(false));
        let theirs: Vec<&Entry> = own.iter().filter_map(|entry| base.entry(entry)).collect();
        let ratios: Vec<f64> = own.iter().filter_map(|entry| Some(entry.ratio?.ratio)).collect();
        self.overall = (!own.is_empty())
            .then(|| Ratio::new(stats::geometric_mean(&ratios), joint_spread(&own), joint_spread(&theirs)));
    }
}

/// The spread of the geometric mean of these results. Without rounds, nothing shows how much of their noise they share,
/// so none of it is taken to average out.
fn joint_spread(entries: &[&Entry]) -> f64 {
    let rounds: Option<Vec<&Rounds>> = entries.iter().map(|entry| entry.rounds.as_ref()).collect();
    match rounds.and_then(|rounds| Rounds::joined(&rounds)) {
        Some(joined) => joined.error().max(MIN_SPREAD),
        None => entries.iter().map(|entry| entry.spread).sum::<f64>() / entries.len() as f64,
    }
}

fn devices_in(file: &str, report: &Report) -> Vec<Ranked> {
    let entry = |name, value, spread: Option<f64>, core_of| Entry {
        name,
        value,
        ratio: None,
        spread: spread.unwrap_or(ASSUMED_SPREAD).max(MIN_SPREAD),
        rounds: None,
        core_of,
    };
    let device = |adapter: &Adapter, results| {
        let name = report.label.clone().unwrap_or_else(|| adapter.id.name.clone());
        Ranked { name, file: file.into(), adapter: adapter.clone(), score: None, quick: false, overall: None, results }
    };
    match &report.body {
        Body::Bench(bench) => Vec::from_iter(bench.adapters.iter().map(|scored| {
            let all_rounds: Vec<Rounds> = bench.on(&scored.adapter).filter_map(Rounds::of).collect();
            let run_drift = Rounds::joined(&Vec::from_iter(&all_rounds)).map_or(0.0, |joined| joined.drift());
            let results = bench.on(&scored.adapter).filter(|result| result.status != Status::Skipped).map(|result| {
                let rounds = Rounds::of(result);
                // A result that was sampled in one go saw none of the drift, so it takes that of the others.
                let in_one_go = || Some(result.samples_ms.as_deref().and_then(stats::spread)?.max(run_drift));
                let spread = rounds.as_ref().map(Rounds::error).or_else(in_one_go);
                let core_of = result.core.then(|| result.workload.clone());
                Entry { rounds, ..entry(result.title(), result.rate(), spread, core_of) }
            });
            Ranked { score: scored.score, quick: scored.quick, ..device(&scored.adapter, results.collect()) }
        })),
        Body::Stress(found) => {
            let (given, [width, height]) = (&found.conditions, found.conditions.size);
            let name = format!("{} at {} fps, {width}x{height}, grown {}", given.scene, given.fps, given.grow);
            let most = found.limited_by.and(found.max_balls).map(|most| entry(name, Some(most as f64), None, None));
            vec![device(&found.adapter, Vec::from_iter(most))]
        }
        Body::Soak(_) | Body::Soaks { .. } => Vec::from_iter(report.body.soaks().iter().map(|found| {
            let rates: Vec<f64> = found.timeline.iter().map(|moment| moment.ball_ticks_per_second).collect();
            let rate = found.ball_ticks_per_second.filter(|_| found.verdict != Verdict::Fail);
            let is_measured = rate.is_some() || found.verdict == Verdict::Fail;
            let soak =
                is_measured.then(|| entry(format!("soak of {}", found.scene), rate, stats::spread(&rates), None));
            device(&found.adapter, Vec::from_iter(soak))
        })),
    }
}

/// Makes the device names unique by appending the file, backend, index or position, as needed.
fn tell_apart(devices: &mut [Ranked]) {
    let details: [fn(usize, &Ranked) -> String; 4] = [
        |_, device| device.file.clone(),
        |_, device| device.adapter.id.backend.clone(),
        |_, device| format!("#{}", device.adapter.id.index),
        |position, _| format!("({})", position + 1),
    ];
    for detail in details {
        let known: Vec<_> =
            devices.iter().enumerate().map(|(at, device)| (device.name.clone(), detail(at, device))).collect();
        for (device, (name, own)) in devices.iter_mut().zip(&known) {
            if known.iter().any(|(other, theirs)| other == name && theirs != own) {
                device.name = format!("{name}, {own}");
            }
        }
    }
}

fn find(devices: &[Ranked], wanted: &str) -> Result<usize> {
    let lower = wanted.to_lowercase();
    let file = std::path::Path::new(&lower).file_name().and_then(|name| name.to_str()).unwrap_or(&lower);
    let tests: [&dyn Fn(&Ranked) -> bool; 3] = [
        &|device| device.name.to_lowercase() == lower,
        &|device| [file, &format!("{file}.json")].contains(&device.file.to_lowercase().as_str()),
        &|device| format!("{} {}", device.name, device.adapter.id).to_lowercase().contains(&lower),
    ];
    let matching = |test: &dyn Fn(&Ranked) -> bool| (0..devices.len()).filter(|&at| test(&devices[at])).collect();
    let matches: Vec<usize> =
        tests.into_iter().map(matching).find(|found: &Vec<_>| !found.is_empty()).unwrap_or_default();
    if let [only] = matches[..] {
        return Ok(only);
    }
    let problem = if matches.is_empty() { "matches no device" } else { "matches several devices" };
    let names: String = devices.iter().map(|device| format!("\n  {:?}", device.name)).collect();
    Err(Error::at("the baseline", format_args!("{wanted:?} {problem}; choose one of:{names}")))
}

fn warnings(reports: &[(String, Report)], devices: &[Ranked]) -> Vec<String> {
    let differing = |what: &str, effect: &str, value: fn(&Report) -> Vec<String>| {
        let values: BTreeSet<String> = reports.iter().flat_map(|(_, report)| value(report)).collect();
        let listed = Vec::from_iter(values.iter().cloned()).join(", ");
        (values.len() > 1).then(|| format!("The reports have different {what} ({listed}), so {effect}."))
    };
    let suite = |report: &Report| {
        if let Body::Bench(bench) = &report.body { vec![bench.suite.to_string()] } else { Vec::new() }
    };
    let soaked = |report: &Report| report.body.soaks().iter().map(|soak| short_count(soak.balls)).collect();
    let mixed = |flag: fn(&Ranked) -> bool| devices.iter().any(flag) && !devices.iter().all(flag);
    let of_all = [
        differing("suites", "results of one name may not be the same work", suite),
        differing("program versions", "the program may be what differs", |report| vec![report.version.clone()]),
        differing("counts", "caches may have helped the smaller", soaked),
        mixed(|device| device.quick).then(|| "Quick and full runs are mixed. Their scores do not compare.".into()),
        mixed(|device| device.adapter.limits.portable).then(|| "Only some ran with --limits portable.".into()),
    ];
    let debug = reports.iter().filter(|(_, report)| report.debug_build);
    let carried = reports.iter().flat_map(|(file, report)| {
        let own = report.warnings.iter().filter(|warning| *warning != DEBUG_WARNING);
        own.map(move |warning| format!("{file}: {warning}"))
    });
    let failed = devices.iter().filter(|device| device.results.iter().any(|entry| entry.value.is_none()));
    let unshared = devices.iter().filter(|device| device.overall.is_none());
    (of_all.into_iter().flatten())
        .chain(debug.map(|(file, _)| format!("{file} is from a debug build.")))
        .chain(carried)
        .chain(failed.map(|device| format!("{} has wrong results.", device.name)))
        .chain(unshared.map(|device| format!("{} shares no result with the baseline.", device.name)))
        .collect()
}
