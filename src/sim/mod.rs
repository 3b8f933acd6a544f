//! The simulation: balls in GPU buffers, and the stages that make, move, find and measure them.

mod budget;
mod flight;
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
pub use budget::{BYTES_PER_FREE_BALL, most_balls};
pub use measure::Measurement;
pub use pick::{Picked, Probe};
pub(crate) use store::{Field, Store};

use crate::gpu::Gpu;
use crate::scene::{Ball, Scene, World, limits};
use crate::{Error, Result};

/// Balls in a world, on a GPU. Methods submit their work in order; only those that return data wait for it.
#[derive(Debug)]
pub struct Simulation {
    gpu: Gpu,
    store: Store,
    tick: u64,
    held: Option<(u32, DVec2)>,
    flight: flight::Flight,
    placer: place::Placer,
    picker: pick::Picker,
    meter: measure::Meter,
}

impl Simulation {
    /// Validates the scene, checks that it fits, and makes its balls.
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        // The count comes first, because one that is far too large also grows the world past its limit.
        let count = budget::admit(gpu, scene.count())?;
        scene.validate()?;
        let store = Store::new(gpu, &scene.world, count)?;
        spawn::spawn(gpu, &store, scene)?;
        Ok(Self {
            gpu: gpu.clone(),
            tick: 0,
            held: None,
            flight: flight::Flight::new(gpu, &store),
            placer: place::Placer::new(gpu, &store)?,
            picker: pick::Picker::new(gpu, &store)?,
            meter: measure::Meter::new(gpu, &store)?,
            store,
        })
    }

    /// Starts again from `scene`, in the same buffers. It must have the same world and count as before.
    pub fn restart(&mut self, scene: &Scene) -> Result<()> {
        scene.validate()?;
        if scene.world != *self.world() || scene.count() != u64::from(self.count()) {
            return Err(Error::Input("a restart needs the same world and count; make a new simulation".into()));
        }
        (self.tick, self.held) = (0, None);
        spawn::spawn(&self.gpu, &self.store, scene)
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

    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    /// Runs `ticks` more ticks. The result does not depend on how ticks are shared among calls.
    pub fn advance(&mut self, ticks: u32) -> Result<()> {
        self.flight.advance(&self.gpu, &self.store, ticks)?;
        self.tick += u64::from(ticks);
        if let Some((id, target)) = self.held {
            self.placer.place(&self.gpu, &self.store, id, target, Vec2::ZERO);
        }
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

    /// Holds a ball's centre at `target`, or as near as the walls allow, and drops any other that was held.
    pub fn hold(&mut self, id: u32, target: DVec2) -> Result<()> {
        self.check_ids(id..id.saturating_add(1))?;
        self.held = Some((id, target));
        self.placer.place(&self.gpu, &self.store, id, target, Vec2::ZERO);
        Ok(())
    }

    /// The id of the held ball.
    pub fn held(&self) -> Option<u32> {
        self.held.map(|(id, _)| id)
    }

    /// Lets go of the held ball, if there is one, with `velocity` in px/s.
    pub fn release(&mut self, velocity: Vec2) -> Result<()> {
        limits::VELOCITY.check_vector(velocity.into()).map_err(|flaw| Error::at("a throw", flaw))?;
        if let Some((id, target)) = self.held.take() {
            self.placer.place(&self.gpu, &self.store, id, target, velocity);
        }
        Ok(())
    }

    /// Checks every ball and adds up the totals. Waits for the GPU.
    pub fn measure(&mut self) -> Result<Measurement> {
        self.meter.measure(&self.store)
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
