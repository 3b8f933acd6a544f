//! The options that the window opens with.

use glam::UVec2;

use crate::gpu::Choice;
use crate::runner::{Outputs, SceneRequest, Start};

/// What to show, and how.
#[derive(Debug)]
pub struct Launch {
    /// The scene's name or path, with its overrides.
    pub request: SceneRequest,
    /// The initial state that was loaded from `request`.
    pub start: Start,
    /// Which GPU to use.
    pub choice: Choice,
    /// The window's size in physical pixels. The default is the world's size, fitted to the monitor.
    pub size: Option<UVec2>,
    /// Whether to start paused.
    pub paused: bool,
    /// Whether to draw the GUI over the world and to show the status in the title.
    pub has_overlay: bool,
    /// The files to write on quitting.
    pub outputs: Outputs,
    /// Polled a few times a second. The window closes when this returns true.
    pub should_stop: fn() -> bool,
}
