//! `ballstorm stress`

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use glam::UVec2;

use super::options::{GpuOptions, Overrides, ReportOptions, parse_percent, parse_size};
use super::progress::Progress;
use super::{catch_interrupts, print};
use crate::bench::Ending;
use crate::bench::report::Adapter;
use crate::bench::{Search, Soak, terminal_text};
use crate::gpu::{self, Gpu};
use crate::render::Renderer;
use crate::runner::Start;
use crate::scene::{BUILT_IN, Grow};
use crate::{Error, Result};

const DEFAULT_FPS: f64 = 60.0;
const DEFAULT_SIZE: UVec2 = UVec2::new(1920, 1080);
const LONGEST_SOAK: Duration = Duration::from_secs(366 * 24 * 3600);

#[derive(Debug, Args)]
pub struct Arguments {
    /// A built-in scene or a file [default: swarm, or for a soak the suite's flight]
    scene: Option<PathBuf>,
    /// The frame rate to hold [default: 60]
    #[arg(long, value_name = "N", value_parser = parse_rate, conflicts_with = "soak", allow_negative_numbers = true)]
    fps: Option<f64>,
    /// The size of the frames [default: 1920x1080]
    #[arg(long, value_name = "WxH", value_parser = parse_size, conflicts_with = "soak")]
    size: Option<UVec2>,
    /// Instead, hold a full load for this long and check it, such as 90s, 10m or 8h
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    soak: Option<Duration>,
    /// The share of free memory that a soak fills [default: 80% of a card's, or 2% of the host's without one]
    #[arg(long, value_name = "N%", value_parser = parse_share, requires = "soak", conflicts_with = "balls")]
    memory: Option<f64>,
    /// End a soak at its first error
    #[arg(long, requires = "soak")]
    stop_on_error: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    report: ReportOptions,
    #[command(flatten)]
    gpu: GpuOptions,
}

fn parse_rate(text: &str) -> Result<f64, String> {
    text.trim().parse().ok().filter(|rate| (1.0..=1e6).contains(rate)).ok_or("use a number from 1 to 1000000".into())
}

fn parse_duration(text: &str) -> Result<Duration, String> {
    // `humantime` reads a capital M as months, which nobody means here.
    let duration = humantime::parse_duration(&text.to_lowercase()).ok();
    duration
        .filter(|time| !time.is_zero() && *time <= LONGEST_SOAK)
        .ok_or("write a time such as 90s, 10m or 8h, up to a year".into())
}

fn parse_share(text: &str) -> Result<f64, String> {
    parse_percent(text).and_then(|share| if share > 0.0 { Ok(share) } else { Err("use more than 0%".into()) })
}

pub fn execute(arguments: Arguments) -> Result<Ending> {
    let Arguments { scene, fps, size, soak, memory, stop_on_error, overrides, report: output, gpu } = arguments;
    let files = output.files()?;
    if soak.is_none() && overrides.balls.is_some() {
        return Err(Error::at("--balls", "the search chooses the count; leave it out, or add --soak"));
    }
    let (is_default, balls, grow) = (scene.is_none(), overrides.balls, overrides.grow);
    let mut request = overrides.request(scene.unwrap_or(BUILT_IN[0].name.into()));
    request.balls = None;
    let (name, mut start, grow) = match soak {
        Some(_) if is_default => ("flight".into(), Soak::flight(&request.settings)?.into(), grow.unwrap_or(Grow::None)),
        _ => (request.name(), request.start()?, request.grow),
    };
    match &start {
        Start::Scene(scene) if scene.count() == 0 && scene.swarms.is_empty() => {
            return Err(Error::at(name, "it has no ball to copy; add a [[ball]] or a [[swarm]]"));
        }
        Start::Snapshot(_) if soak.is_none() || balls.is_some() || memory.is_some() => {
            return Err(Error::at(name, "a snapshot has a fixed count, so it can only be soaked as it is"));
        }
        _ => {}
    }

    let choice = gpu.choice();
    let (index, adapter) = choice.find(&gpu::headless_instance(), None)?;
    let gpu = Gpu::on_adapter(&adapter, choice.portable)?;
    let adapter = Adapter::describe(index, &adapter, Some(&gpu), choice.portable);
    let label = output.label;

    catch_interrupts();
    let (report, exit) = match (soak, &mut start) {
        (None, Start::Scene(scene)) => {
            let (fps, size) = (fps.unwrap_or(DEFAULT_FPS), size.unwrap_or(DEFAULT_SIZE));
            Renderer::check_size(&gpu, size)?;
            let search = Search { name, scene: std::mem::take(scene), grow, fps, size, label };
            let (report, exit) = search.run(&gpu, adapter, &mut Progress::new())?;
            let written = files.write_or_log(&report);
            (report, exit.max(written))
        }
        (_, given) => {
            let mut memory_share = None;
            match (given, balls) {
                (Start::Scene(scene), Some(count)) => scene.set_count(count, grow),
                (Start::Scene(scene), None) => memory_share = Some(Soak::fill(scene, &gpu, memory, grow)),
                (Start::Snapshot(_), _) => {}
            }
            let soak = Soak { name, start, duration: soak.unwrap_or_default(), stop_on_error, label, memory_share };
            soak.run(&gpu, adapter, &files, &mut Progress::new())?
        }
    };
    print(terminal_text(&report)).map(|_| exit)
}
