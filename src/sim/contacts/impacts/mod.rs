//! Free flight and exact impacts, in rounds of events.
//!
//! It reads the grid, and changes each ball's motion and status. A step begins and ends here.

use super::broad_phase::clearers;
use super::buffers::Buffers;
use super::plan::Plan;
use super::stage::{Extras, Shape, Stage, Wiring};
use crate::gpu::Dispatch;
use crate::scene::Floor;
use crate::sim::state::Store;

const NAME: &str = "impacts";
/// However few events are expected, a round has an invocation for each this many balls. That bounds the loop of each if
/// a burst takes the plan by surprise. The second is for a driver that cuts long loops short.
const MAX_BALLS_EACH: (u32, u32) = (128, 8);
/// On a software driver.
const EVENTS_EACH: u32 = 4;
/// The last workgroup's longest run takes about as long as a plain stage does over this many balls.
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
    pub fn new(wiring: Wiring, store: &Store) -> Self {
        let map = store.obstacles.buffers();
        let with = |constants| Extras { constants, ..Extras::buffers(&map) };
        // A software driver runs a workgroup's waves one after another, so idle ones cost time.
        let finishers = [("FINISHERS", if wiring.gpu.is_software() { 32.0 } else { 256.0 })];
        let bounds_loops = wiring.gpu.bounds_loops();
        let shape = Shape::on(wiring.gpu, EVENTS_EACH);
        let round = |entry| wiring.shaped(NAME, "contacts/impacts/rounds", entry, shape, with(&finishers));
        let passes = [[("ENTERS", 0.0)], [("ENTERS", 1.0)]];
        let respawn = passes.iter().filter(|_| store.world.floor == Floor::Respawn);
        Self {
            begin: wiring.each_ball("flight", "contacts/impacts/begin", with(&[])),
            sweep: wiring.each_ball("finding impacts", "contacts/impacts/sweep", with(&[])),
            predict: round("predict_phase"),
            resolve: round("resolve_phase"),
            finish: round("finish"),
            respawn: respawn.map(|pass| wiring.each_ball("respawn", "contacts/impacts/respawn", with(pass))).collect(),
            end: wiring.entry(NAME, "contacts/impacts/end", "end", with(&[])),
            balls_per_event: if bounds_loops { MAX_BALLS_EACH.1 } else { MAX_BALLS_EACH.0 } / shape.turns,
        }
    }

    /// Flies the free balls, and counts all into the grid.
    pub fn begin<'a>(&'a self, buffers: &'a Buffers) -> impl Iterator<Item = Dispatch<'a>> {
        self.begin.all(buffers)
    }

    /// The rest of the step, after any springs.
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
