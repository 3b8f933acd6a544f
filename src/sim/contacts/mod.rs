//! The contact solver, which runs ticks in which balls collide. docs/contacts.md explains the method.
//!
//! A tick is one or more steps. Each step flies the free balls, sorts all balls into a grid, moves those in lasting
//! contact by spring substeps, and then resolves impacts in rounds.
//!
//! The solver reads the store's balls into its own copy, and works on that and the obstacles. It writes the balls'
//! motions back to the store, which is called publishing.

mod broad_phase;
mod buffers;
mod impacts;
pub(crate) mod layout;
mod plan;
mod springs;
mod stage;
mod sync;

use glam::DVec2;

pub use broad_phase::Overlap;
pub use plan::MAX_SUBSTEPS;
pub use sync::{Format1, Saved};

use self::broad_phase::{Levels, OverlapMeter, Reorder, Sort, StillGrid, Totals};
use self::buffers::Buffers;
use self::impacts::Impacts;
use self::layout::Step;
use self::plan::{Plan, PlanInputs, Planner, StatisticsReader, deepest_overlap, stiffness_for};
use self::springs::{Springs, Variant};
use self::stage::{Stage, StageBuilder};
use super::common::gauges::IMPULSE_WORDS;
use super::common::{self, world_uniform};
use super::obstacles::Kinematics;
use super::state::Store;
use crate::Result;
use crate::gpu::{Gpu, Pending, Recorder};
use crate::shaders::constants::TICK;

/// The held ball's slot in the store and its target position, if a ball is held.
pub type Held = Option<(u32, DVec2)>;

/// The contact solver: its buffers, its stages and its planner.
#[derive(Debug)]
pub struct Contacts {
    gpu: Gpu,
    levels: Levels,
    planner: Planner,
    /// The plan of the last tick.
    plan: Plan,
    /// Whether the last tick went into a caller's encoder, which may not have been submitted.
    was_recorded: bool,
    buffers: Buffers,
    /// Values for the `override` constants that all stages share.
    constants: Vec<(&'static str, f64)>,
    kinematics: Option<Kinematics>,
    sort: Sort,
    impacts: Impacts,
    /// The spring stages. Under gravity they are compiled at the start, and otherwise when they are first needed.
    springs: Option<Springs>,
    statistics_reader: StatisticsReader,
    publishers: Vec<Stage>,
    /// While forces are measured: the stage that hands a tick's impulses to the store.
    impulse_collector: Option<Stage>,
    still_grid: StillGrid,
    reorder: Reorder,
    overlap_meter: OverlapMeter,
    /// The potential energy and the overlaps that a restart is waiting for. They tell whether the balls lie in a pile.
    warm_start: Option<(Pending<f64>, Pending<Totals>)>,
}

impl Contacts {
    /// Makes a solver that can hold `capacity` balls, and has none yet.
    pub fn empty(gpu: &Gpu, store: &Store, capacity: u32) -> Result<Self> {
        let levels = Levels::of(&store.sizes);
        Self::with_buffers(gpu, store, Buffers::new(gpu, store.fields(), capacity, levels.count())?, levels)
    }

    /// Builds the stages, bound to these `buffers` and to the store.
    fn with_buffers(gpu: &Gpu, store: &Store, buffers: Buffers, levels: Levels) -> Result<Self> {
        let own = [
            ("HAS_LEVELS", (levels.count() > 1).into()),
            ("BOUNDS_LOOPS", gpu.bounds_loops().into()),
            ("HAS_FLOW", (!store.flow.state.is_empty()).into()),
        ];
        let constants = [&store.constants()[..], &own].concat();
        let builder = StageBuilder { gpu, buffers: &buffers, constants: &constants };
        Ok(Self {
            gpu: gpu.clone(),
            planner: Planner::default(),
            plan: Plan::idle(levels.small),
            was_recorded: false,
            kinematics: store.obstacles.kinematics(gpu, &buffers.world),
            sort: Sort::for_step(builder, false),
            impacts: Impacts::new(builder, store),
            springs: None,
            statistics_reader: StatisticsReader::new(builder)?,
            publishers: sync::publishers(builder, store),
            impulse_collector: sync::impulse_collector(builder, store),
            still_grid: StillGrid::new(builder),
            reorder: Reorder::new(builder)?,
            overlap_meter: OverlapMeter::new(builder)?,
            warm_start: None,
            levels,
            buffers,
            constants,
        })
    }

    fn stage_builder(&self) -> StageBuilder<'_> {
        StageBuilder { gpu: &self.gpu, buffers: &self.buffers, constants: &self.constants }
    }

    /// Writes the uniforms for the current plan. Fields of `Step` that do not follow from it come from `rest`.
    fn set_step(&self, store: &Store, held: Held, rest: Step) {
        let Self { buffers, plan, levels, .. } = self;
        let (held_id, target) = held.unwrap_or((u32::MAX, DVec2::ZERO));
        let (fine_per_px, fine_shift) = levels.fine_units(&store.world, store.space);
        let step = Step {
            levels: levels.grid(&store.world, store.space, buffers.keys, plan.skin),
            level_count: levels.count(),
            key_mask: buffers.keys - 1,
            head_mask: buffers.heads - 1,
            node_capacity: buffers.nodes,
            count: buffers.count,
            capacity: buffers.capacity,
            index_bits: buffers.count.next_power_of_two().ilog2(),
            held_id,
            held_target: store.space.to_units(target),
            held_speed: plan.held_speed,
            ringing_speed: plan.ringing_speed,
            potential: plan.potential,
            slow_speed: plan.slow_speed,
            duration: TICK / plan.steps as f32,
            substep: if plan.substeps > 0 { TICK / plan.passes() as f32 } else { 0.0 },
            fine_shift,
            fine_per_px: fine_per_px as f32,
            px_per_fine: fine_per_px.recip() as f32,
            small_radius: levels.small,
            stiffness: stiffness_for(&store.world),
            lasting_share: plan.lasting_share,
            yielding_share: plan.yielding_share,
            relaxation: plan.relaxation,
            deepest_overlap: deepest_overlap(&store.world),
            // A moving obstacle may drive a ball into a corner.
            reserved_planes: 2 + u32::from(self.kinematics.is_some()),
            loosens: plan.loosens.into(),
            substeps: plan.substeps,
            patience: plan.patience,
            heavy_below: plan.heavy_below,
            ..rest
        };
        self.gpu.write(&buffers.step, &step);
        let world = world_uniform(&store.world, store.space, plan.steps);
        self.gpu.write(&buffers.world, &common::layout::World { has_contacts: 1, ..world });
    }

    /// Compiles the spring stages, unless they exist in the variant that is needed now.
    fn compile_springs(&mut self, store: &Store) {
        let variant = Variant {
            has_friction: store.world.contact_friction > 0.0,
            has_rolling: store.world.spin && store.world.rolling_resistance > 0.0,
            has_inboxes: self.levels.count() > 1 || self.plan.heavy_below > 0.0,
        };
        if self.springs.as_ref().is_none_or(|springs| springs.variant != variant) {
            self.springs = Some(Springs::new(self.stage_builder(), store, variant));
        }
    }

    /// Whether the last tick is done, so that the next can start without waiting.
    pub fn is_ready(&self) -> Result<bool> {
        let has_arrived =
            |(potential, totals): &(Pending<_>, Pending<_>)| Ok(potential.is_ready()? && totals.is_ready()?);
        Ok(self.statistics_reader.is_ready()? && self.warm_start.as_ref().map_or(Ok(true), has_arrived)?)
    }

    /// Runs one tick, and returns its number of substeps. The store gets the new motions only if `publishes` is set.
    pub fn tick(&mut self, store: &Store, held: Held, publishes: bool, recorder: &mut Recorder) -> Result<u32> {
        if self.was_recorded {
            self.statistics_reader.wait()?;
        }
        let inputs = PlanInputs {
            world: &store.world,
            count: store.count,
            small_radius: self.levels.small,
            smallest_radius: self.levels.smallest,
            obstacle_speed: store.obstacles.fastest(),
            least_steps: store.obstacles.steps(),
            is_holding: held.is_some(),
        };
        let had_springs = self.plan.substeps > 0;
        let statistics = self.statistics_reader.for_next_tick(self.levels.small)?;
        self.plan = self.planner.plan(&inputs, &statistics)?;
        self.was_recorded = !recorder.submits();
        self.set_step(store, held, Step::default());

        if self.plan.substeps > 0 {
            self.compile_springs(store);
        }
        let springs = self.springs.as_ref().filter(|_| self.plan.substeps > 0);
        let step: Vec<_> = (self.kinematics.iter().map(Kinematics::dispatch))
            .chain(self.impacts.begin(&self.buffers))
            .chain(springs.map_or(&self.sort, |springs| &springs.sort).run(&self.buffers))
            .chain(springs.into_iter().flat_map(|springs| springs.run(&self.buffers, &self.plan)))
            .chain(self.impacts.run(&self.buffers, &self.plan))
            .collect();
        let reorder = self.plan.sorts_first.then(|| self.reorder.sort(&self.buffers, &self.still_grid, had_springs));
        let steps = step.iter().copied().cycle().take(step.len() * self.plan.steps as usize);
        let publishers = self.publishers.iter().filter(|_| publishes).flat_map(|stage| stage.all(&self.buffers));
        let collector = self.impulse_collector.iter().map(|stage| stage.once(IMPULSE_WORDS, IMPULSE_WORDS));
        let work = reorder.into_iter().flatten().chain(steps).chain(publishers).chain(collector);
        self.statistics_reader.after_tick(&self.buffers, &self.plan, work, recorder);
        Ok(self.plan.passes())
    }

    /// Copies the motions to the store, after a tick that did not publish them.
    pub fn publish(&self, recorder: &mut Recorder) {
        recorder.dispatch(self.publishers.iter().flat_map(|stage| stage.all(&self.buffers)));
    }

    fn measure_overlap(&self) -> Pending<Totals> {
        self.overlap_meter.measure(&self.gpu, &self.buffers, &self.still_grid)
    }

    pub fn overlap(&self) -> Pending<Overlap> {
        self.measure_overlap().map(|totals| totals.overlap)
    }
}
