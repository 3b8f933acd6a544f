//! What a simulation tells of itself. None of it changes a later tick.

use std::ops::Range;

use super::query::read;
use super::{Field, Measurement, Mover, Overlap, PlayerState, Sight, Simulation, bytes_per_ball};
use crate::scene::{Ball, Obstacle, Player, Sizes};
use crate::{Error, Result};

impl Simulation {
    /// As they were at tick 0.
    pub fn obstacles(&self) -> &[Obstacle] {
        &self.store.obstacles.list
    }

    /// As the scene gave it.
    pub fn player(&self) -> Option<&Player> {
        self.store.obstacles.player.as_ref()
    }

    /// The radii that its balls may have.
    pub fn sizes(&self) -> &Sizes {
        &self.store.sizes
    }

    /// About how much GPU memory its balls take, in bytes.
    pub fn memory_bytes(&self) -> u64 {
        let solver = if let Mover::Contacts(contacts) = &self.mover { contacts.capacity() } else { 0 };
        let [free, colliding] = [false, true].map(bytes_per_ball);
        u64::from(self.store.capacity()) * free + u64::from(solver) * (colliding - free)
    }

    /// The storage buffers of one field, each with the ids that it holds, in order. An edit may replace them.
    pub fn buffers(&self, field: Field) -> impl Iterator<Item = (Range<u32>, &wgpu::Buffer)> {
        self.store.chunks.iter().map(move |chunk| (chunk.ids(), &chunk[field]))
    }

    /// The position units of [`Field::Motion`] in a px, on each axis.
    pub fn units_per_px(&self) -> glam::DVec2 {
        self.store.space.units_per_px
    }

    /// Checks every ball and adds up the totals. Waits for the GPU.
    pub fn measure(&mut self) -> Result<Measurement> {
        self.settle()?;
        self.stages.meter.measure(&self.store)
    }

    /// Starts a [`Self::measure`] whose answer [`Self::measured`] gives. It waits unless [`Self::is_settled`].
    pub fn start_measuring(&mut self) -> Result<()> {
        self.settle().map(|()| self.stages.meter.request(&self.store))
    }

    /// The answer, once, when it has come. An edit may lose it. Never blocks.
    pub fn measured(&mut self) -> Result<Option<Measurement>> {
        self.stages.meter.try_take()
    }

    /// How much the balls overlap, or `None` with collisions off. Waits for the GPU.
    pub fn overlap(&mut self) -> Result<Option<Overlap>> {
        self.settle()?;
        let alone = self.world().collisions.then(Overlap::default);
        self.mover.contacts().map_or(Ok(alone), |contacts| contacts.overlap().map(Some))
    }

    /// Starts to look at a ball and the player, unless an earlier look is still to be taken from [`Self::watched`].
    pub fn watch(&mut self, id: Option<u32>) {
        if !self.watcher.is_busy() {
            self.watcher.request(&self.store, self.tick, id);
        }
    }

    /// The answer, once, when it has come. Never blocks.
    pub fn watched(&mut self) -> Result<Option<Sight>> {
        self.watcher.try_take(&self.store)
    }

    /// The player now, if there is one. Waits for the GPU.
    pub fn player_state(&mut self) -> Result<Option<PlayerState>> {
        self.watcher.request(&self.store, self.tick, None);
        self.watcher.take(&self.store).map(|sight| sight.player)
    }

    /// Those of the balls with these ids that are not erased. Waits for the GPU.
    pub fn read(&self, ids: Range<u32>) -> Result<Vec<Ball>> {
        let mut all = Vec::new();
        self.read_in_pieces(&[ids], |_, balls| {
            all.extend_from_slice(balls);
            Ok(())
        })?;
        Ok(all)
    }

    /// As [`Self::read_in_pieces`], for all the balls.
    pub fn read_all(&self, each: impl FnMut(u32, &[Ball]) -> Result<()>) -> Result<()> {
        self.read_in_pieces(std::slice::from_ref(&(0..self.next_id())), each)
    }

    /// Gives `each` the balls of all the `ranges`, in bounded runs of consecutive ids, each with its first id.
    pub fn read_in_pieces(&self, ranges: &[Range<u32>], each: impl FnMut(u32, &[Ball]) -> Result<()>) -> Result<()> {
        ranges.iter().try_for_each(|ids| self.check_ids(ids))?;
        read::read_in_pieces(&self.gpu, &self.store, ranges, each)
    }

    pub(super) fn check_ids(&self, ids: &Range<u32>) -> Result<()> {
        let (last, count) = (ids.end.saturating_sub(1), self.next_id());
        if ids.end > count {
            return Err(Error::Input(format!("there is no ball {last}; the scene has {count}, numbered from 0")));
        }
        Ok(())
    }
}
