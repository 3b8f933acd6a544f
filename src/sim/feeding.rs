//! What emitters and sinks need between ticks: new balls, and now and then the closing of the gaps that erased ones leave.

use super::flow::Due;
use super::state::compact::{compact, filled_slots};
use super::{Simulation, spawn};
use crate::{Error, Result};

/// The counters are taken once in this many ticks. With contacts, closing the solver's gaps costs about a tick.
const TICKS_PER_REAPING: u64 = 16;
/// The store is compacted once one in this many of its slots is empty, and at least [`MIN_GAPS`] are.
const SLOTS_PER_GAP: u32 = 8;
const MIN_GAPS: u32 = 1024;

impl Simulation {
    /// Prepares the next tick. What it does depends only on the state, so a run repeats however it is cut into calls.
    pub(super) fn feed(&mut self) -> Result<()> {
        if self.tick.is_multiple_of(TICKS_PER_REAPING) || self.store.flow.state.awaits_refusals {
            self.reap()?;
            let gaps = self.store.slots.saturating_sub(self.store.count);
            if gaps >= MIN_GAPS.max(self.store.slots / SLOTS_PER_GAP) {
                self.compact_store()?;
            }
        }
        self.emit()
    }

    /// Takes the flow's counters, and returns how many balls it has erased since the last time. Waits for the GPU.
    fn take_counters(&mut self) -> Result<u32> {
        let counters = self.store.flow.read_counters(&self.gpu, true).wait()?;
        Ok(self.store.flow.state.add(&counters))
    }

    /// Brings the count and the solver up to date with the balls that the flow has erased.
    pub(super) fn reap(&mut self) -> Result<()> {
        if self.store.flow.state.is_empty() {
            return Ok(());
        }
        let erased = self.take_counters()?;
        self.drop_erased(erased)?;
        self.finish_starting()
    }

    fn compact_store(&mut self) -> Result<()> {
        let kept = filled_slots(&self.gpu, &self.store)?;
        let for_solver =
            self.mover.contacts().map(|_| self.gpu.storage::<u32>("the ids", kept.len() as u32)).transpose()?;
        compact(&self.gpu, &mut self.store, &kept)?;
        self.held = self.held.and_then(|(slot, target)| Some((kept.binary_search(&slot).ok()? as u32, target)));
        if let Some((contacts, buffer)) = self.mover.contacts().zip(for_solver) {
            self.gpu.write_at(&buffer, 0, &kept);
            contacts.renumber(&buffer);
        }
        self.rebind()
    }

    /// Makes the balls that are due from all emitters.
    fn emit(&mut self) -> Result<()> {
        let due = self.store.flow.state.due(self.world(), self.tick);
        let (more, mut sizes) = (due.iter().map(|batch| batch.sites.len() as u64).sum(), self.store.sizes.clone());
        if more == 0 {
            return Ok(());
        }
        due.iter().for_each(|batch| sizes.add(batch.swarm.radius, batch.sites.len() as f64));
        let needs_new_solver = self.needs_new_solver(&sizes, more);
        let slots = self.make_room(more, needs_new_solver).map_err(|error| match error {
            // The run so far is sound, so it ends as one that reached a limit, and its files are written.
            Error::DoesNotFit { .. } | Error::OutOfMemory { .. } => {
                Error::PastLimit(format!("the emitters have no room for more balls ({error}); add a sink or a `total`"))
            }
            other => other,
        })?;
        self.store.sizes = sizes;
        self.store.cover_frictions(&self.gpu, due.iter().map(|batch| batch.swarm.friction));

        let is_familiar = due.iter().all(|batch| self.store.flow.state.is_steady(batch.emitter));
        let mut next = slots.start;
        for Due { emitter, swarm, sites } in due {
            let own = next..next + sites.len() as u32;
            next = own.end;
            self.gpu.try_compute(|pass| {
                self.stages.editor.test_sites(pass, &self.store, &sites);
                spawn::generate(&self.gpu, pass, &self.store, &swarm, own.clone())?;
                self.stages.editor.admit(pass, &self.store, own, self.store.flow.state.refusal_counter(emitter))
            })?;
            self.store.flow.state.count_emitted(emitter, sites.len() as u64);
        }
        if needs_new_solver {
            // A new solver loads only the balls that exist, so it must know their number.
            let erased = self.take_counters()?;
            self.discount(erased);
        } else if let Some(contacts) = self.mover.contacts() {
            contacts.append(&self.store, slots, self.held);
            if !is_familiar {
                contacts.remeasure(&self.store, self.held);
            }
        }
        self.choose_mover(needs_new_solver)?;
        self.finish_starting()
    }
}
