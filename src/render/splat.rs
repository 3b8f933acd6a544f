//! The one pass over all the balls: it drops those out of view, splats the small ones and marks the rest.

use glam::UVec2;
use wgpu::{BindGroup, Buffer};

use super::lists::words_for;
use crate::Result;
use crate::gpu::{Dispatch, Gpu, Kernel, NamedBuffer, Program, Recorder};
use crate::shaders::constants::{SPLAT_STRIP, WORKGROUP};
use crate::sim::StateView;

/// The memory of one cell: its sums and its carries.
const CELL_BYTES: u64 = 2 * size_of::<UVec2>() as u64;
/// How many balls an invocation of `cull` takes at once.
const BALLS_PER_ROUND: u32 = 4;

/// The splat buffer of one size of target, and the kernels that fill it.
#[derive(Debug)]
pub struct Splatter {
    cull: Kernel,
    balls_per_workgroup: u32,
    settle: Kernel,
    splats: Buffer,
    cells: u32,
    shift: u32,
    bindings: Vec<BindGroup>,
}

impl Splatter {
    /// Prepares to splat the balls in the buffers of `chunks` onto a target of `size` pixels.
    pub fn new(gpu: &Gpu, chunks: &[Vec<NamedBuffer>], size: UVec2, shared_constants: &[(&str, f64)]) -> Result<Self> {
        let cells_at =
            |shift: u32| size.x.div_ceil(1 << shift) * size.y.div_ceil(1 << shift).next_multiple_of(SPLAT_STRIP);
        let shift = (0..).find(|&shift| u64::from(cells_at(shift)) * CELL_BYTES <= gpu.largest_binding()).unwrap_or(0);
        let cells = cells_at(shift);
        let splats = gpu.storage::<UVec2>("the splats", cells)?;
        let carries = gpu.storage::<UVec2>("the splats", cells)?;
        let spilled = gpu.storage::<u32>("the splats", words_for(cells))?;
        let own = [("splats", &splats), ("carries", &carries), ("spilled", &spilled)];

        let program = Program::compute(gpu, "render/cull");
        // A software driver is slow to start an invocation, so there a workgroup is one wave that takes many balls.
        let (lanes, rounds) = if gpu.is_software() { (8, 32) } else { (WORKGROUP, 1) };
        let constants = [("LANES", lanes), ("ROUNDS", rounds), ("PREFETCHES", gpu.is_software().into())];
        let constants = constants.map(|(name, value)| (name, value.into()));
        Ok(Self {
            cull: program.kernel_with("cull", &[shared_constants, &constants].concat()),
            balls_per_workgroup: lanes * rounds * BALLS_PER_ROUND,
            settle: program.kernel("settle"),
            bindings: chunks.iter().map(|buffers| program.bind(buffers.iter().copied().chain(own))).collect(),
            splats,
            cells,
            shift,
        })
    }

    pub fn splats(&self) -> &Buffer {
        &self.splats
    }

    /// A cell of the splat buffer is 2 to this power pixels wide. It is 0 unless the cells would take more memory than
    /// fits in a binding.
    pub fn shift(&self) -> u32 {
        self.shift
    }

    /// Splats the small balls and marks the rest. Each chunk gets a submission of its own, which bounds its time.
    pub fn record(&self, recorder: &mut Recorder, state: StateView, has_splats: bool) {
        if has_splats {
            recorder.record(|encoder, _| encoder.clear_buffer(&self.splats, 0, None));
        }
        let stage = "small balls";
        for (chunk, bindings) in state.chunks().zip(&self.bindings) {
            let workgroups = chunk.count().div_ceil(self.balls_per_workgroup);
            recorder.dispatch([Dispatch { stage, kernel: &self.cull, bindings, workgroups, cost: chunk.count() }]);
        }
        if has_splats && let Some(bindings) = self.bindings.first() {
            recorder.record(|encoder, timer| {
                self.settle.run(&mut timer.pass(encoder, stage), bindings, words_for(self.cells));
            });
        }
    }
}
