//! Loads the solver's state from a snapshot of format 1. format_1.wgsl explains the conversion.

use serde::Deserialize;

use crate::Result;
use crate::gpu::Part;
use crate::shaders::constants::TICK;
use crate::sim::contacts::plan::{Plan, Planner, Readings, Stiffness};
use crate::sim::contacts::stage::StageOptions;
use crate::sim::contacts::{Contacts, MAX_SUBSTEPS};
use crate::sim::state::Store;

/// The part of the solver's header in format 1 that is still of use.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Format1 {
    pace: Pace,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
struct Pace {
    firmness: Firmness,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
struct Firmness {
    substeps: f32,
}

impl Format1 {
    /// A name for the solver's part of the snapshot's body, and its size in bytes for `count` balls.
    pub fn section(count: u32) -> (&'static str, u64) {
        ("format_1.solver", 144 * u64::from(count))
    }
}

impl Contacts {
    /// The buffer ranges that receive the solver's part of the body: motions, traits, bodies, statuses and lists.
    pub fn format_1_parts(&self) -> Vec<Part> {
        let (buffers, count) = (&self.buffers, self.buffers.count);
        let whole =
            [("sorted_motions", 0, 16), ("look_aheads", 0, 16), ("bodies", 0, 8), ("notes", buffers.capacity, 8)];
        let whole = whole.map(|(name, first, size)| Part::new(buffers.named(name), first..first + count, size));
        whole.into_iter().chain(buffers.list_parts()).collect()
    }

    /// Prepares the host's state. Call it before filling [`Self::format_1_parts`].
    pub fn expect_format_1(&mut self, store: &Store, former: &Format1) -> Result<()> {
        let stiffness_in_substeps = former.pace.firmness.substeps.clamp(1.0, MAX_SUBSTEPS as f32);
        self.planner = Planner { stiffness: Stiffness::known(stiffness_in_substeps), ..Planner::default() };
        self.plan = Plan { substeps: stiffness_in_substeps.ceil() as u32, ..Plan::idle(self.levels.small) };
        self.buffers.set_count(&self.gpu, store.count);
        self.buffers.set_last_substep(&self.gpu, TICK / stiffness_in_substeps.ceil());
        self.statistics_reader.resume(Readings::default())
    }

    /// Converts the data to the solver's own layout. Call it after filling [`Self::format_1_parts`].
    pub fn convert_format_1(&mut self, store: &Store) {
        self.between_ticks(store, 0..store.slots, None);
        let run = |entry| {
            let stage = self.stage_builder().entry("edit", "contacts/sync/format_1", entry, StageOptions::default());
            self.submit(stage.all(&self.buffers));
        };
        run("take_balls");
        self.run_for_chunks(store, "contacts/sync/adopt");
        run("take_contacts");
        self.remeasure(store, None);
    }
}
