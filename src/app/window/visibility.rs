//! Whether the window can be seen.
//!
//! winit reports when the window is covered. Under X11 it reports nothing when the window is minimized or unmapped, so
//! those states are polled.

use std::time::Duration;

use web_time::Instant;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;
use x11rb::protocol::xproto::{ConnectionExt, MapState};
use x11rb::rust_connection::RustConnection;

const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// A connection for asking the X server whether the window is mapped, which winit does not say.
struct X11Window {
    connection: RustConnection,
    id: u32,
}

pub struct Visibility {
    is_covered: bool,
    is_minimized_or_unmapped: bool,
    next_poll: Instant,
    x11: Option<X11Window>,
}

impl Visibility {
    pub fn new(window: &Window) -> Self {
        let x11 = match window.window_handle().map(|handle| handle.as_raw()) {
            Ok(RawWindowHandle::Xlib(own)) => {
                x11rb::connect(None).ok().map(|(connection, _)| X11Window { connection, id: own.window as _ })
            }
            _ => None,
        };
        Self { is_covered: false, is_minimized_or_unmapped: false, next_poll: Instant::now(), x11 }
    }

    /// Records winit's occlusion event, and returns whether the window is hidden.
    pub fn set_covered(&mut self, is_covered: bool) -> bool {
        self.is_covered = is_covered;
        self.is_hidden()
    }

    /// Polls the window if a poll is due. Returns whether the window is hidden, or `None` if that has not changed.
    pub fn poll(&mut self, window: &Window) -> Option<bool> {
        let was_hidden = self.is_hidden();
        if Instant::now() >= self.next_poll {
            self.is_minimized_or_unmapped = window.is_minimized() == Some(true) || self.is_mapped() == Some(false);
            self.next_poll = Instant::now() + POLL_INTERVAL;
        }
        Some(self.is_hidden()).filter(|&is_hidden| is_hidden != was_hidden)
    }

    pub fn next_poll(&self) -> Instant {
        self.next_poll
    }

    fn is_mapped(&self) -> Option<bool> {
        let X11Window { connection, id } = self.x11.as_ref()?;
        Some(connection.get_window_attributes(*id).ok()?.reply().ok()?.map_state == MapState::VIEWABLE)
    }

    fn is_hidden(&self) -> bool {
        self.is_covered || self.is_minimized_or_unmapped
    }
}
