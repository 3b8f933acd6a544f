//! The `--out` files: animations are recorded as ticks run, and the rest are written on quitting.

use crate::runner::{Outputs, Recording};
use crate::sim::Simulation;
use crate::{Error, Result};

pub struct OutputFiles {
    outputs: Outputs,
    /// `None` if no animation was asked for, or if recording has failed.
    recording: Option<Recording>,
}

impl OutputFiles {
    pub fn start(outputs: Outputs, sim: &Simulation) -> Result<Self> {
        Ok(Self { recording: outputs.record(sim)?, outputs })
    }

    /// Adds a frame to the animations if one is due. A failure ends the recording.
    pub fn record_tick(&mut self, sim: &Simulation) -> Result<()> {
        let recorded = self.recording.iter_mut().try_for_each(|recording| recording.follow(sim));
        recorded.inspect_err(|_| self.recording = None)
    }

    /// Finishes the animations and writes the final state, which is written even if an animation fails.
    pub fn finish(self, sim: &mut Simulation) -> Result<()> {
        let recorded = self.recording.map_or(Ok(()), Recording::finish);
        Error::first_of([self.outputs.write(sim), recorded])
    }
}
