//! Ticks with contacts between balls. docs/contacts.md explains the model.
//!
//! A tick is some substeps, each of which senses and then advances every ball, with the neighbour lists rebuilt as
//! often as the fastest ball needs. A small survey ends it, and the next tick is planned from that.

mod buffers;
mod census;
mod exchange;
mod firmness;
pub(crate) mod layout;
mod levels;
mod pace;
mod search;
mod survey;

use glam::DVec2;
use wgpu::CommandEncoder;

pub use buffers::{BYTES_PER_BALL, most_balls};

use self::buffers::{Buffers, Stage};
use self::layout::Step;
use self::levels::Levels;
use self::pace::Pace;
use super::space::world_uniform;
use super::{Overlap, Store};
use crate::gpu::Access::{Read, Write};
use crate::gpu::{Gpu, Timer};
use crate::scene::TICKS_PER_SECOND;
use crate::{Result, shaders};

/// The ceiling of work: the most substeps that a tick takes by itself.
pub const MOST_SUBSTEPS: u32 = 256;
const TICK: f32 = 1.0 / TICKS_PER_SECOND as f32;
/// Bounds one submission, far below what trips a driver's watchdog on the slowest GPUs.
const MOST_BALL_SUBSTEPS: u32 = 1 << 22;

/// The held ball's id, and where it is wanted.
pub type Held = Option<(u32, DVec2)>;

#[derive(Clone, Debug)]
pub struct Carried {
    pace: Pace,
    findings: survey::Findings,
}

#[derive(Debug)]
pub struct Contacts {
    gpu: Gpu,
    levels: Levels,
    pace: Pace,
    buffers: Buffers,
    exchange: exchange::Exchange,
    search: search::Search,
    sense: Stage,
    collect: Option<Stage>,
    advance: Stage,
    surveyor: survey::Surveyor,
    census: census::CensusTaker,
}

impl Contacts {
    /// Takes up the balls of `store`, whose potential energy is given.
    pub fn new(gpu: &Gpu, store: &Store, potential: f64) -> Result<Self> {
        let levels = Levels::of(&store.sizes);
        let b = Buffers::new(gpu, store.count, levels.are_several())?;
        let sense = b.stage(gpu, shaders::SENSE, |slab| {
            [
                (Read, b.cell_starts.values()),
                (Read, &b.sorted),
                (Read, &b.motions),
                (Read, &b.bodies),
                (Read, &b.traits),
                (Write, &slab.lists),
                (Write, &b.plans),
                (Write, &b.inboxes),
            ]
        });
        let collect = levels.are_several().then(|| {
            b.stage(gpu, shaders::COLLECT, |_| {
                [(Write, &b.motions), (Read, &b.bodies), (Write, &b.plans), (Write, &b.inboxes)]
            })
        });
        let advance = b.stage(gpu, shaders::ADVANCE, |_| {
            [(Read, &b.plans), (Read, &b.traits), (Write, &b.motions), (Write, &b.bodies), (Write, &b.statuses)]
        });
        let mut contacts = Self {
            gpu: gpu.clone(),
            pace: Pace::new(levels.small),
            exchange: exchange::Exchange::new(gpu, store, &b),
            search: search::Search::new(gpu, &b)?,
            surveyor: survey::Surveyor::new(gpu, &b)?,
            census: census::CensusTaker::new(gpu, &b)?,
            buffers: b,
            levels,
            sense,
            collect,
            advance,
        };
        contacts.restart(store, potential)?;
        Ok(contacts)
    }

    /// What the host carries from one tick to the next. Waits for the last.
    pub fn carried(&mut self) -> Result<Carried> {
        Ok(Carried { pace: self.pace.clone(), findings: self.surveyor.findings()? })
    }

    /// What the GPU carries.
    pub fn carried_buffers(&self) -> impl Iterator<Item = &wgpu::Buffer> {
        let b = &self.buffers;
        let whole = [&b.motions, &b.bodies, &b.traits, &b.statuses, b.cell_starts.values(), &b.sorted];
        whole.into_iter().chain(b.slabs.iter().map(|slab| &slab.lists))
    }

    /// Goes on from `carried`, once the buffers hold what they did then.
    pub fn resume(&mut self, store: &Store, carried: &Carried, held: Held) -> Result<()> {
        self.pace = carried.pace.clone();
        self.repeat_step(store, held);
        self.surveyor.resume(carried.findings)
    }

    /// Forgets everything, and takes up the balls of `store` again.
    pub fn restart(&mut self, store: &Store, potential: f64) -> Result<()> {
        let timer = &mut Timer::off();
        self.pace = Pace::new(self.levels.small);
        self.repeat_step(store, None);
        self.gpu.submit(|encoder| {
            self.exchange.load(&mut timer.pass(encoder, "load"));
            self.search.reorder(encoder, timer, &self.buffers);
            self.search.rebuild(encoder, timer, &self.buffers);
        });
        // Without its forces, a pile read from a file would fall into itself and bounce.
        if let Some(stiffness) =
            self.census.take(&self.gpu, false)?.pile_stiffness(&store.world, store.count, potential)
        {
            let step = self.pace.start_firm(&store.world, stiffness);
            self.set_step(store, step, None);
            let b = &self.buffers;
            let prime = b.stage(&self.gpu, shaders::PRIME, |slab| {
                [(Read, &b.motions), (Write, &b.bodies), (Write, &b.statuses), (Write, &slab.lists)]
            });
            self.gpu.compute(|pass| prime.run(pass));
        }
        self.surveyor.start_afresh()
    }

    fn set_step(&self, store: &Store, step: Step, held: Held) {
        let (held_id, target) = held.unwrap_or((u32::MAX, DVec2::ZERO));
        let grid = self.levels.grid(&store.world, self.buffers.keys, self.pace.skin());
        self.gpu.write(&self.buffers.step, &Step { grid, held_id, held_target: store.space.to_units(target), ..step });
        self.gpu.write(&self.buffers.world, &world_uniform(&store.world, step.count));
    }

    /// For work between ticks.
    fn repeat_step(&self, store: &Store, held: Held) {
        self.set_step(store, self.pace.step(&store.world), held);
    }

    /// Whether the next tick can start without waiting for the last.
    pub fn is_ready(&mut self) -> Result<bool> {
        self.surveyor.is_ready()
    }

    /// Runs one tick, and returns its substeps. The store does not see it until [`Self::publish`].
    pub fn tick(&mut self, store: &Store, held: Held, timer: &mut Timer) -> Result<u32> {
        let schedule = self.pace.plan(&store.world, &self.surveyor.findings()?, held.is_some());
        self.set_step(store, schedule.step, held);
        if schedule.rebuild.is_some_and(|rebuild| rebuild.sorts_first) {
            self.gpu.submit(|encoder| self.search.reorder(encoder, timer, &self.buffers));
        }
        let substeps: Vec<u32> = (0..schedule.step.count).collect();
        for substeps in substeps.chunks((MOST_BALL_SUBSTEPS / store.count).max(1) as usize) {
            self.gpu.submit(|encoder| {
                for substep in substeps {
                    if schedule.rebuild.is_some_and(|rebuild| substep.is_multiple_of(rebuild.period)) {
                        self.search.rebuild(encoder, timer, &self.buffers);
                    }
                    self.substep(encoder, timer);
                }
            });
        }
        self.surveyor.after_tick(timer);
        Ok(schedule.step.count)
    }

    fn substep(&self, encoder: &mut CommandEncoder, timer: &mut Timer) {
        self.sense.run(&mut timer.pass(encoder, "sense"));
        if let Some(collect) = &self.collect {
            collect.run(&mut timer.pass(encoder, "collect"));
        }
        self.advance.run(&mut timer.pass(encoder, "advance"));
    }

    /// Brings the store up to date.
    pub fn publish(&self, timer: &mut Timer) {
        self.gpu.submit(|encoder| self.exchange.publish(&mut timer.pass(encoder, "publish")));
    }

    /// Tells the next tick's plan where the held ball is wanted.
    pub fn aim(&mut self, store: &Store, held: Held) {
        self.repeat_step(store, held);
        self.surveyor.after_edit();
    }

    /// Takes up the ball `id` after its motion was changed in the store.
    pub fn adopt(&mut self, store: &Store, id: u32, held: Held) {
        self.repeat_step(store, Some((id, DVec2::ZERO)));
        self.gpu.submit(|encoder| {
            let timer = &mut Timer::off();
            self.exchange.adopt_held(&mut timer.pass(encoder, "adopt"));
            self.search.rebuild(encoder, timer, &self.buffers);
        });
        self.aim(store, held);
    }

    pub fn overlap(&mut self) -> Result<Overlap> {
        // The next tick rebuilds stale lists before it uses them or the grid, so this changes nothing.
        let stale = !self.pace.lists_hold(&self.surveyor.findings()?, 0.0);
        if stale {
            self.gpu.submit(|encoder| self.search.fill_grid(encoder, &mut Timer::off(), &self.buffers));
        }
        self.census.take(&self.gpu, stale).map(|totals| totals.overlap)
    }
}
