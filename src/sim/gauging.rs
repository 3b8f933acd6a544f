//! Switches the measuring of forces on and off, and takes its results.

use super::query::forces;
use super::{Forces, Simulation};
use crate::Result;
use crate::gpu::Pending;

impl Simulation {
    /// The mean forces on the walls and on named obstacles since the last call.
    ///
    /// The first call starts measuring them, and so covers no ticks. It waits for the GPU, and ticks are slower from then
    /// on, until [`Self::stop_measuring_forces`], [`Self::restart`] or [`Self::restore`]. An edit that changes the
    /// obstacles' names starts the mean afresh.
    pub fn forces(&mut self) -> Pending<Forces> {
        let started = self.set_gauging(true);
        let ticks = self.tick.saturating_sub(std::mem::replace(&mut self.forces_taken_at, self.tick));
        match (started, &self.store.impulses) {
            (Ok(()), Some(impulses)) => forces::take(&self.gpu, &self.store, impulses, ticks),
            (started, _) => Pending::known(started.map(|()| Forces::default())),
        }
    }

    /// Ends what [`Self::forces`] started, if it did.
    pub fn stop_measuring_forces(&mut self) -> Result<()> {
        self.set_gauging(false)
    }

    fn set_gauging(&mut self, is_wanted: bool) -> Result<()> {
        if self.store.impulses.is_some() == is_wanted {
            return Ok(());
        }
        self.forces_taken_at = self.tick;
        self.settle()?;
        self.store.set_gauging(&self.gpu, is_wanted)?;
        self.rebind()
    }

    /// Drops the impulses so far, if any are being added up.
    pub(super) fn forget_impulses(&mut self) {
        if let Some(impulses) = &self.store.impulses {
            self.gpu.submit(|encoder| encoder.clear_buffer(impulses, 0, None));
            self.forces_taken_at = self.tick;
        }
    }
}
