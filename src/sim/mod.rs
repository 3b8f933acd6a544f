//! The simulation: balls in GPU buffers, and the stages that make, move, find and measure them.

mod budget;
mod checkpoint;
pub(crate) mod contacts;
mod flight;
mod lattice;
pub(crate) mod layout;
mod measure;
mod pick;
mod place;
mod read;
mod space;
mod spawn;
mod store;

use std::ops::Range;

use glam::{DVec2, Vec2};

pub(crate) use budget::DRAWING_BYTES_PER_BALL;
pub use budget::{BYTES_PER_COLLIDING_BALL, BYTES_PER_FREE_BALL, bytes_per_ball, check_fit, most_balls};
pub use checkpoint::Checkpoint;
pub use contacts::MOST_SUBSTEPS;
pub use measure::{Measurement, Overlap};
pub use pick::{Picked, Probe};
pub(crate) use store::Store;
pub use store::{Field, STATE_BYTES_PER_BALL};

use crate::gpu::{Gpu, Timer};
use crate::scene::{Ball, Scene, World, limits};
use crate::{Error, Result};

/// What moves the balls.
#[derive(Debug)]
enum Mover {
    Flight(flight::Flight),
    Contacts(Box<contacts::Contacts>),
}

/// Balls in a world, on a GPU. Methods submit their work in order, and wait for it only where they say so.
#[derive(Debug)]
pub struct Simulation {
    gpu: Gpu,
    store: Store,
    tick: u64,
    substeps: u64,
    held: contacts::Held,
    mover: Mover,
    placer: place::Placer,
    picker: pick::Picker,
    meter: measure::Meter,
}

impl Simulation {
    /// Validates the scene, checks that it fits, and makes its balls.
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        // The count comes first, because one that is far too large also grows the world past its limit.
        let count = check_fit(gpu, scene.count(), scene.has_contacts())?;
        scene.validate()?;
        let store = Store::new(gpu, &scene.world, count, scene.sizes().collect())?;
        spawn::spawn(gpu, &store, scene)?;
        budget::check_area(scene)?;
        let mut meter = measure::Meter::new(gpu, &store)?;
        let mover = if scene.has_contacts() {
            Mover::Contacts(Box::new(contacts::Contacts::new(gpu, &store, meter.measure(&store)?.potential)?))
        } else {
            Mover::Flight(flight::Flight::new(gpu, &store))
        };
        Ok(Self {
            gpu: gpu.clone(),
            tick: 0,
            held: None,
            substeps: 0,
            mover,
            placer: place::Placer::new(gpu, &store)?,
            picker: pick::Picker::new(gpu, &store)?,
            meter,
            store,
        })
    }

    /// Starts again, in the same buffers, from the scene that it was made from.
    pub fn restart(&mut self, scene: &Scene) -> Result<()> {
        scene.validate()?;
        let same_sizes = self.store.sizes == scene.sizes().collect();
        if scene.world != *self.world() || scene.count() != u64::from(self.count()) || !same_sizes {
            return Err(Error::Input("a restart needs the same scene; make a new simulation".into()));
        }
        (self.tick, self.substeps, self.held) = (0, 0, None);
        spawn::spawn(&self.gpu, &self.store, scene)?;
        let potential = self.measure()?.potential;
        self.contacts().map_or(Ok(()), |(contacts, store)| contacts.restart(store, potential))
    }

    fn contacts(&mut self) -> Option<(&mut contacts::Contacts, &Store)> {
        match &mut self.mover {
            Mover::Contacts(contacts) => Some((contacts, &self.store)),
            Mover::Flight(_) => None,
        }
    }

    /// The device that it runs on.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The walls and the forces.
    pub fn world(&self) -> &World {
        &self.store.world
    }

    /// The number of balls. Their ids are `0..count`.
    pub fn count(&self) -> u32 {
        self.store.count
    }

    /// The number of ticks so far.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// One more than the highest id so far.
    pub fn next_id(&self) -> u32 {
        self.store.count
    }

    /// The storage buffers of one field, each with the ids that it holds, in order.
    pub fn buffers(&self, field: Field) -> impl Iterator<Item = (Range<u32>, &wgpu::Buffer)> {
        let pieces = self.store.pieces(0..self.next_id(), u32::MAX);
        pieces.map(move |piece| (piece.first_id..piece.first_id + piece.count, &self.store.chunks[piece.chunk][field]))
    }

    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    /// The number of substeps so far. Without contacts, a tick is one.
    pub fn substeps(&self) -> u64 {
        self.substeps
    }

    /// Runs `ticks` more ticks. The result does not depend on how ticks are shared among calls. With contacts, each
    /// tick is planned from the one before, and waits for it; [`Self::is_ready`] says when it would not have to.
    pub fn advance(&mut self, ticks: u32) -> Result<()> {
        self.advance_timed(ticks, &mut Timer::off())
    }

    /// Whether one more tick can be submitted without waiting. Never blocks.
    pub fn is_ready(&mut self) -> Result<bool> {
        self.contacts().map_or(Ok(true), |(contacts, _)| contacts.is_ready())
    }

    /// As [`Self::advance`], with each stage timed.
    pub fn advance_timed(&mut self, ticks: u32, timer: &mut Timer) -> Result<()> {
        match &mut self.mover {
            Mover::Flight(flight) => {
                flight.advance(&self.gpu, &self.store, ticks, timer)?;
                self.substeps += u64::from(ticks);
                self.snap_held();
                timer.collect()?;
            }
            Mover::Contacts(contacts) => {
                for _ in 0..ticks {
                    self.substeps += u64::from(contacts.tick(&self.store, self.held, timer)?);
                    timer.collect()?;
                }
                contacts.publish(timer);
            }
        }
        self.tick += u64::from(ticks);
        self.gpu.check()
    }

    /// Starts to look for the ball at a point. [`Self::picked`] gives the answer; an earlier one is dropped.
    pub fn pick(&mut self, probe: Probe) {
        self.picker.request(&self.gpu, &self.store, probe);
    }

    /// `None` until the answer to [`Self::pick`] comes; then, once, the ball if there was one. Never blocks.
    pub fn picked(&mut self) -> Result<Option<Option<Picked>>> {
        self.picker.answer(&self.store)
    }

    /// Holds a ball's centre at `target`, or as near as the walls allow, and drops any other that was held. With
    /// contacts it gets there during the next tick, pushing others aside.
    pub fn hold(&mut self, id: u32, target: DVec2) -> Result<()> {
        self.check_ids(id..id.saturating_add(1))?;
        let held = Some((id, target));
        let before = std::mem::replace(&mut self.held, held);
        match self.contacts() {
            Some((contacts, store)) if before != held => contacts.aim(store, held),
            Some(_) => {}
            None => self.snap_held(),
        }
        Ok(())
    }

    /// Puts the held ball at its target at once, over anything between, for when no ticks are running.
    pub fn snap_held(&mut self) {
        if let Some((id, target)) = self.held {
            self.place(id, Some(target), Vec2::ZERO);
        }
    }

    fn place(&mut self, id: u32, position: Option<DVec2>, velocity: Vec2) {
        self.placer.place(&self.gpu, &self.store, id, position, velocity);
        let held = self.held;
        if let Some((contacts, store)) = self.contacts() {
            contacts.adopt(store, id, held);
        }
    }

    /// The id of the held ball.
    pub fn held(&self) -> Option<u32> {
        self.held.map(|(id, _)| id)
    }

    /// Lets go of the held ball, if there is one, with `velocity` in px/s.
    pub fn release(&mut self, velocity: Vec2) -> Result<()> {
        limits::VELOCITY.check_vector(velocity.into()).map_err(|flaw| Error::at("a throw", flaw))?;
        if let Some((id, _)) = self.held.take() {
            self.place(id, None, velocity);
        }
        Ok(())
    }

    /// Checks every ball and adds up the totals. Waits for the GPU.
    pub fn measure(&mut self) -> Result<Measurement> {
        self.meter.measure(&self.store)
    }

    /// How much the balls overlap, or `None` with collisions off. Waits for the GPU.
    pub fn overlap(&mut self) -> Result<Option<Overlap>> {
        let alone = self.world().collisions.then(Overlap::default);
        self.contacts().map_or(Ok(alone), |(contacts, _)| contacts.overlap().map(Some))
    }

    /// The balls with these ids. Waits for the GPU.
    pub fn read(&self, ids: Range<u32>) -> Result<Vec<Ball>> {
        let mut all = Vec::new();
        self.read_in_pieces(&[ids], |_, balls| {
            all.extend_from_slice(balls);
            Ok(())
        })?;
        Ok(all)
    }

    /// Gives `each` all the balls, in runs of bounded length, each with its first id.
    pub fn read_all(&self, each: impl FnMut(u32, &[Ball]) -> Result<()>) -> Result<()> {
        self.read_in_pieces(std::slice::from_ref(&(0..self.next_id())), each)
    }

    /// Gives `each` the balls of all the `ranges`, in runs of bounded length, each with its first id.
    pub fn read_in_pieces(&self, ranges: &[Range<u32>], each: impl FnMut(u32, &[Ball]) -> Result<()>) -> Result<()> {
        ranges.iter().try_for_each(|ids| self.check_ids(ids.clone()))?;
        read::read_in_pieces(&self.gpu, &self.store, ranges, each)
    }

    fn check_ids(&self, ids: Range<u32>) -> Result<()> {
        let count = self.count();
        if ids.end > count {
            return Err(Error::Input(format!(
                "there is no ball {}; the scene has {count}, numbered from 0",
                ids.end - 1
            )));
        }
        Ok(())
    }
}
