//! Time series of a run, as CSV.

use std::ops::Range;
use std::path::Path;

use crate::files::{Destination, Draft, extension};
use crate::scene::TICKS_PER_SECOND;
use crate::sim::Simulation;
use crate::{Error, Result};

/// Parses ids and ranges such as `0,5-9` into sorted ranges that do not overlap.
pub fn parse_ids(text: &str) -> Result<Vec<Range<u32>>> {
    let range = |part: &str| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let (first, last): (u32, u32) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
        (first <= last).then_some(first..last.checked_add(1)?)
    };
    let refuse = |part| Error::Input(format!("{part:?} is not an id or a rising range; write them as 0,5-9"));
    let mut ranges =
        text.split(',').map(|part| range(part).ok_or_else(|| refuse(part))).collect::<Result<Vec<_>, _>>()?;
    ranges.sort_by_key(|ids| ids.start);
    ranges.dedup_by(|next, kept| {
        let joins = next.start <= kept.end;
        if joins {
            kept.end = kept.end.max(next.end);
        }
        joins
    });
    Ok(ranges)
}

/// A file that gains rows as a run goes on.
#[derive(Debug)]
pub struct Series {
    draft: Draft,
    /// The balls to trace, or `None` for the totals.
    ids: Option<Vec<Range<u32>>>,
}

impl Series {
    /// Checks a path for a series. It is written as CSV, so the name must not promise another format.
    pub fn destination(path: &Path) -> Result<Destination> {
        match extension(path).as_str() {
            "csv" | "" => Destination::check(path),
            other => Err(Error::at(path.display(), format_args!("a series cannot be written as .{other}; use .csv"))),
        }
    }

    /// Starts a series with one row of energies, momentum and overlap per sample.
    pub fn stats(destination: &Destination) -> Result<Self> {
        Self::start(destination, "balls,kinetic,potential,energy,momentum_x,momentum_y,overlap", None)
    }

    /// Starts a series with one row per sample for each ball in `ids`.
    pub fn trace(destination: &Destination, ids: Vec<Range<u32>>) -> Result<Self> {
        Self::start(destination, "id,x,y,vx,vy", Some(ids))
    }

    fn start(destination: &Destination, columns: &str, ids: Option<Vec<Range<u32>>>) -> Result<Self> {
        let mut draft = destination.draft()?;
        draft.write(|out| writeln!(out, "tick,time,{columns}"))?;
        Ok(Self { draft, ids })
    }

    pub(super) fn sample(&mut self, sim: &mut Simulation) -> Result<()> {
        let when = format!("{},{}", sim.tick(), sim.tick() as f64 / f64::from(TICKS_PER_SECOND));
        let Some(ids) = &self.ids else {
            let totals = sim.measure()?;
            let energies = format!("{},{},{}", totals.kinetic, totals.potential, totals.energy());
            let overlap = sim.overlap().wait()?.map(|overlap| overlap.mean.to_string()).unwrap_or_default();
            let [x, y] = totals.momentum.to_array();
            return self.draft.write(|out| writeln!(out, "{when},{},{energies},{x},{y},{overlap}", sim.count()));
        };
        sim.read_in_pieces(ids, |first_id, balls| {
            self.draft.write(|out| {
                balls.iter().zip(first_id..).try_for_each(|(ball, id)| {
                    let ([x, y], [vx, vy]) = (ball.position.to_array(), ball.velocity.to_array());
                    writeln!(out, "{when},{id},{x},{y},{vx},{vy}")
                })
            })
        })
    }

    pub(super) fn finish(self) -> Result<()> {
        self.draft.commit()
    }
}
