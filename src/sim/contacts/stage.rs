//! A contact kernel, bound to the solver's buffers by the names that its shader gives them.

use wgpu::BindGroup;

use super::buffers::Buffers;
use crate::gpu::{Dispatch, Gpu, Kernel, NamedBuffer, Program};
use crate::shaders::constants::WORKGROUP;

/// On a software driver.
const BALLS_EACH: u32 = 8;
/// The most workgroups in a row.
const MAX_WORKGROUPS: u32 = 65_535;

/// How a workgroup goes through a run of balls or events.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// Its invocations.
    pub lanes: u32,
    /// How many each of them takes.
    pub turns: u32,
}

impl Shape {
    /// That of a kernel with a fixed `WORKGROUP`, and of all on a GPU.
    const PLAIN: Self = Self { lanes: WORKGROUP, turns: 1 };

    /// A software driver is slow to start an invocation, and runs a workgroup's waves one after another. So there a
    /// workgroup is one wave, which takes several `turns` and reads memory in order.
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
pub struct Wiring<'a> {
    pub gpu: &'a Gpu,
    pub buffers: &'a Buffers,
    /// Values for `override` constants. Each shader takes those that it declares.
    pub constants: &'a [(&'static str, f64)],
}

/// What one stage has of its own.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extras<'a> {
    pub buffers: &'a [NamedBuffer<'a>],
    pub constants: &'a [(&'static str, f64)],
    /// The column of look-ahead positions that it reads.
    pub parity: usize,
}

impl<'a> Extras<'a> {
    pub fn buffers(buffers: &'a [NamedBuffer<'a>]) -> Self {
        Self { buffers, ..Self::default() }
    }

    pub fn constants(constants: &'a [(&'static str, f64)]) -> Self {
        Self { constants, ..Self::default() }
    }
}

impl Wiring<'_> {
    /// A shader that ends in each_ball.wgsl. Its time counts towards `name`.
    pub fn each_ball(&self, name: &'static str, path: &'static str, extras: Extras) -> Stage {
        self.shaped(name, path, "each_ball", Shape::on(self.gpu, BALLS_EACH), extras)
    }

    /// An entry point whose shader declares `LANES`.
    pub fn shaped(&self, name: &'static str, path: &'static str, entry: &str, shape: Shape, extras: Extras) -> Stage {
        let own = [("LANES", shape.lanes.into()), ("BALLS_EACH", shape.turns.into())];
        let constants = &[extras.constants, &own].concat();
        Stage { shape, ..self.entry(name, path, entry, Extras { constants, ..extras }) }
    }

    /// Any other entry point.
    pub fn entry(&self, name: &'static str, path: &'static str, entry: &str, extras: Extras) -> Stage {
        let program = Program::compute(self.gpu, path);
        let bind = |slab: &super::buffers::Slab| {
            // Sorting moves a slab's lists unless it is given another buffer to move.
            let own = [("slab", &slab.uniforms[extras.parity]), ("lists", &slab.lists), ("column_data", &slab.lists)];
            program.bind(extras.buffers.iter().copied().chain(own).chain(self.buffers.shared()))
        };
        let kernel = program.kernel_with(entry, &[self.constants, extras.constants].concat());
        Stage { name, kernel, shape: Shape::PLAIN, slabs: self.buffers.slabs.iter().map(bind).collect() }
    }
}

#[derive(Debug)]
pub struct Stage {
    name: &'static str,
    kernel: Kernel,
    shape: Shape,
    slabs: Vec<BindGroup>,
}

impl Stage {
    /// Over all the balls, slab by slab.
    pub fn all<'a>(&'a self, buffers: &'a Buffers) -> impl Iterator<Item = Dispatch<'a>> + Clone {
        self.sized(buffers, |slab| slab.count)
    }

    /// With workgroups for as many `items` as each slab has.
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

    /// One dispatch of a kernel that takes no notice of slabs. It may take as long as `cost` balls do in a plain stage.
    pub fn once(&self, items: u32, cost: u32) -> Dispatch<'_> {
        let workgroups = self.workgroups_for(items);
        Dispatch { stage: self.name, kernel: &self.kernel, bindings: &self.slabs[0], workgroups, cost }
    }

    /// Only kernels that share their items out among however many there are can reach the limit.
    fn workgroups_for(&self, items: u32) -> u32 {
        items.div_ceil(self.shape.lanes * self.shape.turns).min(MAX_WORKGROUPS)
    }
}
