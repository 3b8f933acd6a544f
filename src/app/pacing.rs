//! Presenting only when a Wayland compositor wants a frame.
//!
//! It wants none of a hidden window, and says no more than that. A present would then block until the window is shown.

use std::time::{Duration, Instant};

use winit::event::WindowEvent;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::Window;

use crate::Result;

/// No frame of a window that shows takes this long.
const HIDDEN_AFTER: Duration = Duration::from_secs(2);

#[derive(Debug, Default)]
pub struct Pacing {
    /// When the last frame was presented, until the next is wanted.
    presented: Option<Instant>,
}

impl Pacing {
    /// Runs `present`, which shows a frame in `window`.
    pub fn present(&mut self, window: &Window, present: impl FnOnce() -> Result<()>) -> Result<()> {
        if !window.display_handle().is_ok_and(|display| matches!(display.as_raw(), RawDisplayHandle::Wayland(_))) {
            return present();
        }
        // After this notice, winit holds a redraw back until the compositor wants one.
        window.pre_present_notify();
        self.presented = Some(Instant::now());
        window.request_redraw();
        present().inspect_err(|_| self.presented = None)
    }

    /// Returns whether the event, which came at `time`, says only that the next frame is wanted.
    pub fn hear(&mut self, time: Instant, event: &WindowEvent) -> bool {
        match event {
            WindowEvent::RedrawRequested => self.presented.take_if(|presented| *presented <= time).is_some(),
            // A present that failed without a word gets no answer.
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

    pub fn is_hidden(&self) -> bool {
        self.presented.is_some_and(|presented| presented.elapsed() > HIDDEN_AFTER)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_redraw_from_after_the_last_frame_asks_for_the_next() {
        let (before, presented) = (Instant::now() - 3 * HIDDEN_AFTER, Instant::now() - 2 * HIDDEN_AFTER);
        let mut pacing = Pacing { presented: Some(presented) };
        assert!(!pacing.hear(before, &WindowEvent::RedrawRequested));
        assert!(!pacing.hear(presented, &WindowEvent::CloseRequested));
        assert!(pacing.is_hidden() && !pacing.wants_frame());
        assert!(pacing.hear(presented, &WindowEvent::RedrawRequested));
        assert!(!pacing.is_hidden() && pacing.wants_frame());
        assert!(!pacing.hear(presented, &WindowEvent::RedrawRequested), "one that nothing asked for must be drawn");
    }
}
