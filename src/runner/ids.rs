//! Which balls to trace.

use std::ops::Range;
use std::str::FromStr;

use crate::sim::Simulation;
use crate::{Error, Result};

/// A choice of balls, by id.
#[derive(Clone, Debug)]
pub enum Ids {
    /// Every ball, those still to be made included.
    All,
    /// Sorted ranges that do not overlap.
    Listed(Vec<Range<u32>>),
}

impl FromStr for Ids {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().eq_ignore_ascii_case("all") { Ok(Self::All) } else { parse_ids(text).map(Self::Listed) }
    }
}

impl Ids {
    /// The ids to read from `sim` as it is now.
    pub(super) fn ranges(&self, sim: &Simulation) -> Vec<Range<u32>> {
        // An emitter may yet make the balls that have no ids so far.
        let end = if sim.emitters().is_empty() { u32::MAX } else { sim.next_id() };
        match self {
            Self::All => Vec::from_iter(std::iter::once(0..sim.next_id())),
            Self::Listed(ranges) => Vec::from_iter(ranges.iter().map(|ids| ids.start.min(end)..ids.end.min(end))),
        }
    }
}

/// Parses ids and ranges such as `0,5-9` into sorted ranges that do not overlap.
pub fn parse_ids(text: &str) -> Result<Vec<Range<u32>>> {
    let range = |part: &str| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let (first, last): (u32, u32) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
        (first <= last).then_some(first..last.checked_add(1)?)
    };
    let refuse = |part| Error::Input(format!("{part:?} is not an id or a rising range; write them as 0,5-9, or all"));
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
