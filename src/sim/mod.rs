//! The simulation: balls in GPU buffers, and the stages that make, move, change, find and measure them.
//!
//! It reads a [`Scene`] and the caller's edits. It writes the store (see `state`), which drawing and queries read.

mod checkpoint;
pub(crate) mod common;
pub(crate) mod contacts;
mod edit;
mod editing;
mod feeding;
mod flight;
mod flow;
mod gauging;
mod hand;
mod header;
mod obstacles;
mod query;
mod reading;
mod removing;
mod spawn;
mod state;
mod view;

pub use checkpoint::Checkpoint;
pub use contacts::{MAX_SUBSTEPS, Overlap};
pub use edit::{Change, Edit, MAX_POURED};
pub(crate) use header::Header;
pub use obstacles::{PlayerState, Steering};
pub use query::forces::Forces;
pub use query::measure::Measurement;
pub use query::pick::{Picked, Probe};
pub use query::watch::Sight;
pub use state::Field;
pub(crate) use state::budget::DRAWING_BYTES_PER_BALL;
pub use state::budget::{
    BYTES_PER_COLLIDING_BALL, BYTES_PER_FREE_BALL, bytes_per_ball, check_fit, most_balls, most_balls_in,
};
pub(crate) use state::fields::STORE_BYTES_PER_BALL;
pub(crate) use view::StateView;

use self::common::Space;
use self::contacts::Contacts;
use self::flight::Passes;
use self::flow::{Flow, FlowState};
use self::query::{measure, pick};
use self::state::budget::{self, check_fit_of};
use self::state::{Fields, Store};
use crate::Result;
use crate::gpu::{Gpu, Recorder, Timer};
use crate::scene::{Scene, World};

/// What moves the balls.
#[derive(Debug)]
enum Mover {
    Flight(flight::Flight),
    Contacts(Box<Contacts>),
}

impl Mover {
    /// Makes an empty contact solver if a `solver_capacity` is given, and free flight otherwise.
    fn new(gpu: &Gpu, store: &Store, solver_capacity: Option<u32>) -> Result<Self> {
        match solver_capacity {
            Some(capacity) => Contacts::empty(gpu, store, capacity).map(Box::new).map(Self::Contacts),
            None => flight::Flight::new(gpu, store).map(Self::Flight),
        }
    }

    fn contacts(&mut self) -> Option<&mut Contacts> {
        if let Self::Contacts(contacts) = self { Some(contacts) } else { None }
    }
}

/// The stages other than the mover. They are bound to one generation of the store's buffers.
#[derive(Debug)]
struct Stages {
    generation: u64,
    editor: edit::Editor,
    picker: pick::Picker,
    meter: measure::Meter,
}

impl Stages {
    fn new(gpu: &Gpu, store: &Store) -> Result<Self> {
        Ok(Self {
            generation: store.generation,
            editor: edit::Editor::new(gpu, store)?,
            picker: pick::Picker::new(gpu, store)?,
            meter: measure::Meter::new(gpu, store)?,
        })
    }
}

/// Balls in a world, on a GPU.
///
/// Methods submit their work in order. A tick, an edit or a measurement first waits for any readback that it depends
/// on, which [`Self::is_ready`] tells of beforehand. Otherwise methods wait only where they say so.
#[derive(Debug)]
pub struct Simulation {
    gpu: Gpu,
    store: Store,
    tick: u64,
    substeps: u64,
    /// The tick from which the store's impulses are added up.
    forces_taken_at: u64,
    held: contacts::Held,
    mover: Mover,
    stages: Stages,
    /// What decided the places of the balls that this store started with, if they collide. A restart with the same
    /// placement is known to fit.
    placement: Option<spawn::Placement>,
}

impl Simulation {
    /// Validates the scene, checks that it fits, and makes its balls. Waits for the GPU.
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let mut sim = gpu.block_on(Self::start(gpu, scene))?;
        sim.settle().and_then(|()| gpu.wait()).map(|()| sim)
    }

    /// As [`Self::new`], without blocking.
    pub async fn start(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        // The count comes first, because one that is far too large also grows the world past its limit.
        let count = check_fit_of(gpu, scene.count(), Fields::of(&scene.world), scene.has_contacts())?;
        scene.validate()?;
        obstacles::check_patrols(&scene.obstacles)?;
        let mut store = Store::new(gpu, &scene.world, Space::of(&scene.world, &scene.obstacles), scene.player)?;
        store.flow = Flow::new(gpu, FlowState::new(&scene.emitters, &scene.sinks))?;
        store.images = scene.images.clone();
        store.extend(gpu, count)?;
        store.set_obstacles(gpu, scene.obstacles.clone(), 0)?;
        store.sizes = scene.sizes().collect();
        store.cover_frictions(gpu, scene.balls.iter().map(|ball| ball.friction.into()));
        store.cover_frictions(gpu, scene.swarms.iter().map(|swarm| swarm.friction));
        spawn::spawn(gpu, &store, scene).await?;
        budget::check_area(&scene.world, scene.area(), scene.count())?;
        let mover = Mover::new(gpu, &store, scene.has_contacts().then_some(store.slots))?;
        let placement = scene.has_contacts().then(|| spawn::Placement::of(scene));
        let mut sim = Self { placement, ..Self::assemble(gpu, store, mover)? };
        sim.restart_contacts();
        Ok(sim)
    }

    fn assemble(gpu: &Gpu, store: Store, mover: Mover) -> Result<Self> {
        let stages = Stages::new(gpu, &store)?;
        let gpu = gpu.clone();
        Ok(Self { gpu, store, tick: 0, substeps: 0, forces_taken_at: 0, held: None, mover, stages, placement: None })
    }

    /// Starts again from `scene`, in the same buffers if they suit it. If it is refused, nothing has changed. Waits
    /// for the GPU.
    pub fn restart(&mut self, scene: &Scene) -> Result<()> {
        self.settle()?;
        let Store { world, obstacles, flow, count, sizes, .. } = &self.store;
        let is_alike = (world, &obstacles.list, obstacles.player) == (&scene.world, &scene.obstacles, scene.player)
            && [self.next_id(), *count].map(u64::from) == [scene.count(); 2]
            && flow.state.is_empty() && scene.emitters.is_empty() && scene.sinks.is_empty()
            && self.store.space == Space::of(&scene.world, &scene.obstacles)
            && self.store.images == scene.images
            && *sizes == scene.sizes().collect()
            // Balls that must not overlap may turn out not to fit, and by then they have replaced the old ones.
            && (!scene.has_contacts() || self.placement == Some(spawn::Placement::of(scene)));
        if !is_alike {
            return Self::new(&self.gpu, scene).map(|new| *self = new);
        }
        scene.validate()?;
        self.stop_measuring_forces()?;
        (self.tick, self.substeps, self.held) = (0, 0, None);
        self.store.obstacles.restart(&self.gpu, &scene.world);
        self.store.set_obstacles(&self.gpu, scene.obstacles.clone(), 0)?;
        self.gpu.block_on(spawn::spawn(&self.gpu, &self.store, scene))?;
        self.restart_contacts();
        self.settle().and_then(|()| self.gpu.wait())
    }

    /// Makes the solver, if there is one, load the store's balls afresh.
    fn restart_contacts(&mut self) {
        if let Some(contacts) = self.mover.contacts() {
            let potential = self.stages.meter.request(&self.gpu, &self.store).map(|totals| totals.potential);
            contacts.restart(&self.store, potential);
        }
    }

    /// Finishes the solver's restart, if one is under way.
    fn finish_starting(&mut self) -> Result<()> {
        self.mover.contacts().map_or(Ok(()), |contacts| contacts.finish_restart(&self.store, self.held))
    }

    /// Switches between free flight and the contact solver, as the world and the count now need. The solver forgets its
    /// forces if it is started `afresh`, or if its grid no longer suits the sizes.
    fn choose_mover(&mut self, afresh: bool) -> Result<()> {
        let is_wanted = self.store.world.has_contacts(self.store.count.into());
        match (self.mover.contacts(), is_wanted) {
            (Some(contacts), true) if !afresh && contacts.suits(&self.store.sizes) => {
                contacts.follow(&self.store, self.held)
            }
            (_, true) => {
                let capacity = check_fit_of(&self.gpu, self.store.slots.into(), self.store.fields(), true)?;
                self.mover = Mover::new(&self.gpu, &self.store, Some(capacity))?;
                self.restart_contacts();
            }
            (Some(_), false) => self.mover = Mover::new(&self.gpu, &self.store, None)?,
            (None, false) => {}
        }
        Ok(())
    }

    /// Binds everything again if the store has replaced a buffer.
    fn rebind(&mut self) -> Result<()> {
        if self.stages.generation == self.store.generation {
            return Ok(());
        }
        self.stages = Stages::new(&self.gpu, &self.store)?;
        match self.mover.contacts() {
            Some(contacts) => contacts.rebind(&self.store, self.held)?,
            None => self.mover = Mover::new(&self.gpu, &self.store, None)?,
        }
        Ok(())
    }

    /// The device that it runs on.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The walls and the forces.
    pub fn world(&self) -> &World {
        &self.store.world
    }

    /// The number of balls. It still has those that emitters and sinks erased in the last 16 ticks, which
    /// [`Measurement::count`] does not.
    pub fn count(&self) -> u32 {
        self.store.count
    }

    /// The id that the next new ball gets. Until one is erased, it is the count.
    pub fn next_id(&self) -> u32 {
        self.store.next_id()
    }

    /// The number of ticks so far.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The simulated time so far, in s.
    pub fn time(&self) -> f64 {
        self.tick as f64 / f64::from(crate::scene::TICKS_PER_SECOND)
    }

    /// The number of substeps so far. Without contacts, a tick is one, unless an obstacle turns or shakes quickly.
    pub fn substeps(&self) -> u64 {
        self.substeps
    }

    pub(crate) fn view(&self) -> StateView<'_> {
        let contacts = if let Mover::Contacts(contacts) = &self.mover { Some(&**contacts) } else { None };
        StateView { store: &self.store, contacts }
    }

    /// Runs `ticks` more ticks. The result does not depend on how ticks are shared among calls. With contacts, each
    /// tick is planned from the last but one, and waits for it; after [`Self::is_ready`] it does not have to. A scene
    /// that needs more than [`MAX_SUBSTEPS`] stops with [`crate::Error::PastLimit`], in the state that it had reached.
    pub fn advance(&mut self, ticks: u32) -> Result<()> {
        self.run_ticks(ticks, Passes::Fewest, None, &mut Timer::off())
    }

    /// As [`Self::advance`], and with the same result, but free flight makes one pass over the balls for each tick. That
    /// is how a frame loop loads the GPU's memory, so it is what benchmarks time.
    pub fn advance_tick_by_tick(&mut self, ticks: u32) -> Result<()> {
        self.advance_timed(ticks, &mut Timer::off())
    }

    /// Whether the GPU has done all that the next tick or edit depends on. It takes the readbacks that have arrived,
    /// and never blocks.
    pub fn is_ready(&mut self) -> Result<bool> {
        while self.stages.editor.is_ready()? && self.mover.contacts().map_or(Ok(true), |it| it.is_ready())? {
            if self.is_settled() {
                return Ok(true);
            }
            self.take_next_answer()?;
        }
        Ok(false)
    }

    /// As [`Self::advance_tick_by_tick`], with each stage timed.
    pub(crate) fn advance_timed(&mut self, ticks: u32, timer: &mut Timer) -> Result<()> {
        self.run_ticks(ticks, Passes::OneEachTick, None, timer)
    }

    /// Records one tick into the caller's `encoder`, which must be submitted before any other tick or edit. It is not
    /// cut into submissions, so keeping it clear of a driver's watchdog is up to the caller.
    pub fn record_tick(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        self.run_ticks(1, Passes::OneEachTick, Some(encoder), &mut Timer::off())
    }

    fn run_ticks(
        &mut self,
        ticks: u32,
        passes: Passes,
        mut encoder: Option<&mut wgpu::CommandEncoder>,
        timer: &mut Timer,
    ) -> Result<()> {
        self.settle()?;
        if self.store.flow.state.is_empty() {
            return self.move_balls(ticks, passes, encoder, timer);
        }
        (0..ticks).try_for_each(|_| {
            self.feed()?;
            self.move_balls(1, passes, encoder.as_deref_mut(), timer)
        })
    }

    fn move_balls(
        &mut self,
        ticks: u32,
        passes: Passes,
        encoder: Option<&mut wgpu::CommandEncoder>,
        timer: &mut Timer,
    ) -> Result<()> {
        let recorder = &mut Recorder::new(&self.gpu, encoder, timer);
        match &mut self.mover {
            Mover::Flight(flight) => {
                flight.advance(&self.gpu, &self.store, ticks, passes, recorder)?;
                self.substeps += u64::from(ticks) * u64::from(self.store.obstacles.steps());
                self.tick += u64::from(ticks);
                if let Some((slot, target)) = self.held {
                    self.stages.editor.change(recorder, &self.store, slot..slot + 1, &Change::resting_at(target));
                }
                recorder.timer.collect()?;
            }
            Mover::Contacts(contacts) => {
                for left in (0..ticks).rev() {
                    let substeps = contacts.tick(&self.store, self.held, left == 0, recorder);
                    // The ticks before one that is past the limit still count.
                    self.substeps += u64::from(substeps.inspect_err(|_| contacts.publish(recorder))?);
                    self.tick += 1;
                    recorder.timer.collect()?;
                }
            }
        }
        self.gpu.check()
    }
}
