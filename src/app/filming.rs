//! The video that F9 starts and ends. It shows what the window does, without the panel, with a frame for each tick.

use crate::app::saving::Saver;
use crate::files::{Container, Destination};
use crate::render::{Camera, Style};
use crate::runner::{Clip, Encoder};
use crate::sim::Simulation;
use crate::{Error, Result};

#[derive(Default)]
pub struct Filming {
    clip: Option<Clip>,
}

impl Filming {
    pub fn is_on(&self) -> bool {
        self.clip.is_some()
    }

    /// Starts a video of the camera's size, with the current state as its first frame.
    pub fn start(&mut self, sim: &Simulation, camera: Camera, style: Style) -> Result<()> {
        if cfg!(browser) {
            return Err(Error::Unavailable("a video needs the desktop program, which opens a saved scene".into()));
        }
        let destination = Destination::numbered("ballstorm.mp4");
        Container::Mp4.check_encoder(destination.path())?;
        self.clip = Some(Clip::start(sim, Encoder::video(&destination, Container::Mp4, camera.size())?)?);
        self.add_frame(sim, camera, style)
    }

    /// Adds a frame if a video is being made. A failure ends it.
    pub fn add_frame(&mut self, sim: &Simulation, mut camera: Camera, style: Style) -> Result<()> {
        let Some(clip) = &mut self.clip else { return Ok(()) };
        // A video keeps its size, although the window may not.
        camera.resize(clip.size());
        clip.add(sim, camera, style).inspect_err(|_| self.clip = None)
    }

    /// Leaves the video, if there is one, for `saver` to finish, since the encoder may be many frames behind.
    pub fn end(&mut self, saver: &mut Saver) {
        if let Some(clip) = self.clip.take() {
            saver.finish_video(clip);
        }
    }
}
