//! The `--out` files: the state at the last tick, or a recording of the whole run.

use std::num::NonZeroU64;
use std::path::PathBuf;

use glam::UVec2;

use super::framing::LARGEST_DEFAULT_PICTURE;
use super::{Encoder, Framing, Recording, write_state, write_state_as_scene};
use crate::files::{Container, CsvColumns, Destination, NumberedFrames, destinations};
use crate::scene::Named;
use crate::sim::Simulation;
use crate::{Error, Result};

const LARGEST_DEFAULT_GIF: UVec2 = UVec2::new(800, 600);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    Csv,
    Snapshot,
    Scene,
    Png,
    Gif,
    Video(Container),
}

impl Named for Format {
    const NAMES: &'static [(&'static str, Self)] = &[
        ("csv", Self::Csv),
        ("snap", Self::Snapshot),
        ("toml", Self::Scene),
        ("png", Self::Png),
        ("gif", Self::Gif),
        ("mp4", Self::Video(Container::Mp4)),
        ("webm", Self::Video(Container::Webm)),
    ];
}

/// Output paths that have been checked for writing, each with the format that its extension names.
#[derive(Clone, Debug, Default)]
pub struct Outputs {
    files: Vec<(Destination, Format)>,
    frames: Vec<NumberedFrames>,
    framing: Framing,
}

impl Outputs {
    /// Checks that the paths can be written. Without a `picture_size`, a picture has the world's size, limited to
    /// 1920x1080, or to 800x600 for a GIF.
    pub fn check(paths: &[PathBuf], picture_size: Option<UVec2>) -> Result<Self> {
        Self::framed(paths, Framing { size: picture_size, ..Framing::default() })
    }

    /// As [`Self::check`], for pictures that show what `framing` says.
    pub fn framed(paths: &[PathBuf], framing: Framing) -> Result<Self> {
        let (mut single, mut frames) = (Vec::new(), Vec::new());
        for path in paths {
            match NumberedFrames::check(path)? {
                Some(numbered) => frames.push(numbered),
                None => single.push(path.clone()),
            }
        }
        let files = destinations(&single)?;
        for (destination, format) in &files {
            if let Format::Video(container) = format {
                container.check_encoder(destination.path())?;
            }
        }
        Ok(Self { files, frames, framing })
    }

    /// Whether any of the files is a picture or a video.
    pub fn has_picture(&self) -> bool {
        self.has_recording() || self.files.iter().any(|(_, format)| *format == Format::Png)
    }

    /// Whether any of the files shows a whole run, and so is left out by [`Self::write`].
    pub fn has_recording(&self) -> bool {
        self.has_frames() || self.files.iter().any(|(_, format)| matches!(format, Format::Gif | Format::Video(_)))
    }

    /// Whether any of the paths is a pattern for numbered frames.
    pub(crate) fn has_frames(&self) -> bool {
        !self.frames.is_empty()
    }

    /// The paths, with the first of any numbered frames.
    pub(crate) fn destinations(&self) -> impl Iterator<Item = &Destination> {
        self.files.iter().map(|(destination, _)| destination).chain(self.frames.iter().map(NumberedFrames::first))
    }

    /// Starts the files that show the whole run, with the current state as their first frame. Numbered frames are
    /// `every` so many ticks apart.
    pub(crate) fn record(&self, sim: &mut Simulation, every: NonZeroU64) -> Result<Recording> {
        let (framing, world) = (self.framing, sim.world());
        let size = framing.size_within(world, LARGEST_DEFAULT_PICTURE);
        let mut encoders = Vec::new();
        for (destination, format) in &self.files {
            if *format == Format::Gif {
                let size = framing.size_within(world, LARGEST_DEFAULT_GIF);
                encoders.push(Encoder::gif(destination, size, world.background)?);
            } else if let Format::Video(container) = *format {
                let stored = container.frame_size(size);
                if framing.size.is_some() && stored != size {
                    let path = destination.path().display();
                    log::warn!("{path}: players need even sides in an .mp4, so it is {}x{}", stored.x, stored.y);
                }
                encoders.push(Encoder::video(destination, container, size)?);
            }
        }
        encoders.extend(self.frames.iter().map(|frames| Encoder::frames(frames.clone(), size, every)));
        Recording::start(sim, framing, encoders)
    }

    /// Writes the current state to every file but those that show the whole run. Tries them all, and returns the first
    /// failure.
    pub fn write(&self, sim: &mut Simulation) -> Result<()> {
        Error::first_of(self.files.iter().map(|(destination, format)| self.write_one(sim, destination, *format)))
    }

    fn write_one(&self, sim: &mut Simulation, destination: &Destination, format: Format) -> Result<()> {
        sim.settle()?;
        let mut draft = destination.draft()?;
        match format {
            Format::Csv => {
                let columns = CsvColumns::of(sim.world());
                draft.write(|out| writeln!(out, "{}", columns.header()))?;
                sim.read_all(|first_id, balls| draft.write(|out| columns.write_rows(out, first_id, balls)))?;
            }
            Format::Snapshot => write_state(&sim.state()?, &mut draft)?,
            Format::Scene => return write_state_as_scene(sim, destination),
            Format::Png => {
                let picture = self.framing.picture(sim)?;
                draft.write(|out| picture.write_png(out))?;
            }
            Format::Gif | Format::Video(_) => return Ok(()),
        }
        draft.commit()
    }
}
