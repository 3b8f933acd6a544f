//! Options that several commands share.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use glam::UVec2;
use wgpu::Backend;

use crate::Error;
use crate::app::{FEWEST_SMOOTH, FIRST_SCENE};
use crate::bench::ReportFiles;
use crate::files::extension;
use crate::gpu::Choice;
use crate::render::{ColorMode, LONGEST_SIDE};
use crate::runner::{Framing, SceneRequest, parse_view};
use crate::scene::{BUILT_IN, Grow, Named, Region, Setting, parse_count};

#[derive(Debug, Args)]
pub struct SceneOptions {
    /// A built-in scene, a .toml scene, a .csv of balls or a .snap snapshot [default: in the window, cascade with
    /// --balls auto; otherwise swarm]
    scene: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
}

impl SceneOptions {
    pub fn request(self) -> crate::Result<SceneRequest> {
        self.overrides.counted_request(self.scene.unwrap_or(BUILT_IN[0].name.into()))
    }

    /// The request for the window, and whether that is to choose the count.
    pub fn window_request(mut self) -> crate::Result<(SceneRequest, bool)> {
        let is_automatic = self.overrides.balls.map_or(self.scene.is_none(), |balls| balls == Count::Auto);
        if is_automatic {
            self.overrides.balls = Some(Count::Exactly(FEWEST_SMOOTH));
        }
        Ok((self.overrides.counted_request(self.scene.unwrap_or(FIRST_SCENE.into()))?, is_automatic))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Count {
    Auto,
    Exactly(u64),
}

fn parse_balls(text: &str) -> crate::Result<Count> {
    if text.trim().eq_ignore_ascii_case("auto") { Ok(Count::Auto) } else { parse_count(text).map(Count::Exactly) }
}

#[derive(Debug, Args)]
pub struct Overrides {
    /// How many balls, such as 5000, 250k or 2.5M. In the window, auto is as many as the GPU moves smoothly
    #[arg(long, value_name = "N", value_parser = parse_balls, allow_negative_numbers = true)]
    balls: Option<Count>,
    /// How the world follows --balls: in proportion (the default), only across, or not at all
    #[arg(long, value_parser = named::<Grow>())]
    pub grow: Option<Grow>,
    /// Override the scene's seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Override whether balls hit each other
    #[arg(long, value_parser = named::<bool>())]
    collisions: Option<bool>,
    /// Override a key: 'gravity=[0,900]', ceiling=open, swarm.retention=0.5, obstacle.0.patrol.speed=200
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<Setting>,
}

impl Overrides {
    pub fn any(&self) -> bool {
        let Self { balls, grow, seed, collisions, settings } = self;
        balls.is_some() || grow.is_some() || seed.is_some() || collisions.is_some() || !settings.is_empty()
    }

    /// The count that was given. Only the window can choose one.
    pub fn balls(&self) -> crate::Result<Option<u64>> {
        match self.balls {
            Some(Count::Auto) => Err(Error::at("--balls", "`auto` is only for the window; give a count, such as 100k")),
            Some(Count::Exactly(count)) => Ok(Some(count)),
            None => Ok(None),
        }
    }

    /// Like [`Self::request`], for commands in which only `--balls` sets the count. It refuses `--grow` without
    /// `--balls`.
    pub fn counted_request(self, source: PathBuf) -> crate::Result<SceneRequest> {
        SceneRequest::check_grow(self.grow, self.balls.is_some())?;
        if self.balls.is_some() && extension(&source) == "snap" {
            return Err(Error::at("--balls", "a snapshot's balls are already made; leave it out"));
        }
        self.request(source)
    }

    pub fn request(self, source: PathBuf) -> crate::Result<SceneRequest> {
        let balls = self.balls()?;
        let own = [
            ("seed", self.seed.map(|seed| seed.to_string())),
            ("collisions", self.collisions.map(|on| on.to_string())),
        ];
        let own = own
            .into_iter()
            .filter_map(|(key, value)| Some(Setting { path: key.into(), value: value?, origin: format!("--{key}") }));
        let given = self.settings.into_iter().map(|it| Setting { origin: format!("--set {}", it.origin), ..it });
        let settings = given.chain(own).collect();
        Ok(SceneRequest { source, settings, balls, grow: self.grow.unwrap_or_default() })
    }
}

#[derive(Debug, Args)]
pub struct ViewOptions {
    /// The part of the world to show, in px from its top left [default: all of it]
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_view, allow_hyphen_values = true)]
    pub view: Option<Region>,
    /// What the balls' colours show [default: own]
    #[arg(long, value_parser = named::<ColorMode>())]
    pub color_by: Option<ColorMode>,
}

impl ViewOptions {
    pub fn framing(&self, size: Option<UVec2>) -> Framing {
        Framing { size, view: self.view, color_mode: self.color_by.unwrap_or_default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Limits {
    /// WebGPU's default limits and no optional features, as the smallest devices have
    Portable,
}

#[derive(Debug, Args)]
pub struct ApiOptions {
    /// Use only this API
    #[arg(long, value_parser = named::<Backend>())]
    pub backend: Option<Backend>,
    /// Ask the adapter for less than it has
    #[arg(long)]
    limits: Option<Limits>,
}

impl ApiOptions {
    pub fn portable(&self) -> bool {
        self.limits == Some(Limits::Portable)
    }
}

#[derive(Debug, Args)]
pub struct GpuOptions {
    /// An index or part of a name from `ballstorm adapters`, or for `bench`, all [default: the fastest kind present]
    #[arg(long, value_name = "X")]
    adapter: Option<String>,
    #[command(flatten)]
    api: ApiOptions,
}

impl GpuOptions {
    pub fn choice(self) -> Choice {
        Choice { portable: self.api.portable(), backend: self.api.backend, adapter: self.adapter }
    }
}

#[derive(Debug, Args)]
pub struct ReportOptions {
    /// What reports and comparisons call this machine
    #[arg(long, value_name = "NAME")]
    pub label: Option<String>,
    /// Write the report as .json, .csv, .md or .html; may be repeated
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
}

impl ReportOptions {
    pub fn files(&self) -> crate::Result<ReportFiles> {
        ReportFiles::check(&self.out)
    }
}

impl Named for bool {
    const NAMES: &'static [(&'static str, Self)] = &[("on", true), ("off", false)];
}

impl Named for Backend {
    const NAMES: &'static [(&'static str, Self)] =
        &[("vulkan", Self::Vulkan), ("metal", Self::Metal), ("dx12", Self::Dx12), ("gl", Self::Gl)];
}

fn named<T: Named + Send + Sync>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::NAMES.iter().map(|(name, _)| *name)).try_map(|word| T::from_name(&word))
}

pub fn parse_positive<T: TryFrom<u64>>(text: &str) -> Result<T, String> {
    match parse_count(text).map_err(|error| error.to_string())? {
        0 => Err("use 1 or more".into()),
        count => count.try_into().map_err(|_| "it is too large".into()),
    }
}

/// Parses a percentage into a fraction. The `%` is required, because 0.5 could mean half or half a percent.
pub fn parse_percent(text: &str) -> Result<f64, String> {
    let percent = text.trim().strip_suffix('%').and_then(|number| number.trim().parse::<f64>().ok());
    let percent = percent.filter(|percent| (0.0..=100.0).contains(percent));
    percent.map(|percent| percent / 100.0).ok_or("write a share from 0% to 100%, with its % sign".into())
}

pub fn parse_size(text: &str) -> Result<UVec2, String> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or_else(|| format!("write WIDTHxHEIGHT, such as 1280x720, each from 1 to {LONGEST_SIDE}"))
}
