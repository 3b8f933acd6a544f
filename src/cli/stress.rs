//! `ballstorm stress`

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use glam::UVec2;
use indicatif::MultiProgress;

use super::options::{GpuOptions, Overrides, ReportOptions, parse_percent, parse_size};
use super::progress::Progress;
use super::watch::observed;
use super::{catch_interrupts, print};
use crate::bench::Ending;
use crate::bench::report::Adapter;
use crate::bench::{Load, Search, Soak, one_per_gpu, soak_together, terminal_text};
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
    /// Instead, hold a full load for this long and check it, such as 90s, 10m or 8h; with --adapter all, on every GPU
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    soak: Option<Duration>,
    /// The share of free memory that a soak fills [default: 80% of a card's, or 2% of the host's without one]
    #[arg(long, value_name = "N%", value_parser = parse_share, requires = "soak", conflicts_with = "balls")]
    memory: Option<f64>,
    /// End a GPU's soak at its first error
    #[arg(long, requires = "soak")]
    stop_on_error: bool,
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
    let Arguments { scene, fps, size, soak, memory, stop_on_error, watch, overrides, report: output, gpu } = arguments;
    let files = output.files()?;
    if soak.is_none() && overrides.balls()?.is_some() {
        return Err(Error::at("--balls", "the search chooses the count; leave it out, or add --soak"));
    }
    let (is_default, balls, grow) = (scene.is_none(), overrides.balls()?, overrides.grow);
    let mut request = overrides.request(scene.unwrap_or(BUILT_IN[0].name.into()))?;
    request.balls = None;
    let is_flight = soak.is_some() && is_default;
    let load = || if is_flight { Soak::flight(&request.settings).map(Start::from) } else { request.start() };
    let (name, grow) =
        if is_flight { ("flight".into(), grow.unwrap_or(Grow::None)) } else { (request.name(), request.grow) };
    let start = load()?;
    match &start {
        Start::Scene(scene) if scene.count() == 0 && scene.swarms.is_empty() => {
            return Err(Error::at(name, "it has no ball to copy; add a [[ball]] or a [[swarm]]"));
        }
        Start::Snapshot(_) if soak.is_none() || balls.is_some() || memory.is_some() => {
            return Err(Error::at(name, "a snapshot has a fixed count, so it can only be soaked as it is"));
        }
        _ => {}
    }

    let (choice, instance) = (gpu.choice(), gpu::headless_instance());
    let chosen = if soak.is_some() { one_per_gpu(choice.all(&instance)?) } else { vec![choice.find(&instance, None)?] };
    if watch && chosen.len() > 1 {
        return Err(Error::at(
            "--watch",
            "drawing one GPU would disturb the others; choose one adapter, or leave it out",
        ));
    }
    let open = |(index, adapter): &(usize, wgpu::Adapter)| {
        let gpu = Gpu::on_adapter(adapter, choice.portable)?;
        Ok((Adapter::describe(*index, adapter, Some(&gpu), choice.portable), gpu))
    };
    let (adapters, gpus): (Vec<Adapter>, Vec<Gpu>) = chosen.iter().map(open).collect::<Result<_>>()?;
    let (adapter, gpu, label) = (adapters[0].clone(), &gpus[0], output.label);
    let soak_on = |gpu: &Gpu, mut start: Start| {
        let mut memory_share = None;
        match (&mut start, balls) {
            (Start::Scene(scene), Some(count)) => scene.set_count(count, grow),
            (Start::Scene(scene), None) => memory_share = Some(Soak::fill(scene, gpu, &gpus, memory, grow)),
            (Start::Snapshot(_), _) => {}
        }
        let (name, label) = (name.clone(), label.clone());
        Soak { name, start, duration: soak.unwrap_or_default(), stop_on_error, label, memory_share }
    };

    let title = format!("ballstorm stress: {name} on {}", adapter.id.name);

    catch_interrupts();
    let (report, exit) = match (soak, start) {
        (None, Start::Scene(scene)) => {
            let (fps, size) = (fps.unwrap_or(DEFAULT_FPS), size.unwrap_or(DEFAULT_SIZE));
            Renderer::check_size(gpu, size)?;
            let search = Search { name, scene: *scene, grow, fps, size, label };
            let (report, exit) = observed(watch, title, |observer| search.run(gpu, adapter, observer))?;
            let written = files.write_or_log(&report);
            (report, exit.max(written))
        }
        (_, start) if gpus.len() == 1 => {
            let soak = soak_on(gpu, start);
            observed(watch, title, |observer| soak.run(gpu, adapter, &files, observer))?
        }
        _ => {
            let bars = MultiProgress::new();
            let loads = adapters.into_iter().zip(&gpus).map(|(adapter, gpu)| {
                let observer = Box::new(Progress::among(&bars, &format!("#{}", adapter.id.index)));
                Ok(Load { soak: soak_on(gpu, load()?), gpu: gpu.clone(), adapter, observer })
            });
            soak_together(loads.collect::<Result<_>>()?, label.clone(), &files)
        }
    };
    print(terminal_text(&report)).map(|_| exit)
}
