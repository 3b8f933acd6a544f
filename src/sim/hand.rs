//! What a user does directly: holding and throwing a ball, and steering the player.

use glam::{DVec2, Vec2};

use super::{Change, Simulation, Steering};
use crate::scene::limits;
use crate::{Error, Result};

impl Simulation {
    /// Holds a ball's centre at `target`, or as near as the walls allow, and drops any other that was held. With
    /// contacts it gets there during the next tick, pushing others aside. It passes over obstacles.
    pub fn hold(&mut self, id: u32, target: DVec2) -> Result<()> {
        self.check_ids(&(id..id.saturating_add(1)))?;
        self.finish_starting()?;
        let held = self.slot_of(id).map(|slot| (slot, target));
        let before = std::mem::replace(&mut self.held, held);
        match self.mover.contacts() {
            Some(contacts) if before != held => contacts.remeasure(&self.store, held),
            Some(_) => {}
            None => self.snap_held()?,
        }
        Ok(())
    }

    /// Puts the held ball at its target at once, over anything between, for when no ticks are running.
    pub fn snap_held(&mut self) -> Result<()> {
        let Some((slot, target)) = self.held else { return Ok(()) };
        self.change_held(slot, &Change::resting_at(target))
    }

    /// The id of the held ball.
    pub fn held(&self) -> Option<u32> {
        self.held.map(|(slot, _)| self.store.ids.id_in(slot))
    }

    /// Lets go of the held ball, if there is one, with `velocity` in px/s.
    pub fn release(&mut self, velocity: Vec2) -> Result<()> {
        limits::VELOCITY.check_vector(velocity.into()).map_err(|flaw| Error::out_of_range("a throw", flaw))?;
        let Some((slot, _)) = self.held.take() else { return Ok(()) };
        self.change_held(slot, &Change { velocity: Some(velocity), ..Change::default() })
    }

    fn change_held(&mut self, slot: u32, to: &Change) -> Result<()> {
        if self.mover.contacts().is_some() {
            // The solver would take an erased ball that it still has for a changed one.
            self.finish_starting()?;
            self.reap()?;
        }
        self.change(slot..slot + 1, to)
    }

    /// Steers the player, if there is one, from the next tick on.
    pub fn steer(&self, steering: Steering) {
        self.store.obstacles.steer(&self.gpu, self.world(), steering);
    }
}
