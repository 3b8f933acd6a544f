//! The render thread's loop, which waits for events, for the GPU and for files between the session's frames.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use web_time::Instant;

use super::Session;
use crate::Result;
use crate::app::input::TimedEvent;
use crate::app::messages::Message;
use crate::app::waiting;
use crate::sim::Measurement;

/// How long the loop waits for an event while work is in progress.
const BUSY_TIMEOUT: Duration = Duration::from_millis(1);
/// The longest that the loop waits for an event.
const IDLE_TIMEOUT: Duration = Duration::from_millis(100);

impl Session {
    /// Runs until the user quits or `should_stop` returns true. Then writes the outputs and measures the final state.
    pub fn run(mut self, events: &Receiver<TimedEvent>, should_stop: fn() -> bool) -> Result<Measurement> {
        // A driver may compile the solver during the first tick, and the first frame need not wait for that.
        self.make_room_for_panel();
        let outcome = self.draw();
        self.report(outcome)?;
        self.find_count_if_wanted()?;
        self.output_files.start_recording(&mut self.scene.sim)?;
        while !(self.is_quitting || should_stop()) {
            self.poll_files()?;
            let outcome = self.update();
            self.report(outcome)?;
            self.display.wait_for_old_frames(self.scene.sim.gpu())?;
            self.find_count_if_wanted()?;
            let first = match waiting::receive(events, self.event_timeout()) {
                Err(RecvTimeoutError::Disconnected) => break,
                received => received.ok(),
            };
            for TimedEvent { time, event } in first.into_iter().chain(events.try_iter()) {
                let outcome = if self.is_quitting { Ok(()) } else { self.handle_event(time, &event) };
                self.report(outcome)?;
            }
        }
        self.finish()
    }

    /// Tries counts until one suits the GPU. That stops the window for a second or two, so a frame first says why.
    fn find_count_if_wanted(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.wants_auto_count) {
            return Ok(());
        }
        self.post(Message::notice("Finding how many balls this GPU moves smoothly…"));
        let size = self.view.camera.size();
        // A new box of text is measured in one frame, and shown from the next.
        let outcome = (0..2).try_for_each(|_| {
            self.display.request_redraw();
            self.draw()
        });
        let outcome = outcome.and_then(|()| self.replace_scene(|scene| scene.set_smooth_count(size)));
        self.report(outcome)
    }

    /// How long to wait for an event before there is something else to do.
    fn event_timeout(&self) -> Duration {
        let has_work = self.playback.has_pending_ticks() || self.playback.is_gpu_busy() || self.scene.has_edits();
        let can_draw = self.display.can_draw(&self.view);
        if self.saver.blocks_simulation() {
            return IDLE_TIMEOUT;
        } else if has_work || self.pointer.is_busy() || (self.display.needs_redraw() && can_draw) {
            return BUSY_TIMEOUT;
        }
        let deadline = if self.is_running() {
            self.playback.next_tick(self.display.is_throttled())
        } else {
            self.display.next_gui_repaint().filter(|_| can_draw)
        };
        deadline.map_or(IDLE_TIMEOUT, |due| due.saturating_duration_since(Instant::now()).min(IDLE_TIMEOUT))
    }

    /// Completes any gesture that is still pending, so that it is part of the final state, and writes the outputs.
    fn finish(mut self) -> Result<Measurement> {
        self.filming.end(&mut self.saver);
        self.report_saves(true)?;
        self.scene.sim.gpu().wait()?;
        self.pointer.is_world_stopped = true;
        self.pointer.update_grab(&mut self.scene.sim, &mut self.view, true)?;
        self.finish_building()?;
        self.output_files.finish(&mut self.scene.sim)?;
        self.scene.sim.measure()
    }
}
