//! Keeps the solver's copy of the balls in step with the store, between ticks.
//!
//! Ticks write motions to the store. Edits go the other way, and leave the contacts of all other balls as they are.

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
use super::plan::{Loads, Plan, Planner, Readings, Stiffness, firmness_for};
use super::stage::{Extras, Stage, Wiring};
use super::{Contacts, Held};
use crate::Result;
use crate::gpu::{Dispatch, Recorder, Timer};
use crate::scene::Sizes;
use crate::shaders::constants::TICK;
use crate::sim::state::Store;
use crate::sim::state::budget::{check_fit, solver_limit};

fn for_chunks(wiring: Wiring, store: &Store, name: &'static str, path: &'static str) -> Vec<Stage> {
    store
        .chunks
        .iter()
        .map(|chunk| wiring.each_ball(name, path, Extras::buffers(&Vec::from_iter(chunk.buffers()))))
        .collect()
}

/// The stages that copy every ball's motion to the store. Only they run often enough to be bound ahead.
pub fn publishers(wiring: Wiring, store: &Store) -> Vec<Stage> {
    for_chunks(wiring, store, "copying", "contacts/sync/publish")
}

impl Contacts {
    fn submit<'a>(&self, work: impl IntoIterator<Item = Dispatch<'a>>) {
        Recorder::new(&self.gpu, None, &mut Timer::off()).dispatch(work);
    }

    fn run_for_chunks(&self, store: &Store, path: &'static str) {
        self.submit(for_chunks(self.wiring(), store, "edit", path).iter().flat_map(|stage| stage.all(&self.buffers)));
    }

    /// Sets the uniforms, with the `ids` to take from the store. Any that are appended go last.
    fn between_ticks(&self, store: &Store, ids: Range<u32>, held: Held) {
        let first_index = self.buffers.count.saturating_sub(ids.len() as u32);
        self.set_step(store, held, Step { ids: UVec2::new(ids.start, ids.end), first_index, ..Step::default() });
    }

    pub fn capacity(&self) -> u32 {
        self.buffers.capacity
    }

    /// Forgets everything, and takes up the balls of `store`, whose potential energy is given.
    pub fn restart(&mut self, store: &Store, potential: f64, held: Held) -> Result<()> {
        (self.planner, self.plan) = (Planner::default(), Plan::idle(self.levels.small));
        self.buffers.set_count(&self.gpu, store.next_id);
        self.load(store, 0..store.next_id, None);
        if store.count < store.next_id {
            self.compact(store);
        }
        self.submit(self.reorder.sort(&self.buffers, &self.still_grid, false));

        // Without its forces, a pile read from a file would fall into itself and bounce.
        let found = self.measure_overlap()?.pile_stiffness(&store.world, store.count, potential);
        let firmness = found.map(|stiffness| firmness_for(&store.world, stiffness));
        self.buffers.set_last_substep(&self.gpu, if firmness.is_some() { 0.0 } else { TICK });
        if let Some(firmness) = firmness {
            self.planner.stiffness = Stiffness::known(firmness);
            self.submit(self.wiring().each_ball("edit", "contacts/sync/press", Extras::default()).all(&self.buffers));
        }
        if store.world.gravity != Vec2::ZERO {
            self.compile_springs(store);
        }
        self.gauge.resume(Readings::default())?;
        self.aim(store, held);
        Ok(())
    }

    /// Tells the next tick's plan of the balls as they are, and where the held one is wanted.
    pub fn aim(&mut self, store: &Store, held: Held) {
        self.between_ticks(store, 0..0, held);
        self.gauge.after_edit(&self.buffers, &mut Recorder::new(&self.gpu, None, &mut Timer::off()));
    }

    /// Whether the grid has the levels that the sizes need.
    pub fn suits(&self, sizes: &Sizes) -> bool {
        self.levels.are_those_of(&Levels::of(sizes))
    }

    /// After the world or the sizes have changed in a way that it still suits.
    pub fn follow(&mut self, store: &Store, held: Held) {
        self.levels = Levels::of(&store.sizes);
        self.between_ticks(store, 0..0, held);
    }

    /// After the world has changed what the springs bear, or how. A scene that was past the limit can then go on.
    pub fn forget_loads(&mut self) -> Result<()> {
        let mut readings = self.gauge.readings()?;
        readings.ticks.iter_mut().for_each(|statistics| statistics.loads = Loads::default());
        self.planner.collapsed_ticks = 0;
        self.gauge.resume(readings)
    }

    /// Takes up balls that were changed in the store.
    pub fn adopt(&mut self, store: &Store, ids: Range<u32>, held: Held) {
        self.between_ticks(store, ids, held);
        self.run_for_chunks(store, "contacts/sync/adopt");
        self.aim(store, held);
    }

    /// Takes up new balls, for which there is room.
    pub fn append(&mut self, store: &Store, ids: Range<u32>, held: Held) {
        self.buffers.set_count(&self.gpu, store.count);
        self.load(store, ids, held);
        self.aim(store, held);
    }

    fn load(&self, store: &Store, ids: Range<u32>, held: Held) {
        self.between_ticks(store, ids, held);
        for chunk in &store.chunks {
            let append = self.wiring().entry(
                "edit",
                "contacts/sync/append",
                "append",
                Extras::buffers(&Vec::from_iter(chunk.buffers())),
            );
            self.submit([append.once(chunk.count, chunk.count)]);
        }
        self.run_for_chunks(store, "contacts/sync/adopt");
    }

    pub fn drop_erased(&mut self, store: &Store, held: Held) {
        self.compact(store);
        self.aim(store, held);
    }

    fn compact(&mut self, store: &Store) {
        self.run_for_chunks(store, "contacts/sync/mark");
        self.submit(self.reorder.compact(&self.buffers, &self.still_grid));
        self.buffers.set_count(&self.gpu, store.count);
        self.between_ticks(store, 0..0, None);
    }

    /// Makes room for `more` balls. If it fails, nothing has changed.
    pub fn reserve(&mut self, store: &Store, more: u32, held: Held) -> Result<()> {
        let needed = u64::from(self.buffers.count) + u64::from(more);
        if needed <= self.capacity().into() {
            return Ok(());
        }
        let wanted = (needed + needed / 2).min(solver_limit(&self.gpu)).max(needed);
        let mut roomier = Buffers::new(&self.gpu, check_fit(&self.gpu, wanted, true)?, self.levels.count())?;
        roomier.set_count(&self.gpu, self.buffers.count);
        let parts = [&self.buffers, &roomier].map(|buffers| buffers.sections().concat());
        parts[0].iter().zip(&parts[1]).for_each(|(from, to)| from.copy_to(&self.gpu, to));
        self.move_to(store, roomier, held)
    }

    /// After the store has replaced a buffer.
    pub fn rewire(&mut self, store: &Store, held: Held) -> Result<()> {
        self.move_to(store, self.buffers.clone(), held)
    }

    fn move_to(&mut self, store: &Store, buffers: Buffers, held: Held) -> Result<()> {
        let mut wired = Self::wire(&self.gpu, store, buffers, self.levels.clone())?;
        wired.gauge.resume(self.gauge.readings()?)?;
        *self = Self { planner: self.planner.clone(), plan: self.plan.clone(), ..wired };
        self.between_ticks(store, 0..0, held);
        Ok(())
    }

    pub fn write_pressures(&self, store: &Store, recorder: &mut Recorder, targets: &[Buffer]) {
        for (chunk, target) in store.chunks.iter().zip(targets) {
            let buffers = Vec::from_iter(chunk.buffers().chain([("tints", target)]));
            let stage = self.wiring().each_ball("colouring", "contacts/sync/pressure", Extras::buffers(&buffers));
            recorder.dispatch(stage.all(&self.buffers));
        }
    }
}
