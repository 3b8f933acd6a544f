//! Screenshots, snapshots and videos, written in the background under numbered names that are not yet taken.

use std::path::PathBuf;

use crate::files::Destination;
use crate::platform::Task;
use crate::render::{Camera, Offscreen, Style};
use crate::runner::{Clip, write_state};
use crate::sim::Simulation;
use crate::{Error, Result};

/// The number of jobs is limited because each one holds GPU memory.
const MAX_JOBS: usize = 4;

/// A file that is being written.
#[derive(Debug)]
struct Job {
    task: Task<Result<PathBuf>>,
    /// Whether the job reads the simulation's own buffers, which must not change until it ends.
    blocks_simulation: bool,
}

#[derive(Debug, Default)]
pub struct Saver {
    jobs: Vec<Job>,
}

impl Saver {
    fn check_capacity(&self) -> Result<()> {
        let busy = || Error::Unavailable("earlier files are still being written; try again in a moment".into());
        (self.jobs.len() < MAX_JOBS).ok_or_else(busy)
    }

    pub fn screenshot(&mut self, sim: &Simulation, camera: Camera, style: Style) -> Result<()> {
        self.check_capacity()?;
        let mut draft = Destination::numbered("ballstorm.png").draft()?;
        let mut screen = Offscreen::new(sim, camera.size())?;
        (screen.camera, screen.renderer.style) = (camera, style);
        screen.draw(sim)?;
        let write = move || {
            let picture = screen.read().wait()?;
            draft.write(|out| picture.write_png(out))?;
            draft.commit_numbered()
        };
        self.jobs.push(Job { task: Task::spawn(write), blocks_simulation: false });
        Ok(())
    }

    /// Saves a copy of the state. If the GPU has too little free memory for a copy, the job reads the live buffers and
    /// blocks the simulation until the file is written.
    pub fn snapshot(&mut self, sim: &mut Simulation) -> Result<()> {
        self.check_capacity()?;
        let mut draft = Destination::numbered("ballstorm.snap").draft()?;
        let (state, blocks_simulation) = match sim.checkpoint() {
            Err(Error::OutOfMemory { .. }) => (sim.state()?, true),
            copy => (copy?, false),
        };
        let write = move || write_state(&state, &mut draft).and_then(|()| draft.commit_numbered());
        self.jobs.push(Job { task: Task::spawn(write), blocks_simulation });
        Ok(())
    }

    /// Waits for a video's last frames. It is never refused, because that would lose the video.
    pub fn finish_video(&mut self, clip: Clip) {
        let no_file = || Error::Unavailable("the video has no file".into());
        let write = move || clip.finish()?.ok_or_else(no_file)?.commit_numbered();
        self.jobs.push(Job { task: Task::spawn(write), blocks_simulation: false });
    }

    /// Whether no other thread is using the GPU.
    pub fn is_idle(&self) -> bool {
        self.jobs.is_empty()
    }

    /// Whether the simulation must not change, because a job is reading its buffers.
    pub fn blocks_simulation(&self) -> bool {
        self.jobs.iter().any(|job| job.blocks_simulation)
    }

    /// Removes the finished jobs and returns the path or the error of each. With `wait`, this wait for all jobs.
    pub fn take_finished(&mut self, wait: bool) -> Vec<Result<PathBuf>> {
        let ended = self.jobs.extract_if(.., |job| wait || job.task.is_finished());
        ended.map(|job| job.task.join()).collect()
    }
}
