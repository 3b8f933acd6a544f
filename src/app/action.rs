//! What a key or the panel asks for.

use std::path::PathBuf;

use crate::app::loaded_scene::Balls;
use crate::app::part::Part;
use crate::app::presets::Preset;
use crate::app::tools::{Tool, ToolSettings};
use crate::render::ColorMode;
use crate::scene::World;
use crate::sim::Change;

/// How a file dialog ended.
#[derive(Debug)]
pub enum Choice {
    File(PathBuf),
    Cancelled,
    /// The system has no dialog to show.
    Unavailable,
}

/// What to do with unsaved work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Save,
    Discard,
    Cancel,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Opens a built-in scene by name, or a file.
    Open(PathBuf),
    /// Asks for a file to open.
    Browse,
    /// Asks for a file, and saves the scene there with these balls, or else with those that suit it.
    SaveScene(Option<Balls>),
    Answer(Answer),
    /// Puts the scene into the page's address, and that on the clipboard.
    #[cfg(browser)]
    CopyLink,
    #[cfg(browser)]
    Benchmark,
    /// Rebuilds the scene with this many balls.
    Count(u64),
    /// Rebuilds the scene with as many balls as the GPU moves smoothly.
    AutoCount,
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
    /// Adds a part where it is in sight, and selects it.
    AddPart(Preset),
    /// Replaces the selected part. The change is undone with those that follow, up to an [`Action::EndStep`].
    ChangePart(Box<Part>),
    EndStep,
    DuplicatePart,
    DeletePart,
    Undo,
    Redo,
    Select(Option<u32>),
    ToggleFollow,
    /// Fits the whole world in the window.
    Fit,
    TogglePanel,
    /// Switches between the compact and the whole panel, in a small window.
    ToggleCompact,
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
