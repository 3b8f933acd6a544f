//! When ticks run: pause, slow motion, and the ticks that the current frame still has to submit.

use std::time::Duration;

use web_time::Instant;

use crate::app::clock::Clock;

/// Each tick waits for the one before it. A frame waits this long for its ticks, and is then drawn without the rest.
const MAX_FRAME_DELAY: Duration = Duration::from_millis(30);

#[derive(Debug)]
pub struct Playback {
    clock: Clock,
    /// Simulated seconds per real second.
    time_scale: f64,
    is_paused: bool,
    /// The ticks that are due in this frame and have not been submitted.
    pending_ticks: u32,
    /// When the pending ticks were taken from the clock.
    frame_start: Instant,
    /// Whether the tool has been applied for the next tick. It is applied once before each.
    is_tool_applied: bool,
    /// Whether the GPU was still working on an edit or a tick when it was last polled.
    is_gpu_busy: bool,
    /// Whether a tick has been submitted since the last frame was presented.
    has_unpresented_ticks: bool,
}

impl Playback {
    pub fn new(now: Instant, is_paused: bool) -> Self {
        Self {
            clock: Clock::starting(now, 1.0),
            time_scale: 1.0,
            is_paused,
            pending_ticks: 0,
            frame_start: now,
            is_tool_applied: false,
            is_gpu_busy: false,
            has_unpresented_ticks: false,
        }
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    pub fn time_scale(&self) -> f64 {
        self.time_scale
    }

    /// Restarts the clock at `time_scale`, with the next tick due now.
    pub fn restart_clock(&mut self, time_scale: f64) {
        (self.time_scale, self.clock) = (time_scale, Clock::starting(Instant::now(), time_scale));
    }

    /// Takes the next frame's ticks from the clock, once the last frame's have all been submitted.
    pub fn schedule_ticks(&mut self, now: Instant, is_throttled: bool) {
        if self.pending_ticks == 0 && !self.is_ahead_of_display(is_throttled) {
            (self.pending_ticks, self.frame_start) = (self.clock.take_ticks(now), now);
        }
    }

    pub fn cancel_ticks(&mut self) {
        self.pending_ticks = 0;
    }

    pub fn has_pending_ticks(&self) -> bool {
        self.pending_ticks > 0
    }

    /// When the next tick is due, or `None` if it must wait for a frame to be presented.
    pub fn next_tick(&self, is_throttled: bool) -> Option<Instant> {
        (!self.is_ahead_of_display(is_throttled)).then(|| self.clock.next_due())
    }

    /// Whether the next frame's ticks have run while the compositor is not ready for that frame.
    fn is_ahead_of_display(&self, is_throttled: bool) -> bool {
        self.has_unpresented_ticks && is_throttled
    }

    /// Whether the frame should wait for its remaining ticks.
    pub fn delays_frame(&self) -> bool {
        self.has_pending_ticks() && self.frame_start.elapsed() < MAX_FRAME_DELAY
    }

    pub fn is_gpu_busy(&self) -> bool {
        self.is_gpu_busy
    }

    pub fn set_gpu_busy(&mut self, is_gpu_busy: bool) {
        self.is_gpu_busy = is_gpu_busy;
    }

    pub fn is_tool_applied(&self) -> bool {
        self.is_tool_applied
    }

    pub fn mark_tool_applied(&mut self) {
        self.is_tool_applied = true;
    }

    pub fn mark_tick_submitted(&mut self) {
        self.pending_ticks = self.pending_ticks.saturating_sub(1);
        (self.is_tool_applied, self.has_unpresented_ticks) = (false, true);
    }

    pub fn mark_frame_presented(&mut self) {
        self.has_unpresented_ticks = false;
    }
}
