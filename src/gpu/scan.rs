//! Prefix sums.

use glam::UVec4;
use wgpu::{BindGroup, Buffer, ComputePass};

use super::{Dispatch, Gpu, Kernel, Program};
use crate::Result;
use crate::shaders::constants::WORKGROUP;

/// How many values one invocation adds up: a `Run` in the shader.
const RUN: u32 = 16;
/// The most runs in the top level. One workgroup scans this many sooner than two more dispatches would.
const MAX_TOP_RUNS: u32 = 5 * WORKGROUP;

/// Replaces each `u32` of a buffer with the sum of those before it.
#[derive(Clone, Debug)]
pub struct Scan {
    reduce: Kernel,
    spread: Kernel,
    top: Kernel,
    /// Each level's bindings and number of runs, from the values upwards. One workgroup scans the last level.
    levels: Vec<(BindGroup, u32)>,
    values: Buffer,
}

impl Scan {
    /// A scan over a new buffer of at least `len` values. Those past `len` do not affect the rest.
    pub fn new(gpu: &Gpu, len: u32) -> Result<Self> {
        let program = Program::compute(gpu, "common/scan");
        let level = |len: u32| gpu.storage::<[UVec4; RUN as usize / 4]>("a prefix sum", len.div_ceil(RUN));
        let values = level(len)?;
        let (mut levels, mut below, mut runs) = (Vec::new(), values.clone(), len);
        loop {
            runs = runs.div_ceil(RUN);
            let above = level(runs)?;
            levels.push((program.bind([("runs", &below), ("above", &above)]), runs));
            below = above;
            if runs <= MAX_TOP_RUNS {
                let [reduce, spread, top] = ["reduce", "spread", "top"].map(|entry| program.kernel(entry));
                return Ok(Self { reduce, spread, top, levels, values });
            }
        }
    }

    /// The buffer that is scanned in place.
    pub fn values(&self) -> &Buffer {
        &self.values
    }

    /// Records the scan.
    pub fn run(&self, pass: &mut ComputePass) {
        self.dispatches("scan").for_each(|dispatch| dispatch.run(pass));
    }

    pub(crate) fn dispatches(&self, stage: &'static str) -> impl Iterator<Item = Dispatch<'_>> {
        let (lower, top) = self.levels.split_at(self.levels.len() - 1);
        let dispatch = move |kernel, bindings, workgroups, runs| Dispatch {
            stage,
            kernel,
            bindings,
            workgroups,
            cost: runs * RUN,
        };
        let over = move |kernel| {
            lower.iter().map(move |(bindings, runs)| dispatch(kernel, bindings, runs.div_ceil(WORKGROUP), *runs))
        };
        over(&self.reduce).chain([dispatch(&self.top, &top[0].0, 1, top[0].1)]).chain(over(&self.spread).rev())
    }
}
