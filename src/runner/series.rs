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

    /// Starts a series with one row of energies, momentum and overlap per sample.
    pub fn stats(destination: &Destination) -> Result<Self> {
        Ok(Self { draft: destination.draft()?, ids: None, has_header: false })
    }

    /// Starts a series with one row per sample for each ball in `ids`.
    pub fn trace(destination: &Destination, ids: Vec<Range<u32>>) -> Result<Self> {
        Ok(Self { draft: destination.draft()?, ids: Some(ids), has_header: false })
    }

    fn write_header(&mut self, sim: &Simulation) -> Result<()> {
        let names = sim.sinks().iter().filter_map(|sink| sink.name.as_ref());
        let counts = String::from_iter(names.map(|name| format!(",{name}_count")));
        self.draft.write(|out| match self.ids {
            Some(_) => writeln!(out, "tick,time,id,x,y,vx,vy"),
            None => writeln!(out, "tick,time,balls,kinetic,potential,energy,momentum_x,momentum_y,overlap{counts}"),
        })
    }

    pub(super) fn sample(&mut self, sim: &mut Simulation) -> Result<()> {
        if !std::mem::replace(&mut self.has_header, true) {
            self.write_header(sim)?;
        }
        let when = format!("{},{}", sim.tick(), sim.tick() as f64 / f64::from(TICKS_PER_SECOND));
        let Some(ids) = &self.ids else {
            let totals = sim.measure()?;
            let energies = format!("{},{},{}", totals.kinetic, totals.potential, totals.energy());
            let overlap = sim.overlap().wait()?.map(|overlap| overlap.mean.to_string()).unwrap_or_default();
            let [x, y] = totals.momentum.to_array();
            let named = sim.sinks().iter().zip(sim.sink_counts().wait()?).filter(|(sink, _)| sink.name.is_some());
            let counts = String::from_iter(named.map(|(_, count)| format!(",{count}")));
            return self
                .draft
                .write(|out| writeln!(out, "{when},{},{energies},{x},{y},{overlap}{counts}", totals.count));
        };
        // An emitter may yet make the balls that have no ids so far.
        let end = if sim.emitters().is_empty() { u32::MAX } else { sim.next_id() };
        let ids = &Vec::from_iter(ids.iter().map(|ids| ids.start.min(end)..ids.end.min(end)));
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
