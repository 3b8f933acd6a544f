//! The `--stats` file: a run's statistics over time, as CSV.

use std::path::Path;

use super::Stats;
use crate::files::{Destination, Draft, extension};
use crate::sim::Simulation;
use crate::{Error, Result};

/// A file that gains a row of statistics at each sample.
#[derive(Debug)]
pub struct Series {
    draft: Draft,
    stats: Stats,
    has_header: bool,
}

impl Series {
    /// Checks a path for a series. It is written as CSV, so the name must not promise another format.
    pub fn destination(path: &Path) -> Result<Destination> {
        match extension(path).as_str() {
            "csv" | "" => Destination::check(path),
            other => Err(Error::at(path.display(), format_args!("a series cannot be written as .{other}; use .csv"))),
        }
    }

    /// Starts the file.
    pub fn start(destination: &Destination) -> Result<Self> {
        Ok(Self { draft: destination.draft()?, stats: Stats::default(), has_header: false })
    }

    pub(super) fn sample(&mut self, sim: &mut Simulation) -> Result<()> {
        let (names, cells): (Vec<_>, Vec<_>) =
            self.stats.row(sim)?.into_iter().map(|(name, value)| (name, value.to_string())).unzip();
        if !std::mem::replace(&mut self.has_header, true) {
            self.draft.write(|out| writeln!(out, "{}", names.join(",")))?;
        }
        self.draft.write(|out| writeln!(out, "{}", cells.join(",")))
    }

    pub(super) fn finish(self) -> Result<()> {
        self.draft.commit()
    }
}
