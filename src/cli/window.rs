//! `ballstorm [SCENE]`

use std::path::PathBuf;

use clap::Args;
use glam::UVec2;

use super::options::{GpuOptions, SceneOptions, ViewOptions, parse_size};
use super::{catch_interrupts, interrupted, verdict};
use crate::Result;
use crate::app::{self, Launch};
use crate::bench::Ending;
use crate::runner::Outputs;

#[derive(Debug, Args)]
#[group(id = "window")]
pub struct Arguments {
    #[command(flatten)]
    scene: SceneOptions,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// Draw nothing over the world, and keep the status out of the title
    #[arg(long)]
    no_panel: bool,
    /// On quitting, write the balls as .csv, .snap, .toml or .png, or the run as .gif, .mp4 or .webm; may be repeated
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
    /// The size of the window, and of a picture [default: the world's, within the screen]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<UVec2>,
    #[command(flatten)]
    view: ViewOptions,
    #[command(flatten)]
    gpu: GpuOptions,
}

pub fn execute(arguments: Arguments) -> Result<Ending> {
    let framing = arguments.view.framing(arguments.size);
    let outputs = Outputs::framed(&arguments.out, framing)?;
    let (request, has_auto_count) = arguments.scene.window_request()?;
    let launch = Launch {
        start: request.start()?,
        request,
        has_auto_count,
        outputs,
        choice: arguments.gpu.choice(),
        framing,
        paused: arguments.paused,
        has_overlay: !arguments.no_panel,
        should_stop: interrupted,
    };
    framing.check(launch.start.world())?;
    catch_interrupts();
    verdict(&app::run(launch)?)
}
