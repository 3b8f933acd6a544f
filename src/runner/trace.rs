//! The `--trace` file: the paths of balls, as CSV or as extended XYZ.

use std::path::Path;

use super::Ids;
use crate::files::{Destination, Draft, XyzRows, extension, write_xyz_heading};
use crate::sim::Simulation;
use crate::{Error, Result};

/// A file that gains the chosen balls at each sample.
#[derive(Debug)]
pub struct Trace {
    draft: Draft,
    ids: Ids,
    format: Format,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    Csv,
    Xyz,
}

impl Format {
    fn of(path: &Path) -> Result<Self> {
        match extension(path).as_str() {
            "csv" | "" => Ok(Self::Csv),
            "xyz" => Ok(Self::Xyz),
            other => {
                Err(Error::at(path.display(), format_args!("a trace cannot be written as .{other}; use .csv or .xyz")))
            }
        }
    }
}

impl Trace {
    /// Checks a path for a trace, whose extension chooses the format.
    pub fn destination(path: &Path) -> Result<Destination> {
        Format::of(path).and_then(|_| Destination::check(path))
    }

    /// Starts the file.
    pub fn start(destination: &Destination, ids: Ids) -> Result<Self> {
        let (format, mut draft) = (Format::of(destination.path())?, destination.draft()?);
        if format == Format::Csv {
            draft.write(|out| writeln!(out, "tick,time,id,x,y,vx,vy"))?;
        }
        Ok(Self { draft, ids, format })
    }

    pub(super) fn sample(&mut self, sim: &Simulation) -> Result<()> {
        match self.format {
            Format::Csv => self.add_rows(sim),
            Format::Xyz => self.add_frame(sim),
        }
    }

    fn add_rows(&mut self, sim: &Simulation) -> Result<()> {
        let when = format!("{},{}", sim.tick(), sim.time());
        sim.read_in_pieces(&self.ids.ranges(sim), |first_id, balls| {
            self.draft.write(|out| {
                balls.iter().zip(first_id..).try_for_each(|(ball, id)| {
                    let ([x, y], [vx, vy]) = (ball.position.to_array(), ball.velocity.to_array());
                    writeln!(out, "{when},{id},{x},{y},{vx},{vy}")
                })
            })
        })
    }

    fn add_frame(&mut self, sim: &Simulation) -> Result<()> {
        // A frame starts with its count, and only the GPU knows which balls are erased. Reading them twice costs far
        // less than printing them, and keeps the memory bounded.
        let (ids, mut count) = (self.ids.ranges(sim), 0);
        sim.read_in_pieces(&ids, |_, balls| {
            count += balls.len();
            Ok(())
        })?;
        self.draft.write(|out| write_xyz_heading(out, count, sim.world(), sim.tick(), sim.time()))?;
        let mut rows = XyzRows::default();
        sim.read_in_pieces(&ids, |first_id, balls| self.draft.write(|out| rows.write(out, first_id, balls)))
    }

    pub(super) fn finish(self) -> Result<()> {
        self.draft.commit()
    }
}
