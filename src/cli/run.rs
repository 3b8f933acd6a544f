//! `ballstorm run`

use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::Args;
use glam::UVec2;
use indicatif::HumanCount;
use serde_json::json;

use super::options::{GpuOptions, SceneOptions, ViewOptions, parse_positive, parse_size};
use super::progress::Progress;
use super::{adapters, catch_interrupts, interrupted, print, verdict};
use crate::bench::Ending;
use crate::bench::Observer;
use crate::files::{Destination, Image, extension};
use crate::gpu::Gpu;
use crate::render::ColorMode;
use crate::runner::{Ids, Outputs, Painting, Run, Series, Summary, Trace};
use crate::scene::parse_count;
use crate::sim::Simulation;
use crate::{Error, Result};

#[derive(Debug, Args)]
pub struct Arguments {
    #[command(flatten)]
    scene: SceneOptions,
    /// How many ticks of 1/60 s to run
    #[arg(long, value_name = "N", default_value = "600", value_parser = parse_ticks, allow_negative_numbers = true)]
    ticks: u64,
    /// Write the last tick as .csv, .snap, .toml or .png, or the run as .gif, .mp4, .webm or 'frame-%04d.png';
    /// may be repeated
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
    /// The picture's size [default: the world's, within 1920x1080, or 800x600 for a .gif]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<UVec2>,
    #[command(flatten)]
    view: ViewOptions,
    /// Colour the balls so that they end the run as this .png or .jpg, stretched over the world
    #[arg(long, value_name = "PICTURE")]
    paint: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    /// Write energies, momentum and overlap over time, as .csv
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    /// Write the paths of the balls in --ids, as .csv or as .xyz for OVITO and ASE
    #[arg(long, value_name = "FILE", requires = "ids")]
    trace: Option<PathBuf>,
    /// The balls to trace, such as 0,5-9, or all
    #[arg(long, requires = "trace")]
    ids: Option<Ids>,
    /// Ticks between the rows of --stats and --trace, and between numbered frames [default: 1]
    #[arg(long, value_name = "N", value_parser = parse_positive::<NonZeroU64>)]
    every: Option<NonZeroU64>,
    #[command(flatten)]
    gpu: GpuOptions,
}

/// The limit of `--ticks`: over 500 years of simulated time.
const MAX_TICKS: u64 = 1_000_000_000_000;

fn parse_ticks(text: &str) -> Result<u64, String> {
    parse_count(text)
        .map_err(|error| error.to_string())
        .and_then(|ticks| if ticks <= MAX_TICKS { Ok(ticks) } else { Err("use at most 1e12".into()) })
}

pub fn execute(arguments: Arguments) -> Result<Ending> {
    let framing = arguments.view.framing(arguments.size);
    let outputs = Outputs::framed(&arguments.out, framing)?;
    refuse_idle_options(&arguments, &outputs)?;
    let stats = arguments.stats.as_deref().map(Series::destination).transpose()?;
    let trace = arguments.trace.as_deref().map(Trace::destination).transpose()?;
    let destinations: Vec<_> = outputs.destinations().chain(&stats).chain(&trace).collect();
    refuse_repeats(&destinations)?;
    let image = arguments.paint.as_deref().map(|path| open_to_paint(path, &destinations)).transpose()?;

    let start = arguments.scene.request()?.start()?;
    framing.check(start.world())?;
    let gpu = Gpu::open(&arguments.gpu.choice())?;
    let mut sim = start.build(&gpu)?;

    catch_interrupts();
    let ticks = arguments.ticks;
    let mut painting = Painting::default();
    if let Some(image) = image {
        painting = Painting::rehearse(sim, ticks, &image, progress_of(ticks, "ticks of the rehearsal"))?;
        sim = start.build(&gpu)?;
    }
    drop(start);
    let series = stats.as_ref().map(Series::start).transpose()?;
    let trace = trace.zip(arguments.ids).map(|(destination, ids)| Trace::start(&destination, ids)).transpose()?;
    let run = Run { ticks, every: arguments.every.unwrap_or(NonZeroU64::MIN), series, trace, outputs, painting };

    let summary = run.execute(&mut sim, progress_of(ticks, "ticks"))?;
    print(if arguments.json { as_json(&sim, &summary) } else { as_text(&sim, &summary) })?;
    verdict(&summary.measurement)
}

/// Shows how many of `ticks` are done, and ends the run at a signal.
fn progress_of(ticks: u64, unit: &str) -> impl FnMut(u64) -> ControlFlow<()> {
    let mut bar = Progress::new();
    move |done| {
        bar.progress(Some(done as f64 / ticks as f64), &format!("{} {unit}", HumanCount(done)));
        if interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// Refuses an option that would have no effect on these outputs.
fn refuse_idle_options(arguments: &Arguments, outputs: &Outputs) -> Result<()> {
    let Arguments { size, view: ViewOptions { view, color_by }, paint, every, stats, trace, out, .. } = arguments;
    let (option, problem) = if size.is_some() && !outputs.has_picture() {
        ("--size", "it is a picture's size; add --out FILE.png, or use --set 'size=[W,H]' for the world's")
    } else if view.is_some() && !outputs.has_picture() {
        ("--view", "it says what a picture or a video shows; add --out FILE.png")
    } else if color_by.is_some() && !outputs.has_picture() {
        ("--color-by", "it colours a picture or a video; add --out FILE.png")
    } else if paint.is_some() && out.is_empty() && trace.as_deref().is_none_or(|path| extension(path) != "xyz") {
        ("--paint", "nothing would show the colours; add --out FILE.mp4")
    } else if paint.is_some() && color_by.is_some_and(|mode| mode != ColorMode::Own) {
        ("--color-by", "it would hide the colours of --paint; leave one of them out")
    } else if every.is_some() && stats.is_none() && trace.is_none() && !outputs.has_frames() {
        ("--every", "it spaces rows and numbered frames; add --stats, --trace or --out 'frame-%04d.png'")
    } else {
        return Ok(());
    };
    Err(Error::at(option, problem))
}

fn open_to_paint(path: &Path, destinations: &[&Destination]) -> Result<Image> {
    if destinations.iter().any(|destination| destination.would_replace(path)) {
        return Err(Error::at(path.display(), "an output would replace the picture to paint; name another file"));
    }
    Image::open(path)
}

fn refuse_repeats(destinations: &[&Destination]) -> Result<()> {
    for (index, destination) in destinations.iter().enumerate() {
        if destinations[..index].iter().any(|earlier| earlier.is_same_file(destination)) {
            return Err(Error::at(destination.path().display(), "two outputs have this path; give each its own"));
        }
    }
    Ok(())
}

fn ball_ticks_per_second(sim: &Simulation, summary: &Summary) -> Option<f64> {
    (summary.ticks > 0).then(|| f64::from(sim.count()) * summary.ticks as f64 / summary.elapsed.as_secs_f64())
}

fn as_json(sim: &Simulation, summary: &Summary) -> String {
    let end = &summary.measurement;
    let object = json!({
        "balls": end.count,
        "ticks": summary.ticks,
        "tick": sim.tick(),
        "seconds": summary.elapsed.as_secs_f64(),
        "ball_ticks_per_second": ball_ticks_per_second(sim, summary),
        "substeps": (summary.ticks > 0).then(|| summary.substeps as f64 / summary.ticks as f64),
        "valid": end.invalid == 0,
        "checksum": format!("{:016x}", end.checksum),
        "world": { "size": sim.world().size.to_array() },
        "adapter": adapters::describe(&sim.gpu().info()),
    });
    object.to_string()
}

fn as_text(sim: &Simulation, summary: &Summary) -> String {
    let (info, end) = (sim.gpu().info(), &summary.measurement);
    let speed = ball_ticks_per_second(sim, summary).map_or(String::new(), |rate| {
        let ticks_per_second = summary.ticks as f64 / summary.elapsed.as_secs_f64();
        format!(": {ticks_per_second:.1} ticks/s, {:.2} M ball-ticks/s", rate / 1e6)
    });
    format!(
        "{} balls on {} ({})\n{} ticks in {:.3} s{speed}\n{}, checksum {:016x}",
        HumanCount(end.count.into()),
        info.name,
        info.backend,
        HumanCount(summary.ticks),
        summary.elapsed.as_secs_f64(),
        if end.invalid == 0 { "valid" } else { "INVALID" },
        end.checksum,
    )
}
