//! Moves balls in lasting contact by springs, in substeps.
//!
//! It reads the grid and the obstacles. It writes the contact list of each ball that springs move, and that ball's
//! motion at the end of the step.

use super::broad_phase::Sort;
use super::buffers::Buffers;
use super::plan::Plan;
use super::stage::{Stage, StageBuilder, StageOptions, WorkgroupShape};
use crate::gpu::Dispatch;
use crate::sim::state::Store;

/// On a GPU, a solver with at most this capacity runs all of a step's substeps in one workgroup.
const MAX_FUSED_BALLS_ON_GPU: u32 = 512;
/// Replaces [`MAX_FUSED_BALLS_ON_GPU`] on a software driver.
const MAX_FUSED_BALLS_ON_SOFTWARE: u32 = 2500;
/// The most balls x substeps for that one workgroup, which keeps it within Mesa 22's limit on loop iterations.
const MAX_FUSED_COST: u32 = 20_000;

/// What the springs' kernels are compiled for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Variant {
    pub has_friction: bool,
    /// Whether contacts resist rolling, which takes spin.
    pub has_rolling: bool,
    /// Whether large or heavy balls may get their neighbours' forces through atomics, which takes a second pass.
    pub has_inboxes: bool,
}

#[derive(Debug)]
pub struct Springs {
    pub variant: Variant,
    /// The grid's sort, in the variant that also writes the outlines from which contact lists are made.
    pub sort: Sort,
    list: Stage,
    update: Stage,
    /// Notes the gauges of the listed planes, while forces are measured.
    gauges: Option<Stage>,
    /// The passes of an even substep, and those of an odd one.
    substeps: [Vec<Stage>; 2],
    /// Runs all of a step's substeps in one dispatch. It exists only if the scene is small enough for one workgroup.
    all_substeps: Option<Stage>,
    write_back: [Stage; 2],
}

impl Springs {
    pub fn new(builder: StageBuilder, store: &Store, variant: Variant) -> Self {
        let own = [("HAS_FRICTION", variant.has_friction.into()), ("HAS_ROLLING", variant.has_rolling.into())];
        let builder = StageBuilder { constants: &[builder.constants, &own].concat(), ..builder };
        let buffers = &store.obstacles.buffers();
        let pass = |parity, collects: bool| {
            let constants = &[("COLLECTS", collects.into())];
            builder.each_ball(
                "springs",
                "contacts/springs/one_substep",
                StageOptions { buffers: &[], constants, parity },
            )
        };
        let passes = |parity| (0..=u8::from(variant.has_inboxes)).map(|number| pass(parity, number > 0)).collect();
        let shape = WorkgroupShape::on(builder.gpu, 1);
        let most = if builder.gpu.is_software() { MAX_FUSED_BALLS_ON_SOFTWARE } else { MAX_FUSED_BALLS_ON_GPU };
        let is_tiny = builder.buffers.capacity <= most.min(builder.buffers.slabs[0].capacity);
        let constants = &[("HAS_INBOXES", variant.has_inboxes.into())];
        let options = StageOptions::constants(constants);
        let write_back = |parity| {
            builder.each_ball(
                "contact lists",
                "contacts/springs/write_back",
                StageOptions { parity, ..StageOptions::default() },
            )
        };
        Self {
            variant,
            sort: Sort::for_step(builder, true),
            list: builder.each_ball("contact lists", "contacts/springs/list", StageOptions::default()),
            update: builder.each_ball("contact lists", "contacts/springs/update", StageOptions::buffers(buffers)),
            gauges: store
                .impulses
                .is_some()
                .then(|| builder.each_ball("contact lists", "contacts/springs/gauges", StageOptions::buffers(buffers))),
            substeps: [0, 1].map(passes),
            all_substeps: is_tiny
                .then(|| builder.shaped("springs", "contacts/springs/all_substeps", "all_substeps", shape, options)),
            write_back: [0, 1].map(write_back),
        }
    }

    pub fn run<'a>(&'a self, buffers: &'a Buffers, plan: &Plan) -> impl Iterator<Item = Dispatch<'a>> {
        let count = plan.substeps as usize;
        let cost = buffers.count.saturating_mul(plan.substeps);
        let fused = self.all_substeps.as_ref().filter(|_| cost <= MAX_FUSED_COST);
        let substeps = self.substeps.iter().cycle().take(if fused.is_some() { 0 } else { count }).flatten();
        ([&self.list, &self.update]
            .into_iter()
            .chain(&self.gauges)
            .chain(substeps)
            .flat_map(|stage| stage.all(buffers)))
        .chain(fused.map(|stage| stage.once(1, cost)))
        .chain(self.write_back[count % 2].all(buffers))
    }
}
