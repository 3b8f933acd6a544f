//! Springs between balls in lasting contact, in substeps.
//!
//! It reads the grid, keeps each sprung ball's list of contacts, and moves those balls to the end of the step.

use super::broad_phase::Sort;
use super::buffers::Buffers;
use super::plan::Plan;
use super::stage::{Extras, Shape, Stage, Wiring};
use crate::gpu::Dispatch;
use crate::sim::state::Store;

/// Up to this many balls take all their substeps in one workgroup: on a GPU, and on a software driver.
const TINY: (u32, u32) = (512, 2500);
/// Its balls times its substeps. That keeps it within Mesa 22's limit of loop iterations.
const MAX_FUSED: u32 = 20_000;

/// What the substep's kernels are compiled for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Variant {
    pub has_friction: bool,
    pub has_inboxes: bool,
}

#[derive(Debug)]
pub struct Springs {
    pub variant: Variant,
    /// It also leaves what the lists are made from.
    pub sort: Sort,
    list: Stage,
    update: Stage,
    /// For each parity, the passes of a substep.
    substeps: [Vec<Stage>; 2],
    /// For a scene that one workgroup can take.
    all_substeps: Option<Stage>,
    write_back: [Stage; 2],
}

impl Springs {
    pub fn new(wiring: Wiring, store: &Store, variant: Variant) -> Self {
        let buffers = &store.obstacles.buffers();
        let pass = |parity, collects: bool| {
            let constants = &[("HAS_FRICTION", variant.has_friction.into()), ("COLLECTS", collects.into())];
            wiring.each_ball("springs", "contacts/springs/one_substep", Extras { buffers, constants, parity })
        };
        let passes = |parity| (0..=u8::from(variant.has_inboxes)).map(|number| pass(parity, number > 0)).collect();
        let shape = Shape::on(wiring.gpu, 1);
        let most = if wiring.gpu.is_software() { TINY.1 } else { TINY.0 };
        let is_tiny = wiring.buffers.capacity <= most.min(wiring.buffers.slabs[0].capacity);
        let constants = &[("HAS_FRICTION", variant.has_friction.into()), ("HAS_INBOXES", variant.has_inboxes.into())];
        let extras = Extras { buffers, constants, parity: 0 };
        let write_back = |parity| {
            wiring.each_ball(
                "contact lists",
                "contacts/springs/write_back",
                Extras { parity, ..Extras::default() },
            )
        };
        Self {
            variant,
            sort: Sort::for_step(wiring, true),
            list: wiring.each_ball("contact lists", "contacts/springs/list", Extras::default()),
            update: wiring.each_ball("contact lists", "contacts/springs/update", Extras::buffers(buffers)),
            substeps: [0, 1].map(passes),
            all_substeps: is_tiny
                .then(|| wiring.shaped("springs", "contacts/springs/all_substeps", "all_substeps", shape, extras)),
            write_back: [0, 1].map(write_back),
        }
    }

    pub fn run<'a>(&'a self, buffers: &'a Buffers, plan: &Plan) -> impl Iterator<Item = Dispatch<'a>> {
        let count = plan.substeps as usize;
        let cost = buffers.count.saturating_mul(plan.substeps);
        let fused = self.all_substeps.as_ref().filter(|_| cost <= MAX_FUSED);
        let substeps = self.substeps.iter().cycle().take(if fused.is_some() { 0 } else { count }).flatten();
        ([&self.list, &self.update].into_iter().chain(substeps).flat_map(|stage| stage.all(buffers)))
            .chain(fused.map(|stage| stage.once(1, cost)))
            .chain(self.write_back[count % 2].all(buffers))
    }
}
