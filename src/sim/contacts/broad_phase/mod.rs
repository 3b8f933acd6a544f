//! The broad phase: a counting sort of the balls into a hashed grid, with a level for each size class.
//!
//! It reads each ball's anchor, which the stage before it chose and counted, and writes the cells and the entries that
//! all searches go through. The tables are empty between steps, and whatever fills them must clear them again.

mod levels;
mod overlap;
mod reorder;

pub use levels::Levels;
pub use overlap::{Overlap, OverlapMeter, Totals};
pub use reorder::Reorder;

use super::buffers::Buffers;
use super::stage::{Extras, Stage, Wiring};
use crate::gpu::Dispatch;

/// How many keys one invocation clears.
const KEYS_EACH: u32 = 32;

/// The invocations of a kernel that clears the tables.
pub fn clearers(buffers: &Buffers) -> u32 {
    buffers.keys.div_ceil(KEYS_EACH)
}

/// What finishes the sort, once the balls are counted.
#[derive(Debug)]
pub struct Sort {
    fill: Stage,
    rank: Option<Stage>,
}

impl Sort {
    /// A step with springs needs the balls' `outlines` too.
    pub fn for_step(wiring: Wiring, outlines: bool) -> Self {
        Self::new(wiring, outlines, false)
    }

    /// One that `ranks` puts each cell's entries in a repeatable order.
    fn new(wiring: Wiring, outlines: bool, ranks: bool) -> Self {
        let constants = &[("OUTLINES", outlines.into()), ("RANKS", ranks.into())];
        let stage = |path| wiring.each_ball("neighbour grid", path, Extras::constants(constants));
        Self { fill: stage("contacts/broad_phase/fill"), rank: ranks.then(|| stage("contacts/broad_phase/rank")) }
    }

    pub fn run<'a>(&'a self, buffers: &'a Buffers) -> impl Iterator<Item = Dispatch<'a>> {
        let rank = self.rank.iter().flat_map(|rank| rank.all(buffers));
        buffers.cells.dispatches("neighbour grid").chain(self.fill.all(buffers)).chain(rank)
    }
}

/// A grid of the balls where they are, between ticks. It changes none of them.
#[derive(Debug)]
pub struct StillGrid {
    anchor: Stage,
    sort: Sort,
    clear: Stage,
}

impl StillGrid {
    pub fn new(wiring: Wiring) -> Self {
        Self {
            anchor: wiring.each_ball("neighbour grid", "contacts/broad_phase/anchor", Extras::default()),
            sort: Sort::new(wiring, false, true),
            clear: wiring.entry("neighbour grid", "contacts/broad_phase/clear", "clear", Extras::default()),
        }
    }

    /// Fills the grid, runs `work`, and empties it again.
    pub fn around<'a>(
        &'a self,
        buffers: &'a Buffers,
        work: impl Iterator<Item = Dispatch<'a>>,
    ) -> impl Iterator<Item = Dispatch<'a>> {
        self.anchor.all(buffers).chain(self.sort.run(buffers)).chain(work).chain([self.clear(buffers)])
    }

    pub fn clear<'a>(&'a self, buffers: &Buffers) -> Dispatch<'a> {
        self.clear.once(clearers(buffers), buffers.keys)
    }
}
