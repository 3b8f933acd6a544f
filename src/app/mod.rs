//! The window.
//!
//! The main thread only receives events and stamps them with the time. Another thread simulates and draws, so slow
//! frames neither freeze the window nor distort the speed of a throw.

mod clock;
mod grab;
mod input;
mod screen;
mod session;
mod window;

use glam::UVec2;

pub use window::run;

use crate::gpu::Choice;
use crate::scene::Scene;

/// What to show, and how.
#[derive(Debug)]
pub struct Launch {
    pub scene: Scene,
    /// For the title.
    pub name: String,
    pub choice: Choice,
    /// In pixels of the display.
    pub size: Option<UVec2>,
    pub paused: bool,
    pub shows_status: bool,
    /// Asked a few times a second; true closes the window.
    pub should_stop: fn() -> bool,
}

/// From the drawing thread to the main thread, which alone may change the window on every platform.
#[derive(Debug)]
enum Request {
    Title(String),
    Cursor(winit::window::CursorIcon),
    ToggleFullScreen,
    Close,
}
