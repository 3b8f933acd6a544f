//! A contact kernel, bound to the solver's buffers by the names that its shader gives them.

use wgpu::BindGroup;

use super::buffers::Buffers;
use crate::gpu::{Dispatch, Gpu, Kernel, NamedBuffer, Program};
use crate::shaders::constants::WORKGROUP;

/// How many balls one invocation takes on a software driver.
const BALLS_EACH: u32 = 8;
/// WebGPU's limit on the workgroups along one axis of a dispatch.
const MAX_WORKGROUPS: u32 = 65_535;

/// How a workgroup goes through a run of balls or events.
#[derive(Clone, Copy, Debug)]
pub struct WorkgroupShape {
    /// The invocations in a workgroup.
    pub lanes: u32,
    /// How many balls or events each invocation takes.
    pub turns: u32,
}

impl WorkgroupShape {
    /// The shape of every kernel on a GPU, and of kernels with a fixed `WORKGROUP` on any device.
    const PLAIN: Self = Self { lanes: WORKGROUP, turns: 1 };

    /// The shape that suits this device. A software driver is slow to start an invocation, and runs a workgroup's waves
    /// one after another. So there a workgroup is one wave, which takes several `turns` and reads memory in order.
    pub fn on(gpu: &Gpu, turns: u32) -> Self {
        match (gpu.is_software(), gpu.bounds_loops()) {
            (true, false) => Self { lanes: 8, turns },
            (true, true) => Self { lanes: 64, turns: 1 },
            (false, _) => Self::PLAIN,
        }
    }
}

/// Makes the stages of one solver.
#[derive(Clone, Copy, Debug)]
pub struct StageBuilder<'a> {
    pub gpu: &'a Gpu,
    pub buffers: &'a Buffers,
    /// Values for `override` constants. Each shader takes those that it declares.
    pub constants: &'a [(&'static str, f64)],
}

/// What one stage needs beyond the buffers and constants that all stages share.
#[derive(Clone, Copy, Debug, Default)]
pub struct StageOptions<'a> {
    pub buffers: &'a [NamedBuffer<'a>],
    pub constants: &'a [(&'static str, f64)],
    /// Which of the two columns of look-ahead positions the stage reads.
    pub parity: usize,
}

impl<'a> StageOptions<'a> {
    pub fn buffers(buffers: &'a [NamedBuffer<'a>]) -> Self {
        Self { buffers, ..Self::default() }
    }

    pub fn constants(constants: &'a [(&'static str, f64)]) -> Self {
        Self { constants, ..Self::default() }
    }
}

impl StageBuilder<'_> {
    /// Builds a stage from a shader that uses the entry point in each_ball.wgsl. Its time counts towards `name`.
    pub fn each_ball(&self, name: &'static str, path: &'static str, options: StageOptions) -> Stage {
        self.shaped(name, path, "each_ball", WorkgroupShape::on(self.gpu, BALLS_EACH), options)
    }

    /// Builds a stage from an entry point whose shader declares `LANES`, with workgroups of this `shape`.
    pub fn shaped(
        &self,
        name: &'static str,
        path: &'static str,
        entry: &str,
        shape: WorkgroupShape,
        options: StageOptions,
    ) -> Stage {
        let own = [("LANES", shape.lanes.into()), ("BALLS_EACH", shape.turns.into())];
        let constants = &[options.constants, &own].concat();
        Stage { shape, ..self.entry(name, path, entry, StageOptions { constants, ..options }) }
    }

    /// Builds a stage from any other entry point, with plain workgroups.
    pub fn entry(&self, name: &'static str, path: &'static str, entry: &str, options: StageOptions) -> Stage {
        let program = Program::compute(self.gpu, path);
        let bind = |slab: &super::buffers::Slab| {
            // Sorting moves a slab's lists unless it is given another buffer to move.
            let own = [("slab", &slab.uniforms[options.parity]), ("lists", &slab.lists), ("column_data", &slab.lists)];
            program.bind(options.buffers.iter().copied().chain(own).chain(self.buffers.shared()))
        };
        let kernel = program.kernel_with(entry, &[self.constants, options.constants].concat());
        Stage { name, kernel, shape: WorkgroupShape::PLAIN, slabs: self.buffers.slabs.iter().map(bind).collect() }
    }
}

/// A kernel, with a bind group for each slab.
#[derive(Debug)]
pub struct Stage {
    name: &'static str,
    kernel: Kernel,
    shape: WorkgroupShape,
    slabs: Vec<BindGroup>,
}

impl Stage {
    /// The dispatches that cover all the balls, one for each slab.
    pub fn all<'a>(&'a self, buffers: &'a Buffers) -> impl Iterator<Item = Dispatch<'a>> + Clone {
        self.sized(buffers, |slab| slab.count)
    }

    /// One dispatch for each slab that has balls, with enough workgroups for the slab's `items`.
    pub fn sized<'a>(
        &'a self,
        buffers: &'a Buffers,
        items: impl Fn(&super::buffers::Slab) -> u32 + Clone,
    ) -> impl Iterator<Item = Dispatch<'a>> + Clone {
        let slabs = self.slabs.iter().zip(&buffers.slabs).filter(|(_, slab)| slab.count > 0);
        slabs.map(move |(bindings, slab)| Dispatch {
            stage: self.name,
            kernel: &self.kernel,
            bindings,
            workgroups: self.workgroups_for(items(slab)),
            cost: slab.count,
        })
    }

    /// One dispatch of a kernel that ignores slabs. It may take as long as `cost` balls do in a plain stage.
    pub fn once(&self, items: u32, cost: u32) -> Dispatch<'_> {
        let workgroups = self.workgroups_for(items);
        Dispatch { stage: self.name, kernel: &self.kernel, bindings: &self.slabs[0], workgroups, cost }
    }

    /// The workgroups for this many `items`. Only kernels that share their items among however many workgroups there
    /// are can reach the limit.
    fn workgroups_for(&self, items: u32) -> u32 {
        items.div_ceil(self.shape.lanes * self.shape.turns).min(MAX_WORKGROUPS)
    }
}
