//! The stages that fill the grid and empty it again.

use crate::gpu::Dispatch;
use crate::sim::contacts::buffers::Buffers;
use crate::sim::contacts::stage::{Stage, StageBuilder, StageOptions};

/// How many keys one invocation clears.
const KEYS_EACH: u32 = 32;

/// How many invocations a kernel needs to clear the grid's tables.
pub fn clearers(buffers: &Buffers) -> u32 {
    buffers.keys.div_ceil(KEYS_EACH)
}

/// The stages that finish the counting sort, once the balls have been counted into cells.
#[derive(Debug)]
pub struct Sort {
    fill: Stage,
    rank: Option<Stage>,
}

impl Sort {
    /// The sort for a step. With `outlines` it also writes the balls' outlines, from which springs make their lists.
    pub fn for_step(builder: StageBuilder, outlines: bool) -> Self {
        Self::new(builder, outlines, false)
    }

    /// With `ranks`, an extra pass puts each cell's entries in a repeatable order.
    fn new(builder: StageBuilder, outlines: bool, ranks: bool) -> Self {
        let constants = &[("OUTLINES", outlines.into()), ("RANKS", ranks.into())];
        let stage = |path| builder.each_ball("neighbour grid", path, StageOptions::constants(constants));
        Self { fill: stage("contacts/broad_phase/fill"), rank: ranks.then(|| stage("contacts/broad_phase/rank")) }
    }

    pub fn run<'a>(&'a self, buffers: &'a Buffers) -> impl Iterator<Item = Dispatch<'a>> {
        let rank = self.rank.iter().flat_map(|rank| rank.all(buffers));
        buffers.cells.dispatches("neighbour grid").chain(self.fill.all(buffers)).chain(rank)
    }
}

/// Builds a grid of the balls at their current positions, between ticks, without changing any ball.
#[derive(Debug)]
pub struct StillGrid {
    anchor: Stage,
    sort: Sort,
    clear: Stage,
}

impl StillGrid {
    pub fn new(builder: StageBuilder) -> Self {
        Self {
            anchor: builder.each_ball("neighbour grid", "contacts/broad_phase/anchor", StageOptions::default()),
            sort: Sort::new(builder, false, true),
            clear: builder.entry("neighbour grid", "contacts/broad_phase/clear", "clear", StageOptions::default()),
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
