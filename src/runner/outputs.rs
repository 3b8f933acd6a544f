//! Files that hold the last tick.

use std::path::PathBuf;

use glam::UVec2;

use super::open::extension;
use crate::files::{CSV_HEADER, Destination, write_csv_rows};
use crate::render::{Camera, Canvas, Renderer, natural_size};
use crate::scene::Named;
use crate::sim::Simulation;
use crate::{Error, Result};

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
        let file = |path: &PathBuf| {
            let format = Format::from_name(&extension(path).unwrap_or_default())
                .map_err(|_| Error::at(path.display(), "the extension chooses the format; use .csv or .png"))?;
            Ok((Destination::check(path)?, format))
        };
        Ok(Self { files: paths.iter().map(file).collect::<Result<_>>()?, picture_size })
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
                sim.read_in_pieces(std::slice::from_ref(&(0..sim.count())), |first_id, balls| {
                    draft.write(|out| write_csv_rows(out, first_id, balls))
                })?;
            }
            Format::Png => {
                let size = self.picture_size.unwrap_or_else(|| natural_size(sim.world(), LARGEST_DEFAULT_PICTURE));
                let mut canvas = Canvas::new(sim.gpu(), size)?;
                Renderer::new(sim, Canvas::FORMAT)?.draw(sim, &Camera::fit(sim.world(), size), canvas.view())?;
                let picture = canvas.read()?;
                draft.write(|out| picture.write_png(out))?;
            }
        }
        draft.commit()
    }
}
