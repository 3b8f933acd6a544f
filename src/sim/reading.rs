//! The methods that read a simulation's state. None of them changes a later tick.

use std::ops::Range;

use super::query::{read, watch};
use super::state::budget::ball_bytes;
use super::{Field, Measurement, Mover, Overlap, Picked, Probe, Sight, Simulation};
use crate::gpu::Pending;
use crate::scene::{Ball, Emitter, Images, Obstacle, Player, Sink, Sizes};
use crate::{Error, Result};

impl Simulation {
    /// The obstacles, at their positions of tick 0.
    pub fn obstacles(&self) -> &[Obstacle] {
        &self.store.obstacles.list
    }

    /// How far each obstacle has fallen, in px along y. It is empty if none falls.
    pub fn falls(&self) -> Pending<Vec<f64>> {
        self.store.obstacles.read_falls(&self.gpu)
    }

    /// The emitters.
    pub fn emitters(&self) -> &[Emitter] {
        &self.store.flow.state.emitters
    }

    /// The sinks.
    pub fn sinks(&self) -> &[Sink] {
        &self.store.flow.state.sinks
    }

    /// How many balls have entered each sink so far.
    pub fn sink_counts(&self) -> Pending<Vec<u64>> {
        if self.sinks().is_empty() {
            return Pending::known(Ok(Vec::new()));
        }
        let mut state = self.store.flow.state.clone();
        self.store.flow.read_counters(&self.gpu, false).map(move |counters| {
            state.add(&counters);
            state.sunk
        })
    }

    /// The player, as the scene defined it.
    pub fn player(&self) -> Option<&Player> {
        self.store.obstacles.player.as_ref()
    }

    /// The scene's images.
    pub fn images(&self) -> &Images {
        &self.store.images
    }

    /// The radii that its balls may have.
    pub(crate) fn sizes(&self) -> &Sizes {
        &self.store.sizes
    }

    /// About how much GPU memory its balls take, in bytes.
    pub(crate) fn memory_bytes(&self) -> u64 {
        let solver = if let Mover::Contacts(contacts) = &self.mover { contacts.capacity() } else { 0 };
        let [free, colliding] = [false, true].map(|with_contacts| ball_bytes(self.store.fields(), with_contacts));
        u64::from(self.store.capacity()) * free + u64::from(solver) * (colliding - free)
    }

    /// The storage buffers of one field, each with its slots, in order. An edit or an emitter may replace them. A
    /// field that the world lacks has none.
    pub fn buffers(&self, field: Field) -> impl Iterator<Item = (Range<u32>, &wgpu::Buffer)> {
        self.store
            .chunks
            .iter()
            .filter(move |_| self.store.fields().has(field))
            .map(move |chunk| (chunk.slots(), &chunk[field]))
    }

    /// Where a ball is in [`Self::buffers`]. That is its id, except in a world that has had emitters or sinks: there
    /// erased balls lose their slots now and then, and the others move up.
    pub fn slot_of(&self, id: u32) -> Option<u32> {
        self.store.slot_of(id)
    }

    /// How many position units of [`Field::Motion`] make a px, on each axis.
    pub fn units_per_px(&self) -> glam::DVec2 {
        self.store.space.units_per_px
    }

    /// Checks every ball and adds up the totals. Waits for the GPU.
    pub fn measure(&mut self) -> Result<Measurement> {
        self.start_measuring().wait()
    }

    /// As [`Self::measure`], without waiting for the answer.
    pub fn start_measuring(&mut self) -> Pending<Measurement> {
        match self.settle() {
            Ok(()) => self.stages.meter.request(&self.gpu, &self.store),
            Err(error) => Pending::known(Err(error)),
        }
    }

    /// Measures how much the balls overlap. With collisions off, the answer is `None`.
    pub fn overlap(&mut self) -> Pending<Option<Overlap>> {
        match (self.settle(), &self.mover) {
            (Ok(()), Mover::Contacts(contacts)) => contacts.overlap().map(Some),
            (settled, _) => Pending::known(settled.map(|()| self.world().collisions.then(Overlap::default))),
        }
    }

    /// Finds the ball at a point, if there is one.
    pub fn pick(&self, probe: Probe) -> Pending<Option<Picked>> {
        self.stages.picker.request(&self.gpu, &self.store, probe)
    }

    /// Reads the player and, with an `id`, one ball. It is cheap enough for every frame.
    pub fn watch(&self, id: Option<u32>) -> Pending<Sight> {
        watch::watch(&self.gpu, &self.store, self.tick, id)
    }

    /// As [`Self::read`], without waiting for the answer. The balls must fit in one buffer of the device.
    pub fn start_reading(&self, ids: Range<u32>) -> Pending<Vec<Ball>> {
        match self.check_ids(&ids) {
            Ok(()) => read::read_at_once(&self.gpu, &self.store, self.store.ids.slots_of(&ids)),
            Err(error) => Pending::known(Err(error)),
        }
    }

    /// Reads the balls with these ids, leaving out erased ones. Waits for the GPU.
    pub fn read(&self, ids: Range<u32>) -> Result<Vec<Ball>> {
        let mut all = Vec::new();
        self.read_in_pieces(&[ids], |_, balls| {
            all.extend_from_slice(balls);
            Ok(())
        })?;
        Ok(all)
    }

    /// Gives `each` all the balls, in bounded runs of consecutive ids, each with its first id. Waits for the GPU.
    pub fn read_all(&self, each: impl FnMut(u32, &[Ball]) -> Result<()>) -> Result<()> {
        self.read_in_pieces(std::slice::from_ref(&(0..self.next_id())), each)
    }

    /// As [`Self::read_all`], for these ids only.
    pub(crate) fn read_in_pieces(
        &self,
        ranges: &[Range<u32>],
        each: impl FnMut(u32, &[Ball]) -> Result<()>,
    ) -> Result<()> {
        ranges.iter().try_for_each(|ids| self.check_ids(ids))?;
        let slots = Vec::from_iter(ranges.iter().map(|ids| self.store.ids.slots_of(ids)));
        read::read_in_pieces(&self.gpu, &self.store, &slots, each)
    }

    pub(super) fn check_ids(&self, ids: &Range<u32>) -> Result<()> {
        if ids.end > self.next_id() {
            return Err(Error::NoSuchBall { id: ids.end - 1, next_id: self.next_id() });
        }
        Ok(())
    }
}
