//! Changes to what the user has built that do not come from a stroke.

use super::Session;
use crate::Result;
use crate::app::history::History;
use crate::app::layout::Layout;

impl Session {
    /// Applies the strokes and the edits that are still waiting, so that the history has all that was built.
    pub(super) fn finish_building(&mut self) -> Result<()> {
        if self.saver.blocks_simulation() {
            self.report_saves(true)?;
        }
        let mut outcome = self.pointer.finish_strokes(&mut self.scene, &self.view);
        self.scene.end_step();
        // A refused edit leaves those behind it in the queue.
        while self.scene.has_edits() {
            self.report(outcome)?;
            outcome = self.scene.finish_edits();
        }
        self.report(outcome)
    }

    /// Undoes or redoes a step.
    pub(super) fn revisit(&mut self, travel: fn(&mut History<Layout>)) -> Result<()> {
        self.finish_building()?;
        self.scene.revisit(travel)
    }
}
