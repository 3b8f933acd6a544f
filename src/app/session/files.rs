//! Screenshots, snapshots and videos, and the news from all files between frames.

use super::Session;
use super::scene_files::Departure;
use crate::app::messages::Message;
use crate::{Error, Result};

impl Session {
    /// Acts on files that have been written, changed or chosen. Only a device error is returned.
    pub(super) fn poll_files(&mut self) -> Result<()> {
        self.report_saves(false)?;
        if self.saver.blocks_simulation() {
            return Ok(());
        }
        if self.scene.poll_file_change() {
            let outcome = self.leave(Departure::Reload);
            self.report(outcome)?;
        }
        let outcome = self.poll_dialog();
        self.report(outcome)
    }

    /// Reports the screenshots and snapshots that have been written, after waiting for all of them if `wait` is set.
    pub(super) fn report_saves(&mut self, wait: bool) -> Result<()> {
        self.saver.take_finished(wait).into_iter().try_for_each(|outcome| {
            let saved = outcome.map(|path| self.post(Message::notice(format!("Saved {}", path.display()))));
            self.report(saved)
        })
    }

    /// Waits for a snapshot that is read from the live buffers, since those are about to change.
    pub(super) fn wait_for_snapshots(&mut self) -> Result<()> {
        if self.saver.blocks_simulation() { self.report_saves(true) } else { Ok(()) }
    }

    pub(super) fn save_screenshot(&mut self) -> Result<()> {
        self.saver.screenshot(&self.scene.sim, self.view.camera, self.display.style(&self.view))
    }

    pub(super) fn save_snapshot(&mut self) -> Result<()> {
        self.wait_for_snapshots()?;
        self.scene.finish_edits()?;
        self.saver.snapshot(&mut self.scene.sim)
    }

    pub(super) fn toggle_video(&mut self) -> Result<()> {
        if self.filming.is_on() {
            self.filming.end(&mut self.saver);
        } else {
            self.filming.start(&self.scene.sim, self.view.camera, self.display.style(&self.view))?;
            self.post(Message::notice("Recording a video; F9 ends it."));
        }
        Ok(())
    }

    /// Adds the last tick to the videos that are being made.
    pub(super) fn record_tick(&mut self) -> Result<()> {
        let filmed = self.filming.add_frame(&self.scene.sim, self.view.camera, self.display.style(&self.view));
        Error::first_of([filmed, self.output_files.record_tick(&mut self.scene.sim)])
    }
}
