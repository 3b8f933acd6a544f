//! Whether the window can be seen. winit tells when it is covered, but X11 sends no such event when it is put away.

use std::time::{Duration, Instant};

use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;
use x11rb::protocol::xproto::{ConnectionExt, MapState};
use x11rb::rust_connection::RustConnection;

const LOOK_INTERVAL: Duration = Duration::from_millis(100);

pub struct Hiding {
    is_covered: bool,
    is_put_away: bool,
    next_look: Instant,
    /// Under X11, with the window's id. winit does not say whether it is mapped.
    server: Option<(RustConnection, u32)>,
}

impl Hiding {
    pub fn new(window: &Window) -> Self {
        let server = match window.window_handle().map(|handle| handle.as_raw()) {
            Ok(RawWindowHandle::Xlib(own)) => x11rb::connect(None).ok().map(|(server, _)| (server, own.window as _)),
            _ => None,
        };
        Self { is_covered: false, is_put_away: false, next_look: Instant::now(), server }
    }

    /// Takes what winit said, and returns whether the window is hidden.
    pub fn set_covered(&mut self, is_covered: bool) -> bool {
        self.is_covered = is_covered;
        self.is_hidden()
    }

    /// Looks, if it is time to. Returns whether the window is hidden, if that has changed.
    pub fn look(&mut self, window: &Window) -> Option<bool> {
        let was_hidden = self.is_hidden();
        if Instant::now() >= self.next_look {
            self.is_put_away = window.is_minimized() == Some(true) || self.is_mapped() == Some(false);
            self.next_look = Instant::now() + LOOK_INTERVAL;
        }
        Some(self.is_hidden()).filter(|&is_hidden| is_hidden != was_hidden)
    }

    pub fn next_look(&self) -> Instant {
        self.next_look
    }

    fn is_mapped(&self) -> Option<bool> {
        let (server, id) = self.server.as_ref()?;
        Some(server.get_window_attributes(*id).ok()?.reply().ok()?.map_state == MapState::VIEWABLE)
    }

    fn is_hidden(&self) -> bool {
        self.is_covered || self.is_put_away
    }
}
