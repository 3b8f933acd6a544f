//! Flies the free balls, and resolves their exact impacts in rounds of events. A step begins and ends here.
//!
//! It reads the grid and the obstacles, and writes each ball's motion and status.

use super::broad_phase::clearers;
use super::buffers::Buffers;
use super::plan::Plan;
use super::stage::{Stage, StageBuilder, StageOptions, WorkgroupShape};
use crate::gpu::Dispatch;
use crate::scene::Floor;
use crate::sim::state::Store;

const NAME: &str = "impacts";
/// However few events are expected, a round has one invocation for every this many balls. That bounds each invocation's
/// loop if a burst of events takes the plan by surprise.
const MAX_BALLS_EACH: u32 = 128;
/// Replaces [`MAX_BALLS_EACH`] on a driver that cuts long loops short.
const MAX_BALLS_EACH_WITH_BOUNDED_LOOPS: u32 = 8;
/// How many events one invocation takes on a software driver.
const EVENTS_EACH: u32 = 4;
/// The cost of the finishing workgroup: its longest run takes about as long as a plain stage over this many balls.
const FINISH_COST: u32 = 1 << 20;

#[derive(Debug)]
pub struct Impacts {
    begin: Stage,
    sweep: Stage,
    predict: Stage,
    resolve: Stage,
    finish: Stage,
    respawn: Vec<Stage>,
    end: Stage,
    /// However few events are expected, a round is dispatched for one in this many balls.
    balls_per_event: u32,
}

impl Impacts {
    pub fn new(builder: StageBuilder, store: &Store) -> Self {
        let obstacle_buffers = store.obstacles.buffers();
        let with = |constants| StageOptions { constants, ..StageOptions::buffers(&obstacle_buffers) };
        // A software driver runs a workgroup's waves one after another, so idle ones cost time.
        let finishers = [("FINISHERS", if builder.gpu.is_software() { 32.0 } else { 256.0 })];
        let bounds_loops = builder.gpu.bounds_loops();
        let shape = WorkgroupShape::on(builder.gpu, EVENTS_EACH);
        let round = |entry| builder.shaped(NAME, "contacts/impacts/rounds", entry, shape, with(&finishers));
        let passes = [[("ENTERS", 0.0)], [("ENTERS", 1.0)]];
        let respawn = passes.iter().filter(|_| store.world.floor == Floor::Respawn);
        Self {
            begin: builder.each_ball("flight", "contacts/impacts/begin", with(&[])),
            sweep: builder.each_ball("finding impacts", "contacts/impacts/sweep", with(&[])),
            predict: round("predict_phase"),
            resolve: round("resolve_phase"),
            finish: round("finish"),
            respawn: respawn.map(|pass| builder.each_ball("respawn", "contacts/impacts/respawn", with(pass))).collect(),
            end: builder.entry(NAME, "contacts/impacts/end", "end", with(&[])),
            balls_per_event: if bounds_loops { MAX_BALLS_EACH_WITH_BOUNDED_LOOPS } else { MAX_BALLS_EACH }
                / shape.turns,
        }
    }

    /// Flies the free balls, and counts all balls into the grid's cells.
    pub fn begin<'a>(&'a self, buffers: &'a Buffers) -> impl Iterator<Item = Dispatch<'a>> {
        self.begin.all(buffers)
    }

    /// The rest of the step, after any springs: it finds and resolves impacts, respawns balls, and clears the grid.
    pub fn run<'a>(&'a self, buffers: &'a Buffers, plan: &'a Plan) -> impl Iterator<Item = Dispatch<'a>> {
        let phase = |stage: &'a Stage, events: u32| {
            stage.once(events.max(buffers.count.div_ceil(self.balls_per_event)), 8 * events)
        };
        let rounds = plan
            .round_sizes
            .iter()
            .flat_map(move |&events| [phase(&self.resolve, events), phase(&self.predict, 2 * events)]);
        (self.sweep.all(buffers))
            .chain([phase(&self.predict, plan.round_sizes.first().map_or(0, |events| events / 2))])
            .chain(rounds)
            .chain(std::iter::repeat_n(self.finish.once(1, FINISH_COST), plan.finishes as usize))
            .chain(self.respawn.iter().flat_map(|pass| pass.all(buffers)))
            .chain([self.end.once(clearers(buffers), buffers.keys)])
    }
}
