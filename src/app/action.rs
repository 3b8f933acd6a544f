//! What a key or the panel asks for.

use std::path::PathBuf;

use crate::app::tools::{Tool, ToolSettings};
use crate::render::ColorMode;
use crate::scene::World;
use crate::sim::Change;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Opens a built-in scene by name, or a file.
    Open(PathBuf),
    /// Rebuilds the scene with this many balls.
    Count(u64),
    /// Applies the settings of this world that can change while it runs.
    World(World),
    ChangeAll(Change),
    ChangeOne {
        id: u32,
        change: Change,
    },
    TogglePause,
    Step,
    Restart,
    /// Sets the simulated seconds per real second.
    TimeScale(f64),
    ColorMode(ColorMode),
    Tool(Tool),
    ToolSettings(ToolSettings),
    Undo,
    Redo,
    Select(Option<u32>),
    ToggleFollow,
    /// Fits the whole world in the window.
    Fit,
    TogglePanel,
    ToggleHelp,
    ToggleFullScreen,
    Screenshot,
    /// Starts or ends a video.
    ToggleVideo,
    /// Saves a snapshot.
    Save,
    /// Dismisses the current message.
    Dismiss,
    Quit,
}
