//! The `--out` files: animations are recorded as ticks run, and the rest are written on quitting.

use std::num::NonZeroU64;

use crate::files::extension;
use crate::runner::{Outputs, Recording};
use crate::sim::Simulation;
use crate::{Error, Result};

pub struct OutputFiles {
    outputs: Outputs,
    recording: Option<Recording>,
}

impl OutputFiles {
    pub fn new(outputs: Outputs) -> Self {
        Self { outputs, recording: None }
    }

    /// Begins the animations, with the current state as their first frame.
    pub fn start_recording(&mut self, sim: &mut Simulation) -> Result<()> {
        self.outputs.record(sim, NonZeroU64::MIN).map(|recording| self.recording = Some(recording))
    }

    /// Adds a frame to the animations if one is due. One that fails is given up.
    pub fn record_tick(&mut self, sim: &mut Simulation) -> Result<()> {
        self.recording.as_mut().map_or(Ok(()), |recording| recording.follow(sim))
    }

    /// Whether quitting writes a file that has all that the user built.
    pub fn keeps_the_scene(&self) -> bool {
        self.outputs.destinations().any(|file| ["toml", "snap"].contains(&extension(file.path()).as_str()))
    }

    /// Finishes the animations and writes the final state, which is written even if an animation fails.
    pub fn finish(self, sim: &mut Simulation) -> Result<()> {
        let recorded = self.recording.map_or(Ok(()), Recording::finish);
        Error::first_of([self.outputs.write(sim), recorded])
    }
}
