//! Throttles presenting to the frame callbacks of a Wayland compositor or a browser. On other platforms this does nothing.
//!
//! The compositor sends no callbacks to a hidden window, and gives no other sign that it is hidden. Presenting without
//! a callback would block until the window is shown again.

use std::time::Duration;

use web_time::Instant;
use winit::event::WindowEvent;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::Window;

use crate::Result;

/// A visible window never waits this long for a frame callback.
const STALLED_AFTER: Duration = Duration::from_secs(2);

#[derive(Debug, Default)]
pub struct FrameThrottle {
    /// When the last frame was presented, or `None` once the compositor has asked for the next.
    presented: Option<Instant>,
}

impl FrameThrottle {
    /// Runs `present`, which shows a frame in `window`.
    pub fn present(&mut self, window: &Window, present: impl FnOnce() -> Result<()>) -> Result<()> {
        if !window
            .display_handle()
            .is_ok_and(|display| matches!(display.as_raw(), RawDisplayHandle::Wayland(_) | RawDisplayHandle::Web(_)))
        {
            return present();
        }
        // After this notice, winit holds a redraw back until the compositor wants one.
        window.pre_present_notify();
        self.presented = Some(Instant::now());
        window.request_redraw();
        present().inspect_err(|_| self.presented = None)
    }

    /// Returns whether the event, which arrived at `time`, is only the frame callback for the last frame.
    pub fn handle_event(&mut self, time: Instant, event: &WindowEvent) -> bool {
        match event {
            WindowEvent::RedrawRequested => self.presented.take_if(|presented| *presented <= time).is_some(),
            // A present that failed silently gets no callback, so these events also end the wait.
            WindowEvent::Resized(_) | WindowEvent::Focused(true) => {
                self.presented = None;
                false
            }
            _ => false,
        }
    }

    pub fn wants_frame(&self) -> bool {
        self.presented.is_none()
    }

    /// Whether the callback is so late that the window must be hidden. A browser says when it is, and is late only
    /// because frames are slow.
    pub fn is_stalled(&self) -> bool {
        !cfg!(browser) && self.presented.is_some_and(|presented| presented.elapsed() > STALLED_AFTER)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_redraw_from_after_the_last_frame_asks_for_the_next() {
        let (before, presented) = (Instant::now() - 3 * STALLED_AFTER, Instant::now() - 2 * STALLED_AFTER);
        let mut throttle = FrameThrottle { presented: Some(presented) };
        assert!(!throttle.handle_event(before, &WindowEvent::RedrawRequested));
        assert!(!throttle.handle_event(presented, &WindowEvent::CloseRequested));
        assert!(throttle.is_stalled() && !throttle.wants_frame());
        assert!(throttle.handle_event(presented, &WindowEvent::RedrawRequested));
        assert!(!throttle.is_stalled() && throttle.wants_frame());
        assert!(
            !throttle.handle_event(presented, &WindowEvent::RedrawRequested),
            "one that nothing asked for must be drawn"
        );
    }
}
