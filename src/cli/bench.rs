//! `ballstorm bench`

use std::path::PathBuf;

use clap::Args;

use super::options::{GpuOptions, Overrides, ReportOptions, parse_positive};
use super::watch::observed;
use super::{catch_interrupts, print};
use crate::bench::Ending;
use crate::bench::report::{Body, Status};
use crate::bench::{Bench, Plan, SUITE, WORKLOADS, Workload, table, terminal_text};
use crate::gpu;
use crate::units::short_count;
use crate::{Error, Result};

const SCENE_TICKS: u32 = 600;
const QUICK_SCENE_TICKS: u32 = 60;

#[derive(Debug, Args)]
pub struct Arguments {
    /// One smaller count of each workload, with fewer samples
    #[arg(long)]
    quick: bool,
    /// Only these workloads; may be repeated, or a list with commas
    #[arg(long, value_name = "WORKLOAD", value_parser = Workload::find, value_delimiter = ',')]
    only: Vec<Workload>,
    /// List the workloads
    #[arg(long, exclusive = true)]
    list: bool,
    /// Time the start of this scene instead of the suite
    #[arg(long, conflicts_with = "only")]
    scene: Option<PathBuf>,
    /// How many ticks of the scene each sample runs [default: 600 as for `run`, or 60 with --quick]
    #[arg(long, value_name = "N", requires = "scene", value_parser = parse_positive::<u32>)]
    ticks: Option<u32>,
    /// Show the work and its figures in a window, between the timed parts
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    report: ReportOptions,
    #[command(flatten)]
    gpu: GpuOptions,
}

pub fn execute(arguments: Arguments) -> Result<Ending> {
    let Arguments { quick, only, list, scene, ticks, watch, overrides, report: output, gpu } = arguments;
    if list {
        return print(listing());
    }
    let files = output.files()?;
    let plan = match scene {
        Some(source) => {
            let request = overrides.counted_request(source)?;
            let ticks = ticks.unwrap_or(if quick { QUICK_SCENE_TICKS } else { SCENE_TICKS });
            Plan::Scene { name: request.name(), start: request.start()?, ticks }
        }
        None if overrides.any() => {
            return Err(Error::Input("the suite is fixed; to change a scene, add --scene".into()));
        }
        None => Plan::Workloads(if only.is_empty() { WORKLOADS.to_vec() } else { only }),
    };
    let choice = gpu.choice();
    let adapters = choice.all(&gpu::headless_instance())?;

    catch_interrupts();
    let bench = Bench { plan, quick, portable: choice.portable, label: output.label };
    let mut names: Vec<String> = adapters.iter().map(|(_, adapter)| adapter.get_info().name).collect();
    names.dedup();
    let title = format!("ballstorm bench on {}", names.join(", "));
    let (report, exit) = observed(watch, title, |observer| bench.run(&adapters, &files, observer))?;
    // An empty report must not replace an earlier one.
    let is_empty = matches!(&report.body, Body::Bench(found) if !found.has(Status::Ok) && !found.has(Status::Failed));
    let keeps_old = is_empty && files.destinations().any(|file| file.path().exists());
    if is_empty {
        log::error!("nothing was measured{}", if keeps_old { ", so the earlier report stays" } else { "" });
    }
    let written = if keeps_old { Ending::Done } else { files.write_or_log(&report) };
    print(terminal_text(&report)).map(|_| exit.max(written))
}

fn listing() -> String {
    let row = |workload: &Workload| {
        let counts = workload.counts.iter().map(|&count| {
            format!("{}{}", short_count(count), if workload.core_count(false) == Some(count) { "*" } else { "" })
        });
        let counts = counts.chain(workload.beyond.map(|count| format!("({})", short_count(count))));
        let counts = counts.collect::<Vec<_>>().join(" ");
        vec![workload.name().into(), counts, short_count(workload.quick), workload.summary.into()]
    };
    let listed = table(&["workload", "balls", "quick", "one operation is"], WORKLOADS.iter().map(row));
    format!("{listed}\n\nSuite {SUITE}. * counts towards the score. () runs where it fits and does not take too long.")
}
