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
mod upkeep;

use glam::DVec2;
use wgpu::CommandEncoder;

pub use buffers::{BYTES_PER_BALL, CARRIED_BYTES_PER_BALL, most_balls};
pub use upkeep::Carried;

use self::buffers::{Buffers, Stage};
use self::firmness::Forcing;
use self::layout::Step;
use self::levels::Levels;
use self::pace::Pace;
use super::fixtures::{MAP_ACCESS, Stirrer};
use super::space::world_uniform;
use super::{Overlap, Store};
use crate::gpu::Access::{Read, Write};
use crate::gpu::{Gpu, Recorder, Timer};
use crate::scene::TICKS_PER_SECOND;
use crate::{Result, shaders};

/// The ceiling of work: the most substeps that a tick takes by itself.
pub const MOST_SUBSTEPS: u32 = 256;
const TICK: f32 = 1.0 / TICKS_PER_SECOND as f32;
/// Bounds one submission, far below what trips a driver's watchdog on the slowest GPUs.
const MOST_BALL_SUBSTEPS: u32 = 1 << 22;

/// The held ball's id, and where it is wanted.
pub type Held = Option<(u32, DVec2)>;

#[derive(Debug)]
pub struct Contacts {
    gpu: Gpu,
    levels: Levels,
    pace: Pace,
    buffers: Buffers,
    publishers: Vec<Stage>,
    search: search::Search,
    stirrer: Option<Stirrer>,
    sense: Stage,
    collect: Option<Stage>,
    advance: Stage,
    surveyor: survey::Surveyor,
    census: census::CensusTaker,
}

impl Contacts {
    /// With room for `capacity` balls, and none yet.
    pub fn empty(gpu: &Gpu, store: &Store, capacity: u32) -> Result<Self> {
        let levels = Levels::of(&store.sizes);
        Self::wire(gpu, store, Buffers::new(gpu, capacity, &levels, &store.world)?, levels)
    }

    fn wire(gpu: &Gpu, store: &Store, b: Buffers, levels: Levels) -> Result<Self> {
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
        let [shapes, atlas] = [0, 1].map(|at| (MAP_ACCESS[at], store.fixtures.map()[at]));
        let advance = b.stage_with(gpu, shaders::ADVANCE, &store.fixtures.constants(), |_| {
            [
                (Read, &b.plans),
                (Read, &b.traits),
                (Write, &b.motions),
                (Write, &b.bodies),
                (Write, &b.statuses),
                shapes,
                atlas,
            ]
        });
        Ok(Self {
            gpu: gpu.clone(),
            pace: Pace::new(levels.small),
            publishers: exchange::publishers(gpu, store, &b),
            search: search::Search::new(gpu, &b)?,
            stirrer: store.fixtures.stirrer(gpu, &b.world),
            surveyor: survey::Surveyor::new(gpu, &b)?,
            census: census::CensusTaker::new(gpu, &b)?,
            buffers: b,
            levels,
            sense,
            collect,
            advance,
        })
    }

    fn set_step(&self, store: &Store, step: Step, held: Held) {
        let (held_id, target) = held.unwrap_or((u32::MAX, DVec2::ZERO));
        let grid = self.levels.grid(&store.world, self.buffers.keys, self.pace.skin());
        self.gpu.write(&self.buffers.step, &Step { grid, held_id, held_target: store.space.to_units(target), ..step });
        self.gpu.write(&self.buffers.world, &world_uniform(&store.world, step.count));
    }

    /// Whether the next tick can start without waiting for the last.
    pub fn is_ready(&mut self) -> Result<bool> {
        self.surveyor.is_ready()
    }

    /// Runs one tick, and returns its substeps. The store does not see it until [`Self::publish`].
    pub fn tick(&mut self, store: &Store, held: Held, recorder: &mut Recorder) -> Result<u32> {
        let mut found = self.surveyor.findings()?;
        // What an obstacle hits leaves at twice its speed.
        let pushing_speed = store.fixtures.fastest();
        found.speed = found.speed.max(2.0 * pushing_speed);
        let forcing = match (held, pushing_speed > 0.0) {
            (Some(_), _) => Forcing::Hand,
            (None, true) => Forcing::Obstacle,
            (None, false) => Forcing::None,
        };
        let schedule = self.pace.plan(&store.world, &found, forcing);
        self.set_step(store, schedule.step, held);
        if schedule.rebuild.is_some_and(|rebuild| rebuild.sorts_first) {
            recorder.record(|encoder, timer| self.search.reorder(encoder, timer, &self.buffers));
        }
        let substeps: Vec<u32> = (0..schedule.step.count).collect();
        for substeps in substeps.chunks((MOST_BALL_SUBSTEPS / store.count).max(1) as usize) {
            recorder.record(|encoder, timer| {
                for substep in substeps {
                    if schedule.rebuild.is_some_and(|rebuild| substep.is_multiple_of(rebuild.period)) {
                        self.search.rebuild(encoder, timer, &self.buffers);
                    }
                    self.substep(encoder, timer);
                }
            });
        }
        self.surveyor.after_tick(&self.buffers, recorder);
        Ok(schedule.step.count)
    }

    fn substep(&self, encoder: &mut CommandEncoder, timer: &mut Timer) {
        if let Some(stirrer) = &self.stirrer {
            stirrer.run(&mut timer.pass(encoder, "patrol"));
        }
        self.sense.run(&mut timer.pass(encoder, "sense"), &self.buffers);
        if let Some(collect) = &self.collect {
            collect.run(&mut timer.pass(encoder, "collect"), &self.buffers);
        }
        self.advance.run(&mut timer.pass(encoder, "advance"), &self.buffers);
    }

    /// Brings the store up to date.
    pub fn publish(&self, recorder: &mut Recorder) {
        recorder.record(|encoder, timer| {
            let pass = &mut timer.pass(encoder, "publish");
            self.publishers.iter().for_each(|publisher| publisher.run(pass, &self.buffers));
        });
    }

    pub fn write_pressures(&self, store: &Store, targets: &[wgpu::Buffer]) {
        exchange::write_pressures(&self.gpu, store, &self.buffers, targets);
    }

    pub fn overlap(&mut self) -> Result<Overlap> {
        // The next tick rebuilds stale lists before it uses them or the grid, so this changes nothing.
        let stale = !self.pace.lists_hold(&self.surveyor.findings()?, 0.0);
        if stale {
            self.gpu.submit(|encoder| self.search.fill_grid(encoder, &mut Timer::off(), &self.buffers));
        }
        self.census.take(&self.gpu, &self.buffers, stale).map(|totals| totals.overlap)
    }
}
