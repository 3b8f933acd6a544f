//! Screenshots and snapshots, written by other threads to names that no file has.

use std::path::PathBuf;
use std::thread::{self, JoinHandle};

use crate::files::Destination;
use crate::gpu::Timer;
use crate::render::{Camera, Offscreen, Style};
use crate::runner::write_state;
use crate::sim::Simulation;
use crate::{Error, Result};

/// Each holds memory on the GPU.
const MAX_AT_ONCE: usize = 4;

#[derive(Debug, Default)]
pub struct Saver {
    /// Each with whether it reads the simulation's own buffers.
    jobs: Vec<(JoinHandle<Result<PathBuf>>, bool)>,
}

impl Saver {
    fn admit(&self) -> Result<()> {
        let busy = || Error::Unavailable("earlier files are still being written; try again in a moment".into());
        (self.jobs.len() < MAX_AT_ONCE).then_some(()).ok_or_else(busy)
    }

    pub fn screenshot(&mut self, sim: &Simulation, camera: Camera, style: Style) -> Result<()> {
        self.admit()?;
        let mut draft = Destination::numbered("ballstorm.png").draft()?;
        let mut screen = Offscreen::new(sim, camera.size())?;
        (screen.camera, screen.renderer.style) = (camera, style);
        screen.draw(sim, &mut Timer::off())?;
        let write = move || {
            let picture = screen.read()?;
            draft.write(|out| picture.write_png(out))?;
            draft.commit_numbered()
        };
        self.jobs.push((thread::spawn(write), false));
        Ok(())
    }

    /// Where the GPU has no room for a copy, the simulation must stand still until it is written.
    pub fn snapshot(&mut self, sim: &mut Simulation) -> Result<()> {
        self.admit()?;
        let mut draft = Destination::numbered("ballstorm.snap").draft()?;
        let (state, holds) = match sim.checkpoint() {
            Err(Error::Unavailable(_)) => (sim.state()?, true),
            copy => (copy?, false),
        };
        self.jobs.push((
            thread::spawn(move || write_state(&state, &mut draft).and_then(|()| draft.commit_numbered())),
            holds,
        ));
        Ok(())
    }

    /// Whether no other thread is using the GPU.
    pub fn is_idle(&self) -> bool {
        self.jobs.is_empty()
    }

    pub fn holds_the_simulation(&self) -> bool {
        self.jobs.iter().any(|(_, holds)| *holds)
    }

    /// How each job that has ended did. With `waits`, that is all of them.
    pub fn outcomes(&mut self, waits: bool) -> Vec<Result<PathBuf>> {
        let ended = self.jobs.extract_if(.., |(job, _)| waits || job.is_finished());
        ended.map(|(job, _)| job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    }
}
