//! Which ball is in which slot of the store.

use std::ops::Range;
use std::sync::Arc;

/// The ids of the slots, which rise with them. Until the store is first compacted, each slot's id is its number.
#[derive(Clone, Debug, Default)]
pub struct Ids {
    /// The ids of the slots that the last compaction filled.
    pub compacted: Arc<[u32]>,
    /// How many ids have lost their slots. Each later slot's id is its number plus this.
    pub dropped: u32,
}

impl Ids {
    pub fn id_in(&self, slot: u32) -> u32 {
        self.compacted.get(slot as usize).copied().unwrap_or(slot.saturating_add(self.dropped))
    }

    /// The first slot whose id is at least `id`.
    fn slot_from(&self, id: u32) -> u32 {
        let slot = self.compacted.partition_point(|&other| other < id) as u32;
        if (slot as usize) < self.compacted.len() { slot } else { id.saturating_sub(self.dropped).max(slot) }
    }

    /// The slots of those of the `ids` that have one.
    pub fn slots_of(&self, ids: &Range<u32>) -> Range<u32> {
        self.slot_from(ids.start)..self.slot_from(ids.end)
    }

    pub fn slot_of(&self, id: u32) -> Option<u32> {
        Some(self.slot_from(id)).filter(|&slot| self.id_in(slot) == id)
    }

    /// How many of the `slots`, from the first, have consecutive ids.
    pub fn consecutive(&self, slots: Range<u32>) -> u32 {
        if slots.start as usize >= self.compacted.len() {
            return slots.len() as u32;
        }
        slots.clone().zip(self.id_in(slots.start)..).take_while(|&(slot, id)| self.id_in(slot) == id).count() as u32
    }

    /// The ids after only the `kept` of all `slots` are packed together.
    pub fn keeping(&self, kept: &[u32], slots: u32) -> Self {
        let compacted = kept.iter().map(|&slot| self.id_in(slot)).collect();
        Self { compacted, dropped: self.dropped + slots - kept.len() as u32 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_follow_their_balls_through_compactions() {
        let ids = Ids::default().keeping(&[1, 2, 5, 6], 8).keeping(&[0, 1, 3, 5], 7);
        assert_eq!([0, 1, 2, 3, 4, 5].map(|slot| ids.id_in(slot)), [1, 2, 6, 9, 11, 12]);
        assert_eq!([0, 2, 5, 9, 10, 11].map(|id| ids.slot_of(id)), [None, Some(1), None, Some(3), None, Some(4)]);
        assert_eq!([0..2, 3..6, 6..13, 10..11].map(|range| ids.slots_of(&range)), [0..1, 2..2, 2..6, 4..4]);
        assert_eq!([0..6, 2..6, 4..6].map(|slots| ids.consecutive(slots)), [2, 1, 2]);
    }
}
