//! The options that the window opens with.

use crate::gpu::Choice;
use crate::runner::{Framing, Outputs, SceneRequest, Start};

/// The scene that opens if none is named.
pub const FIRST_SCENE: &str = "cascade";

/// What to show, and how.
#[derive(Debug)]
pub struct Launch {
    /// The scene's name or path, with its overrides.
    pub request: SceneRequest,
    /// The initial state that was loaded from `request`.
    pub start: Start,
    /// Whether to replace the count with as many balls as the GPU moves smoothly.
    pub has_auto_count: bool,
    /// Which GPU to use.
    pub choice: Choice,
    /// What the window shows at first, and its size in physical pixels. The default size is the world's, fitted to the
    /// monitor.
    pub framing: Framing,
    /// Whether to start paused.
    pub paused: bool,
    /// Whether to draw the GUI over the world and to show the status in the title.
    pub has_overlay: bool,
    /// The files to write on quitting.
    pub outputs: Outputs,
    /// Polled a few times a second. The window closes when this returns true.
    pub should_stop: fn() -> bool,
}
