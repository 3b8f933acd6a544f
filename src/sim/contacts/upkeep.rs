//! Keeping the solver's copy of the balls in step with the store, between ticks.

use std::ops::Range;

use glam::UVec2;
use serde::{Deserialize, Serialize};

use super::buffers::{Buffers, most_balls};
use super::layout::Step;
use super::levels::Levels;
use super::pace::Pace;
use super::survey::Findings;
use super::{Contacts, Held, exchange};
use crate::gpu::Access::{Read, Write};
use crate::gpu::{Part, Timer};
use crate::sim::{Store, check_fit};
use crate::{Result, shaders};

/// What the host carries from one tick to the next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Carried {
    /// It sets the size of the table of cells, and so the order of each list.
    pub capacity: u32,
    pace: Pace,
    findings: Findings,
}

impl Carried {
    /// Whether one from outside is safe to go on from.
    pub fn is_sound(&self, count: u32) -> bool {
        let Findings { speed, held_speed, travel, load, worst_load, .. } = self.findings;
        let is_measured = [speed, held_speed, travel, load, worst_load].iter().all(|value| (0.0..1e30).contains(value));
        count <= self.capacity && is_measured && self.pace.is_sound()
    }
}

impl Contacts {
    pub fn capacity(&self) -> u32 {
        self.buffers.capacity
    }

    /// Waits for the last tick.
    pub fn carried(&mut self) -> Result<Carried> {
        Ok(Carried { capacity: self.capacity(), pace: self.pace.clone(), findings: self.surveyor.findings()? })
    }

    /// What the GPU carries.
    pub fn parts(&self) -> Vec<Part> {
        self.buffers.parts()
    }

    /// Goes on from `carried`. The parts must be given what they held then.
    pub fn resume(&mut self, store: &Store, carried: &Carried) -> Result<()> {
        self.pace = carried.pace.clone();
        self.buffers.set_count(&self.gpu, store.count);
        self.between_ticks(store, 0..0, None);
        self.surveyor.resume(carried.findings)
    }

    /// Sets the uniforms, with the `ids` to take from the store. Any that are loaded go last.
    fn between_ticks(&self, store: &Store, ids: Range<u32>, held: Held) {
        let first_index = self.buffers.count.saturating_sub(ids.len() as u32);
        self.set_step(
            store,
            Step { ids: UVec2::new(ids.start, ids.end), first_index, ..self.pace.step(&store.world) },
            held,
        );
    }

    fn rebuild(&self) {
        self.gpu.submit(|encoder| self.search.rebuild(encoder, &mut Timer::off(), &self.buffers));
    }

    /// Forgets everything, and takes up the balls of `store`, whose potential energy is given.
    pub fn restart(&mut self, store: &Store, potential: f64) -> Result<()> {
        self.pace = Pace::new(self.levels.small);
        self.buffers.set_count(&self.gpu, store.next_id);
        self.between_ticks(store, 0..store.next_id, None);
        exchange::load(&self.gpu, store, &self.buffers);
        if store.count < store.next_id {
            self.compact(store);
        }
        self.gpu.submit(|encoder| self.search.reorder(encoder, &mut Timer::off(), &self.buffers));
        self.rebuild();
        // Without its forces, a pile read from a file would fall into itself and bounce.
        let totals = self.census.take(&self.gpu, &self.buffers, false)?;
        if let Some(stiffness) = totals.pile_stiffness(&store.world, store.count, potential) {
            self.pace.start_firm(&store.world, stiffness);
            self.between_ticks(store, 0..0, None);
            let b = &self.buffers;
            let prime = b.stage(&self.gpu, shaders::PRIME, |slab| {
                [(Read, &b.motions), (Write, &b.bodies), (Write, &b.statuses), (Write, &slab.lists)]
            });
            self.gpu.compute(|pass| prime.run(pass, b));
        }
        self.surveyor.resume(Findings::default())?;
        self.aim(store, None);
        self.surveyor.findings().map(drop)
    }

    /// Tells the next tick's plan of the balls as they are, and where the held one is wanted.
    pub fn aim(&mut self, store: &Store, held: Held) {
        self.between_ticks(store, 0..0, held);
        self.surveyor.after_edit(&self.gpu, &self.buffers);
    }

    /// Whether the grid has the levels that the sizes need.
    pub fn suits(&self, store: &Store) -> bool {
        self.levels.are_those_of(&Levels::of(&store.sizes))
    }

    /// After the world or the sizes have changed in a way that it still suits.
    pub fn follow(&mut self, store: &Store, held: Held) {
        self.levels = Levels::of(&store.sizes);
        self.pace.set_small_radius(self.levels.small);
        self.between_ticks(store, 0..0, held);
    }

    /// Takes up balls that were changed in the store.
    pub fn adopt(&mut self, store: &Store, ids: Range<u32>, have_moved: bool, held: Held) {
        self.between_ticks(store, ids, held);
        exchange::adopt(&self.gpu, store, &self.buffers);
        if have_moved {
            self.rebuild();
        }
        self.aim(store, held);
    }

    /// Takes up new balls, for which there is room.
    pub fn append(&mut self, store: &Store, ids: Range<u32>, held: Held) {
        self.buffers.set_count(&self.gpu, store.count);
        self.between_ticks(store, ids, held);
        exchange::load(&self.gpu, store, &self.buffers);
        self.rebuild();
        self.aim(store, held);
    }

    pub fn drop_erased(&mut self, store: &Store, held: Held) {
        self.compact(store);
        self.rebuild();
        self.aim(store, held);
    }

    fn compact(&mut self, store: &Store) {
        self.gpu.compute(|pass| {
            exchange::mark_kept(&self.gpu, pass, store, &self.buffers);
            self.search.compact(pass, &self.buffers);
        });
        self.buffers.set_count(&self.gpu, store.count);
    }

    /// Makes room for `more` balls. If it fails, nothing has changed.
    pub fn reserve(&mut self, store: &Store, more: u32, held: Held) -> Result<()> {
        let needed = u64::from(self.buffers.count) + u64::from(more);
        if needed <= self.capacity().into() {
            return Ok(());
        }
        let wanted = (needed + needed / 2).min(most_balls(&self.gpu)).max(needed);
        let mut roomier = Buffers::new(&self.gpu, check_fit(&self.gpu, wanted, true)?, &self.levels, &store.world)?;
        roomier.set_count(&self.gpu, self.buffers.count);
        self.parts().iter().zip(roomier.parts()).for_each(|(from, to)| from.copy_to(&self.gpu, &to));
        self.move_to(store, roomier, held)
    }

    /// After the store has replaced a buffer.
    pub fn rewire(&mut self, store: &Store, held: Held) -> Result<()> {
        self.move_to(store, self.buffers.clone(), held)
    }

    fn move_to(&mut self, store: &Store, buffers: Buffers, held: Held) -> Result<()> {
        let mut wired = Self::wire(&self.gpu, store, buffers, self.levels.clone())?;
        wired.surveyor.resume(self.surveyor.findings()?)?;
        *self = Self { pace: self.pace.clone(), ..wired };
        self.between_ticks(store, 0..0, held);
        Ok(())
    }
}
