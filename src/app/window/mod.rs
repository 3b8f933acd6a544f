//! The window: it forwards its events to the session, and runs the session's [`WindowCommand`]s.

#[cfg(browser)]
mod browser;
#[cfg(not(browser))]
mod desktop;
#[cfg(not(browser))]
mod visibility;

use std::sync::Arc;
use std::sync::mpsc::Receiver;

use glam::UVec2;
use winit::event_loop::EventLoopProxy;
use winit::window::{Fullscreen, Window};

#[cfg(browser)]
pub use self::browser::{open_file, show};
#[cfg(not(browser))]
pub use self::desktop::show;
use crate::app::command::WindowCommand;
use crate::app::input::TimedEvent;
use crate::app::screen::Screen;
use crate::gpu::Choice;

/// What a window opens with.
pub struct Request<'a> {
    /// Which GPU draws in it.
    pub choice: &'a Choice,
    /// Its size in physical pixels, if the user chose one.
    pub size: Option<UVec2>,
    /// Otherwise, gives its size in logical pixels from the largest that suits the monitor.
    pub default_size: &'a dyn Fn(UVec2) -> UVec2,
    /// What to do instead if there is no display.
    pub remedy: &'static str,
}

/// What the render thread gets of an open window.
pub struct Opened {
    pub window: Arc<Window>,
    /// The size at the start, in physical pixels.
    pub size: UVec2,
    pub screen: Screen,
    pub commands: EventLoopProxy<WindowCommand>,
    pub events: Receiver<TimedEvent>,
}

fn toggle_full_screen(window: &Window) {
    window.set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
}
