//! The columns of `--stats`, which the Python package shares.

use std::fmt;

use crate::Result;
use crate::sim::Simulation;

/// The value of one column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Statistic {
    /// A number of things.
    Count(u64),
    /// A measure.
    Real(f64),
    /// It does not apply to this world.
    Missing,
}

impl fmt::Display for Statistic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Count(count) => count.fmt(out),
            Self::Real(measure) => measure.fmt(out),
            Self::Missing => Ok(()),
        }
    }
}

/// Takes the rows of statistics of one run.
#[derive(Debug, Default)]
pub struct Stats {}

impl Stats {
    /// Each column's name and its value now. The forces are means since the last row, and 0 in the first. Waits for the
    /// GPU.
    pub fn row(&mut self, sim: &mut Simulation) -> Result<Vec<(String, Statistic)>> {
        use Statistic::{Count, Missing, Real};

        let totals = sim.measure()?;
        let fixed = [
            ("tick", Count(sim.tick())),
            ("time", Real(sim.time())),
            ("balls", Count(totals.count.into())),
            ("kinetic", Real(totals.kinetic)),
            ("potential", Real(totals.potential)),
            ("energy", Real(totals.energy())),
            ("momentum_x", Real(totals.momentum.x)),
            ("momentum_y", Real(totals.momentum.y)),
            ("overlap", sim.overlap().wait()?.map_or(Missing, |overlap| Real(overlap.mean))),
        ];
        let mut row = Vec::from(fixed.map(|(name, value)| (name.to_owned(), value)));
        for (sink, count) in sim.sinks().iter().zip(sim.sink_counts().wait()?) {
            row.extend(sink.name.as_ref().map(|name| (format!("{name}_count"), Count(count))));
        }
        let forces = sim.forces().wait()?;
        for (name, force) in &forces.obstacles {
            row.extend([(format!("{name}_fx"), Real(force.x)), (format!("{name}_fy"), Real(force.y))]);
        }
        row.extend(forces.walls().map(|(wall, force)| (format!("force_{wall}"), Real(force))));
        Ok(row)
    }
}
