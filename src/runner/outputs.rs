//! The `--out` files: the state at the last tick, or an animation of the whole run.

use std::path::PathBuf;

use glam::UVec2;

use super::write_state;
use crate::files::{Animation, CSV_HEADER, Destination, Picture, destinations, write_csv_rows};
use crate::render::{Camera, Offscreen, natural_size};
use crate::scene::{Named, TICKS_PER_SECOND};
use crate::sim::Simulation;
use crate::{Error, Result};

const LARGEST_DEFAULT_PICTURE: UVec2 = UVec2::new(1920, 1080);
const LARGEST_DEFAULT_ANIMATION: UVec2 = UVec2::new(800, 600);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    Csv,
    Snapshot,
    Png,
    Gif,
}

impl Named for Format {
    const NAMES: &'static [(&'static str, Self)] =
        &[("csv", Self::Csv), ("snap", Self::Snapshot), ("png", Self::Png), ("gif", Self::Gif)];
}

/// Output paths that have been checked for writing, each with the format that its extension names.
#[derive(Clone, Debug, Default)]
pub struct Outputs {
    files: Vec<(Destination, Format)>,
    picture_size: Option<UVec2>,
}

/// Draws the whole world and reads the picture back.
fn picture_of(sim: &Simulation, screen: &mut Offscreen) -> Result<Picture> {
    screen.camera = Camera::fit(sim.world(), screen.camera.size());
    screen.draw(sim)?;
    screen.read().wait()
}

impl Outputs {
    /// Checks that the paths can be written. Without a `picture_size`, a picture has the world's size, limited to
    /// 1920x1080, or to 800x600 for an animation.
    pub fn check(paths: &[PathBuf], picture_size: Option<UVec2>) -> Result<Self> {
        Ok(Self { files: destinations(paths)?, picture_size })
    }

    /// Whether any of the files is a picture.
    pub fn has_picture(&self) -> bool {
        self.files.iter().any(|(_, format)| matches!(format, Format::Png | Format::Gif))
    }

    /// The paths.
    pub(crate) fn destinations(&self) -> impl Iterator<Item = &Destination> {
        self.files.iter().map(|(destination, _)| destination)
    }

    fn screen(&self, sim: &Simulation, largest: UVec2) -> Result<Offscreen> {
        Offscreen::new(sim, self.picture_size.unwrap_or_else(|| natural_size(sim.world(), largest)))
    }

    /// Starts the animations, if there are any, with the current state as their first frame.
    pub(crate) fn record(&self, sim: &Simulation) -> Result<Option<Recording>> {
        let mut files = self.files.iter().filter(|(_, format)| *format == Format::Gif).peekable();
        if files.peek().is_none() {
            return Ok(None);
        }
        let mut screen = self.screen(sim, LARGEST_DEFAULT_ANIMATION)?;
        let first = picture_of(sim, &mut screen)?;
        let animations = files.map(|(file, _)| Animation::start(file.draft()?, &first, sim.world().background.0));
        let mut recording = Recording { animations: animations.collect::<Result<_>>()?, screen, frames: 0, tick: 0 };
        recording.add(sim.tick(), &first).map(|()| Some(recording))
    }

    /// Writes the current state to every file but the animations. Tries them all, and returns the first failure.
    pub fn write(&self, sim: &mut Simulation) -> Result<()> {
        Error::first_of(self.files.iter().map(|(destination, format)| self.write_one(sim, destination, *format)))
    }

    fn write_one(&self, sim: &mut Simulation, destination: &Destination, format: Format) -> Result<()> {
        sim.settle()?;
        let mut draft = destination.draft()?;
        match format {
            Format::Csv => {
                draft.write(|out| writeln!(out, "{CSV_HEADER}"))?;
                sim.read_all(|first_id, balls| draft.write(|out| write_csv_rows(out, first_id, balls)))?;
            }
            Format::Snapshot => write_state(&sim.state()?, &mut draft)?,
            Format::Png => {
                let picture = picture_of(sim, &mut self.screen(sim, LARGEST_DEFAULT_PICTURE)?)?;
                draft.write(|out| picture.write_png(out))?;
            }
            Format::Gif => return Ok(()),
        }
        draft.commit()
    }
}

/// Animations that are being written.
pub struct Recording {
    screen: Offscreen,
    animations: Vec<Animation>,
    frames: u64,
    /// The tick of the last frame.
    tick: u64,
}

impl Recording {
    /// The ticks between frames. A GIF cannot show 60 frames a second.
    pub const TICKS_PER_FRAME: u64 = 2;

    /// Adds a frame if one is due, which waits for the GPU.
    pub fn follow(&mut self, sim: &Simulation) -> Result<()> {
        if sim.tick().abs_diff(self.tick) < Self::TICKS_PER_FRAME {
            return Ok(());
        }
        let picture = picture_of(sim, &mut self.screen)?;
        self.add(sim.tick(), &picture)
    }

    fn add(&mut self, tick: u64, picture: &Picture) -> Result<()> {
        let hundredths = |frames: u64| frames * Self::TICKS_PER_FRAME * 100 / u64::from(TICKS_PER_SECOND);
        let delay = (hundredths(self.frames + 1) - hundredths(self.frames)) as u16;
        (self.frames, self.tick) = (self.frames + 1, tick);
        self.animations.iter_mut().try_for_each(|animation| animation.add(picture, delay))
    }

    /// Finishes the animations and moves each to its destination.
    pub fn finish(self) -> Result<()> {
        Error::first_of(self.animations.into_iter().map(Animation::finish))
    }
}
