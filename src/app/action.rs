//! What a key or the panel asks for.

use std::path::PathBuf;

use super::tools::Tool;
use crate::scene::{Named, World};
use crate::sim::Change;

/// What the balls' colours show.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Paint {
    #[default]
    Own,
    Speed,
    Pressure,
}

impl Named for Paint {
    const NAMES: &'static [(&'static str, Self)] =
        &[("Own", Self::Own), ("Speed", Self::Speed), ("Pressure", Self::Pressure)];
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// A built-in name, or a file.
    Open(PathBuf),
    Count(u64),
    World(World),
    ChangeAll(Change),
    ChangeOne(u32, Change),
    TogglePause,
    Step,
    Restart,
    /// Simulated seconds in a real one.
    Pace(f64),
    Paint(Paint),
    Tool(Tool),
    /// Its radius, in logical pixels.
    Brush(f32),
    Select(Option<u32>),
    ToggleFollow,
    Fit,
    TogglePanel,
    ToggleHelp,
    ToggleFullScreen,
    Screenshot,
    Save,
    Dismiss,
    Quit,
}
