//! Files that hold the last tick.

use std::path::PathBuf;

use glam::UVec2;

use crate::Result;
use crate::files::{CSV_HEADER, Destination, destinations, write_csv_rows};
use crate::gpu::Timer;
use crate::render::{Offscreen, natural_size};
use crate::scene::Named;
use crate::sim::Simulation;

const LARGEST_DEFAULT_PICTURE: UVec2 = UVec2::new(1920, 1080);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    Csv,
    Png,
}

impl Named for Format {
    const NAMES: &'static [(&'static str, Self)] = &[("csv", Self::Csv), ("png", Self::Png)];
}

/// Checked paths for the balls, each in the format that its extension names.
#[derive(Clone, Debug, Default)]
pub struct Outputs {
    files: Vec<(Destination, Format)>,
    picture_size: Option<UVec2>,
}

impl Outputs {
    /// Checks the paths. Without a `picture_size`, a picture has the world's size, within 1920x1080.
    pub fn check(paths: &[PathBuf], picture_size: Option<UVec2>) -> Result<Self> {
        Ok(Self { files: destinations(paths)?, picture_size })
    }

    /// Whether any of the files is a picture.
    pub fn has_picture(&self) -> bool {
        self.files.iter().any(|(_, format)| *format == Format::Png)
    }

    /// The paths.
    pub fn destinations(&self) -> impl Iterator<Item = &Destination> {
        self.files.iter().map(|(destination, _)| destination)
    }

    /// Writes every file that can be written, and returns the first failure.
    pub fn write(&self, sim: &Simulation) -> Result<()> {
        let results: Vec<_> =
            self.files.iter().map(|(destination, format)| self.write_one(sim, destination, *format)).collect();
        results.into_iter().collect()
    }

    fn write_one(&self, sim: &Simulation, destination: &Destination, format: Format) -> Result<()> {
        let mut draft = destination.draft()?;
        match format {
            Format::Csv => {
                draft.write(|out| writeln!(out, "{CSV_HEADER}"))?;
                sim.read_all(|first_id, balls| draft.write(|out| write_csv_rows(out, first_id, balls)))?;
            }
            Format::Png => {
                let size = self.picture_size.unwrap_or_else(|| natural_size(sim.world(), LARGEST_DEFAULT_PICTURE));
                let mut screen = Offscreen::new(sim, size)?;
                screen.draw(sim, &mut Timer::off())?;
                let picture = screen.read()?;
                draft.write(|out| picture.write_png(out))?;
            }
        }
        draft.commit()
    }
}
