//! Keeps the solver's copy of the balls and the store in agreement, between ticks.
//!
//! After a tick, it reads the solver's motions and writes them to the store. After an edit, it reads the store and
//! writes the changed balls to the solver, and leaves the contacts of all other balls as they are.

mod format_1;
mod saved;

use std::ops::Range;

use glam::{UVec2, Vec2};
use wgpu::Buffer;

pub use format_1::Format1;
pub use saved::Saved;

use super::broad_phase::Levels;
use super::buffers::Buffers;
use super::layout::Step;
use super::plan::{Loads, Plan, Planner, Readings, Stiffness, stiffness_to_substeps};
use super::stage::{Stage, StageBuilder, StageOptions};
use super::{Contacts, Held};
use crate::Result;
use crate::gpu::{Dispatch, Pending, Recorder, Timer};
use crate::scene::Sizes;
use crate::shaders::constants::TICK;
use crate::sim::state::Store;
use crate::sim::state::budget::{check_fit_of, solver_limit};

/// Builds one stage of the shader at `path` for each chunk of the store.
fn for_chunks(builder: StageBuilder, store: &Store, name: &'static str, path: &'static str) -> Vec<Stage> {
    store
        .chunks
        .iter()
        .map(|chunk| {
            builder.each_ball(
                name,
                path,
                StageOptions::buffers(&Vec::from_iter(chunk.buffers().chain(store.flow.buffers()))),
            )
        })
        .collect()
}

/// The stages that copy every ball's motion and spin to the store. No others here run often enough to be built in advance.
pub fn publishers(builder: StageBuilder, store: &Store) -> Vec<Stage> {
    let motions = if store.flow.has_sinks() { "flow/publish" } else { "contacts/sync/publish" };
    let paths = [motions].into_iter().chain(store.world.spin.then_some("contacts/sync/publish_spins"));
    paths.flat_map(|path| for_chunks(builder, store, "copying", path)).collect()
}

/// The stage that adds the solver's impulses to those of the store, if that has any.
pub fn impulse_collector(builder: StageBuilder, store: &Store) -> Option<Stage> {
    let own = [("impulses", store.impulses.as_ref()?)];
    Some(builder.entry("copying", "contacts/sync/impulses", "collect", StageOptions::buffers(&own)))
}

impl Contacts {
    fn submit<'a>(&self, work: impl IntoIterator<Item = Dispatch<'a>>) {
        Recorder::new(&self.gpu, None, &mut Timer::off()).dispatch(work);
    }

    fn run_for_chunks(&self, store: &Store, path: &'static str) {
        self.submit(
            for_chunks(self.stage_builder(), store, "edit", path).iter().flat_map(|stage| stage.all(&self.buffers)),
        );
    }

    /// Sets the uniforms for the stages between ticks, with the `ids` to take from the store. Appended balls get the
    /// last indices.
    fn between_ticks(&self, store: &Store, ids: Range<u32>, held: Held) {
        let first_index = self.buffers.count.saturating_sub(ids.len() as u32);
        self.set_step(store, held, Step { ids: UVec2::new(ids.start, ids.end), first_index, ..Step::default() });
    }

    pub fn capacity(&self) -> u32 {
        self.buffers.capacity
    }

    /// Forgets everything, and loads the balls of `store`, whose `potential` energy is being measured.
    /// [`Self::finish_restart`] must be called before anything else.
    pub fn restart(&mut self, store: &Store, potential: Pending<f64>) {
        (self.planner, self.plan) = (Planner::default(), Plan::idle(self.levels.small));
        self.buffers.set_count(&self.gpu, store.slots);
        self.load(store, 0..store.slots, None);
        if store.count < store.slots {
            self.compact(store);
        }
        self.submit(self.reorder.sort(&self.buffers, &self.still_grid, false));
        self.warm_start = Some((potential, self.measure_overlap()));
    }

    pub fn is_restarting(&self) -> bool {
        self.warm_start.is_some()
    }

    /// Finishes a restart, if one is under way: a pile gets the forces that bear its weight. It waits for the GPU
    /// unless [`Self::is_ready`].
    pub fn finish_restart(&mut self, store: &Store, held: Held) -> Result<()> {
        let Some((potential, totals)) = self.warm_start.take() else { return Ok(()) };
        // Without its forces, a pile read from a file would fall into itself and bounce.
        let found = totals.wait()?.pile_stiffness(&store.world, store.count, potential.wait()?);
        let stiffness_in_substeps = found.map(|stiffness| stiffness_to_substeps(&store.world, stiffness));
        self.buffers.set_last_substep(&self.gpu, if stiffness_in_substeps.is_some() { 0.0 } else { TICK });
        if let Some(stiffness_in_substeps) = stiffness_in_substeps {
            self.planner.stiffness = Stiffness::known(stiffness_in_substeps);
            self.submit(
                self.stage_builder()
                    .each_ball("edit", "contacts/sync/press", StageOptions::default())
                    .all(&self.buffers),
            );
        }
        if store.world.gravity != Vec2::ZERO {
            self.compile_springs(store);
        }
        self.statistics_reader.resume(Readings::default())?;
        self.remeasure(store, held);
        Ok(())
    }

    /// Sets the held ball's target, and measures the balls as they are now for the next tick's plan.
    pub fn remeasure(&mut self, store: &Store, held: Held) {
        self.between_ticks(store, 0..0, held);
        self.statistics_reader.after_edit(&self.buffers, &mut Recorder::new(&self.gpu, None, &mut Timer::off()));
    }

    /// Whether the grid has the levels that the sizes need.
    pub fn suits(&self, sizes: &Sizes) -> bool {
        self.levels.has_same_classes(&Levels::of(sizes))
    }

    /// Takes up a change to the world or to the sizes. The solver must still suit the sizes: see [`Self::suits`].
    pub fn follow(&mut self, store: &Store, held: Held) {
        self.levels = Levels::of(&store.sizes);
        self.between_ticks(store, 0..0, held);
    }

    /// Discards the measured loads, after a change to the world has made them stale. A scene that was past the limit
    /// can then go on.
    pub fn forget_loads(&mut self) -> Result<()> {
        let mut readings = self.statistics_reader.readings()?;
        readings.ticks.iter_mut().for_each(|statistics| statistics.loads = Loads::default());
        self.planner.collapsed_ticks = 0;
        self.statistics_reader.resume(readings)
    }

    /// Copies changed balls from the store.
    pub fn adopt(&mut self, store: &Store, ids: Range<u32>, held: Held) {
        self.between_ticks(store, ids, held);
        self.run_for_chunks(store, "contacts/sync/adopt");
        if store.world.spin {
            self.run_for_chunks(store, "contacts/sync/adopt_spins");
        }
        self.remeasure(store, held);
    }

    /// Copies new balls from the store. The capacity must suffice: see [`Self::reserve`]. Unless the statistics already
    /// cover balls like them, [`Self::remeasure`] must follow.
    pub fn append(&mut self, store: &Store, ids: Range<u32>, held: Held) {
        self.buffers.set_count(&self.gpu, store.count);
        self.load(store, ids, held);
    }

    fn load(&self, store: &Store, ids: Range<u32>, held: Held) {
        self.between_ticks(store, ids.clone(), held);
        for piece in store.pieces(ids, u32::MAX) {
            let chunk = &store.chunks[piece.chunk];
            let (buffers, constants) = (&Vec::from_iter(chunk.buffers()), &[("FIRST_ID", chunk.slots().start.into())]);
            let options = StageOptions { buffers, constants, parity: 0 };
            let paths =
                ["contacts/sync/append"].into_iter().chain(store.world.spin.then_some("contacts/sync/append_spins"));
            let stages = Vec::from_iter(paths.map(|path| self.stage_builder().entry("edit", path, "append", options)));
            self.submit(stages.iter().map(|stage| stage.once(piece.count, piece.count)));
        }
    }

    /// Removes the balls that were erased in the store.
    pub fn drop_erased(&mut self, store: &Store, held: Held) {
        self.compact(store);
        self.remeasure(store, held);
    }

    fn compact(&mut self, store: &Store) {
        self.run_for_chunks(store, "contacts/sync/mark");
        self.submit(self.reorder.compact(&self.buffers, &self.still_grid));
        self.buffers.set_count(&self.gpu, store.count);
        self.between_ticks(store, 0..0, None);
    }

    /// Follows a compaction of the store. The buffer has the old slots of the balls, in the order of their new ones.
    pub fn renumber(&self, kept: &Buffer) {
        let own = [("kept", kept)];
        let stage = self.stage_builder().each_ball("edit", "contacts/sync/renumber", StageOptions::buffers(&own));
        self.submit(stage.all(&self.buffers));
    }

    /// Grows the capacity, if need be, to hold `more` balls. If it fails, nothing has changed.
    pub fn reserve(&mut self, store: &Store, more: u32, held: Held) -> Result<()> {
        let needed = u64::from(self.buffers.count) + u64::from(more);
        if needed <= self.capacity().into() {
            return Ok(());
        }
        let (gpu, fields) = (&self.gpu, store.fields());
        let wanted = (needed + needed / 2).min(solver_limit(gpu, fields)).max(needed);
        let mut larger = Buffers::new(gpu, fields, check_fit_of(gpu, wanted, fields, true)?, self.levels.count())?;
        larger.set_count(&self.gpu, self.buffers.count);
        let parts = [&self.buffers, &larger].map(|buffers| buffers.sections().concat());
        parts[0].iter().zip(&parts[1]).for_each(|(from, to)| from.copy_to(&self.gpu, to));
        self.move_to(store, larger, held)
    }

    /// Builds the stages again, after the store has replaced a buffer.
    pub fn rebind(&mut self, store: &Store, held: Held) -> Result<()> {
        self.move_to(store, self.buffers.clone(), held)
    }

    /// Builds the stages for these `buffers`, and keeps the planner, the plan and the statistics.
    fn move_to(&mut self, store: &Store, buffers: Buffers, held: Held) -> Result<()> {
        let mut rebuilt = Self::with_buffers(&self.gpu, store, buffers, self.levels.clone())?;
        rebuilt.statistics_reader.resume(self.statistics_reader.readings()?)?;
        *self = Self { planner: self.planner.clone(), plan: self.plan.clone(), ..rebuilt };
        self.between_ticks(store, 0..0, held);
        Ok(())
    }

    /// Writes each ball's pressure to `targets`, which has one buffer for each chunk of the store.
    pub fn write_pressures(&self, store: &Store, recorder: &mut Recorder, targets: &[Buffer]) {
        for (chunk, target) in store.chunks.iter().zip(targets) {
            let buffers = Vec::from_iter(chunk.buffers().chain([("tints", target)]));
            let stage =
                self.stage_builder().each_ball("colouring", "contacts/sync/pressure", StageOptions::buffers(&buffers));
            recorder.dispatch(stage.all(&self.buffers));
        }
    }
}
