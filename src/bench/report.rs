//! The stored form of what `bench` and `stress` measure. docs/files.md describes the fields. Anything that was not
//! measured is `None`.
#![allow(missing_docs)]

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::stats;
use crate::files::{Picture, read_text};
use crate::units::short_count;
use crate::{Error, Result};

/// The version of this format. A new optional field does not change it.
pub const SCHEMA: u64 = 1;
const LIMIT_IN_MIB: u64 = 16;
/// In an HTML report, the JSON runs from this to the next `<`.
pub(super) const EMBEDDED_START: &str = r#"<script type="application/json" id="report">"#;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub schema: u64,
    #[serde(flatten)]
    pub body: Body,
    pub label: Option<String>,
    /// The time of the report, in UTC.
    pub created: String,
    /// The version of ballstorm.
    pub version: String,
    pub debug_build: bool,
    pub machine: Machine,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Body {
    Bench(BenchResults),
    Stress(Capacity),
    Soak(Endurance),
    /// Soaks that ran at the same time, one for each GPU.
    Soaks {
        soaks: Vec<Endurance>,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub os: Option<String>,
    pub arch: String,
    pub cpu: Option<String>,
    pub threads: Option<usize>,
    /// The browser and its version, if it ran in one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub browser: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AdapterId {
    /// The index that `--adapter` takes. It tells identical cards apart.
    pub index: usize,
    pub name: String,
    pub backend: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Adapter {
    #[serde(flatten)]
    pub id: AdapterId,
    pub kind: String,
    pub driver: String,
    pub vendor_id: u32,
    pub device_id: u32,
    pub pci_bus_id: Option<String>,
    pub limits: Limits,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub portable: bool,
    pub max_buffer_bytes: u64,
    pub max_binding_bytes: u64,
    /// The optional wgpu features that were enabled.
    pub features: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BenchResults {
    pub suite: u32,
    pub adapters: Vec<Scored>,
    pub results: Vec<Outcome>,
    #[serde(skip)]
    pub pictures: Vec<Illustration>,
}

/// A small picture of a scene that was measured. Only the HTML page holds it, so that the JSON stays small.
#[derive(Clone, Debug, PartialEq)]
pub struct Illustration {
    pub scene: String,
    pub balls: u64,
    pub picture: Picture,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scored {
    #[serde(flatten)]
    pub adapter: Adapter,
    pub score: Option<f64>,
    pub quick: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    #[default]
    Skipped,
    Failed,
}

/// One workload at one count on one adapter.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub adapter: AdapterId,
    pub workload: String,
    pub balls: u64,
    pub status: Status,
    pub reason: Option<String>,
    /// Whether it counts towards the score.
    pub core: bool,
    pub median_ms: Option<f64>,
    pub spread: Option<f64>,
    pub balls_per_second: Option<f64>,
    pub ball_ticks_per_second: Option<f64>,
    pub gigabytes_per_second: Option<f64>,
    pub share_of_copy: Option<f64>,
    pub substeps: Option<f64>,
    pub quality: Quality,
    pub stages: Option<Vec<Stage>>,
    /// The operations in each sample.
    pub repeats: Option<u32>,
    /// The rounds in which the samples were taken, in order and with the same number in each.
    pub rounds: Option<u32>,
    /// The mean time from the start of one round to that of the next.
    pub round_seconds: Option<f64>,
    /// The time of one operation in each sample.
    pub samples_ms: Option<Vec<f64>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Quality {
    pub energy_ratio: Option<f64>,
    pub overlap: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    pub name: String,
    pub ms: f64,
}

/// The most balls that hold a frame rate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Capacity {
    pub adapter: Adapter,
    pub conditions: Conditions,
    /// The largest count that held the frame rate, or 0 if none did.
    pub max_balls: Option<u64>,
    /// What limited the count. It is `None` if the search did not finish, and then `reason` says why.
    pub limited_by: Option<Bound>,
    pub reason: Option<String>,
    pub trials: Vec<Trial>,
    /// The last count that held.
    #[serde(skip)]
    pub picture: Option<Illustration>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    pub scene: String,
    pub grow: String,
    pub fps: f64,
    pub size: [u32; 2],
    pub warm_up_frames: u32,
    pub frames: u32,
    pub percentile: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Bound {
    Time,
    Memory,
    /// No more balls fit in the scene's world or regions.
    Room,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub balls: u64,
    /// Why the trial failed, or `None` if it held the frame rate.
    pub failed_by: Option<Bound>,
    /// The number of frames that were timed. A trial ends as soon as it has failed.
    pub frames: usize,
    pub median_ms: Option<f64>,
    pub percentile_ms: Option<f64>,
    /// Whether the search started again after this trial, which then has no part in the answer.
    #[serde(default)]
    pub set_aside: bool,
}

/// The result of a soak.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Endurance {
    pub adapter: Adapter,
    pub scene: String,
    pub balls: u64,
    pub memory_bytes: u64,
    /// The fraction of the card's free memory that was filled, or of the host's if the adapter has none of its own.
    pub memory_share: Option<f64>,
    pub planned_seconds: f64,
    pub seconds: f64,
    pub ticks_per_round: u64,
    pub rounds: u64,
    pub errors: u64,
    pub verdict: Verdict,
    pub reason: Option<String>,
    pub throttled: Option<bool>,
    pub ball_ticks_per_second: Option<f64>,
    /// The first hundred errors.
    pub faults: Vec<Fault>,
    pub timeline: Vec<Moment>,
    #[serde(skip)]
    pub picture: Option<Illustration>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    Fail,
    Incomplete,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    pub seconds: f64,
    pub round: u64,
    pub what: String,
}

/// One point on a soak's timeline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    pub seconds: f64,
    /// The throughput since the previous point.
    pub ball_ticks_per_second: f64,
    /// The number of errors so far.
    pub errors: u64,
    #[serde(flatten)]
    pub readings: Readings,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Readings {
    pub celsius: Option<f64>,
    pub watts: Option<f64>,
    pub clock_mhz: Option<f64>,
    /// Whether the driver says that it has slowed the card for heat or a power fault.
    pub slowed: Option<bool>,
}

impl Report {
    /// Reads a `.json` or `.html` report.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&read_text(path, LIMIT_IN_MIB)?).map_err(|problem| Error::at(path.display(), problem))
    }

    pub(super) fn parse(text: &str) -> Result<Self, String> {
        const REMEDY: &str = "use the .json or .html that `ballstorm bench` or `ballstorm stress` wrote";
        let damaged = |cause: &dyn fmt::Display| format!("it is damaged, or not a report ({cause}); {REMEDY}");
        let json = text.split_once(EMBEDDED_START).and_then(|(_, rest)| rest.split('<').next()).unwrap_or(text);
        let tree: serde_json::Value = serde_json::from_str(json).map_err(|error| damaged(&error))?;
        match tree["schema"].as_u64() {
            Some(SCHEMA) => {}
            Some(newer @ 2..) => {
                return Err(format!(
                    "it is a newer report, of schema {newer}; this reads {SCHEMA}, so update ballstorm"
                ));
            }
            _ => return Err(damaged(&"it has no `schema`")),
        }
        let report = Self::deserialize(tree).map_err(|error| damaged(&error))?;
        if let Body::Bench(bench) = &report.body {
            let is_sound = |result: &&Outcome| {
                let times = result.samples_ms.as_deref().unwrap_or_default();
                let is_timed = !times.is_empty() && times.iter().all(|ms| (1e-9..1e12).contains(ms));
                let is_listed = bench.adapters.iter().any(|scored| scored.adapter.id.index == result.adapter.index);
                is_listed && (is_timed || result.status != Status::Ok)
            };
            if let Some(result) = bench.results.iter().find(|result| !is_sound(result)) {
                return Err(damaged(&format_args!("{} lacks its adapter or positive samples", result.title())));
            }
        }
        Ok(report)
    }
}

impl Body {
    /// The soaks in this report, of which other kinds have none.
    pub fn soaks(&self) -> &[Endurance] {
        match self {
            Self::Soak(soak) => std::slice::from_ref(soak),
            Self::Soaks { soaks } => soaks,
            Self::Bench(_) | Self::Stress(_) => &[],
        }
    }
}

impl BenchResults {
    pub fn has(&self, status: Status) -> bool {
        self.results.iter().any(|result| result.status == status)
    }

    pub fn on<'a>(&'a self, adapter: &'a Adapter) -> impl Iterator<Item = &'a Outcome> {
        self.results.iter().filter(|result| result.adapter.index == adapter.id.index)
    }
}

impl Outcome {
    /// The workload and the count, as in `gas 100k`.
    pub fn title(&self) -> String {
        format!("{} {}", self.workload, short_count(self.balls))
    }

    /// Balls a second, from the raw samples.
    pub fn rate(&self) -> Option<f64> {
        let samples = self.samples_ms.as_ref().filter(|_| self.status == Status::Ok)?;
        Some(self.balls as f64 / stats::median(samples) * 1e3)
    }
}

impl fmt::Display for AdapterId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "#{} {} on {}", self.index, self.name, self.backend)
    }
}
