//! The mean forces of the balls on the walls and on named obstacles. `shaders/forces` adds their impulses up.

use glam::DVec2;
use wgpu::{Buffer, CommandEncoder};

use crate::gpu::{Gpu, Pending};
use crate::scene::{Ceiling, Floor, ObstacleName, TICKS_PER_SECOND, names_of};
use crate::shaders::constants::{CEILING, FLOOR, LEFT_WALL, RIGHT_WALL, SUM_WORDS};
use crate::sim::common::gauges::{FIRST_NAMED, GAUGE_WORDS};
use crate::sim::state::Store;

/// The mean forces of the balls over some ticks, from impacts and lasting contacts alike, in mass x px/s².
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Forces {
    /// The number of ticks. If it is 0, so are all the forces.
    pub ticks: u64,
    /// The force on the left wall, along its normal.
    pub left: f64,
    /// The force on the right wall, along its normal.
    pub right: f64,
    /// The force on the ceiling, along its normal. It is 0 if that is open.
    pub ceiling: f64,
    /// The force on the floor, along its normal. It is 0 if that respawns.
    pub floor: f64,
    /// The force on all the obstacles of each name, friction included, in the order in which the names first appear.
    pub obstacles: Vec<(ObstacleName, DVec2)>,
}

impl Forces {
    /// Each wall's name and the force on it.
    pub fn walls(&self) -> [(&'static str, f64); 4] {
        [("left", self.left), ("right", self.right), ("ceiling", self.ceiling), ("floor", self.floor)]
    }
}

/// Reads the store's `impulses`, which cover this many `ticks`, and clears them.
pub fn take(gpu: &Gpu, store: &Store, impulses: &Buffer, ticks: u64) -> Pending<Forces> {
    let record = |encoder: &mut CommandEncoder, staging: &Buffer| {
        encoder.copy_buffer_to_buffer(impulses, 0, staging, 0, None);
        encoder.clear_buffer(impulses, 0, None);
    };
    let names = names_of(&store.obstacles.list);
    let (has_ceiling, has_floor) = (store.world.ceiling == Ceiling::Wall, store.world.floor == Floor::Wall);
    Pending::request(gpu, impulses.size(), record, move |words: &[u32]| {
        let per_second = f64::from(TICKS_PER_SECOND) / ticks.max(1) as f64;
        // The sums are of what the balls got, and they gave the opposite.
        let on = |gauge: u32| {
            let sum = |number: u32| value_of(&words[((gauge - 1) * GAUGE_WORDS + number * SUM_WORDS) as usize..]);
            DVec2::new(sum(1) - sum(0), sum(3) - sum(2)) * per_second
        };
        Forces {
            ticks,
            left: 0.0 - on(LEFT_WALL).x,
            right: on(RIGHT_WALL).x,
            ceiling: if has_ceiling { 0.0 - on(CEILING).y } else { 0.0 },
            floor: if has_floor { on(FLOOR).y } else { 0.0 },
            obstacles: names.iter().copied().zip((FIRST_NAMED..).map(on)).collect(),
        }
    })
}

/// The sum at the start of `words`.
fn value_of(words: &[u32]) -> f64 {
    let count =
        words[..SUM_WORDS as usize].iter().rev().fold(0.0, |high, &word| high * 2_f64.powi(32) + f64::from(word));
    count * 2_f64.powi(-150)
}
