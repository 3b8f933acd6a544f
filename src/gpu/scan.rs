//! Prefix sums.

use glam::UVec4;
use wgpu::{BindGroup, Buffer, ComputePass};

use super::Access::Write;
use super::{Dispatch, Gpu, Kernel, Program, Source, WORKGROUP};
use crate::Result;

pub(crate) const SCAN: Source = Source::own("SCAN", include_str!("../../shaders/scan.wgsl"));

/// Values that one invocation adds up: a `Run` in the shader.
const RUN: u32 = 16;

/// Replaces each `u32` of a buffer with the sum of those before it.
#[derive(Clone, Debug)]
pub struct Scan {
    reduce: Kernel,
    spread: Kernel,
    top: Kernel,
    /// From the values up: each level's bindings and its number of runs. One workgroup does the last.
    levels: Vec<(BindGroup, u32)>,
    values: Buffer,
}

impl Scan {
    /// A scan over a new buffer of at least `len` values. Those past `len` do not affect the rest.
    pub fn new(gpu: &Gpu, len: u32) -> Result<Self> {
        let program = Program::compute(gpu, SCAN, &[Write, Write]);
        let level = |len: u32| gpu.storage::<[UVec4; RUN as usize / 4]>("a prefix sum", len.div_ceil(RUN));
        let values = level(len)?;
        let (mut levels, mut below, mut runs) = (Vec::new(), values.clone(), len);
        loop {
            runs = runs.div_ceil(RUN);
            let above = level(runs)?;
            levels.push((program.bind(&[&below, &above]), runs));
            below = above;
            if runs <= WORKGROUP {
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
        self.dispatches("scan").for_each(|dispatch| dispatch.kernel.run(pass, dispatch.bindings, dispatch.invocations));
    }

    pub(crate) fn dispatches(&self, stage: &'static str) -> impl Iterator<Item = Dispatch<'_>> {
        let (lower, top) = self.levels.split_at(self.levels.len() - 1);
        let up = lower.iter().map(|level| (&self.reduce, level));
        let down = lower.iter().rev().map(|level| (&self.spread, level));
        let all = up.chain([(&self.top, &top[0])]).chain(down);
        all.map(move |(kernel, (bindings, runs))| Dispatch {
            stage,
            kernel,
            bindings,
            invocations: *runs,
            cost: runs * RUN,
        })
    }
}
