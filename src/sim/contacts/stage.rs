//! A contact kernel, bound to the solver's buffers by the names that its shader gives them.

use wgpu::{BindGroup, Buffer, DeviceType};

use super::buffers::Buffers;
use crate::gpu::{Dispatch, Gpu, Kernel, Program, Source, WORKGROUP};

/// On a software driver, an invocation takes up to this many balls, as long as that leaves this many workgroups.
const MOST_BALLS_EACH: u32 = 8;
const LEAST_WORKGROUPS: u32 = 16;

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
    pub buffers: &'a [(&'a str, &'a Buffer)],
    pub constants: &'a [(&'static str, f64)],
    /// The column of look-ahead positions that it reads.
    pub parity: usize,
}

impl<'a> Extras<'a> {
    pub fn buffers(buffers: &'a [(&'a str, &'a Buffer)]) -> Self {
        Self { buffers, ..Self::default() }
    }

    pub fn constants(constants: &'a [(&'static str, f64)]) -> Self {
        Self { constants, ..Self::default() }
    }
}

impl Wiring<'_> {
    pub fn is_software(&self) -> bool {
        self.gpu.info().device_type == DeviceType::Cpu
    }

    /// A shader that ends in each_ball.wgsl. Its time counts towards `name`.
    pub fn each_ball(&self, name: &'static str, source: Source, extras: Extras) -> Stage {
        let most = if self.is_software() { MOST_BALLS_EACH } else { 1 };
        let balls_each = 1 << (self.buffers.capacity / (LEAST_WORKGROUPS * WORKGROUP)).clamp(1, most).ilog2();
        let constants = &[extras.constants, &[("BALLS_EACH", balls_each.into())]].concat();
        Stage { balls_each, ..self.entry(name, source, "each_ball", Extras { constants, ..extras }) }
    }

    /// Any other entry point.
    pub fn entry(&self, name: &'static str, source: Source, entry: &str, extras: Extras) -> Stage {
        let program = Program::as_declared(self.gpu, source);
        let constants = self.constants.iter().chain(extras.constants).filter(|(name, _)| source.has_override(name));
        let bind = |slab: &super::buffers::Slab| {
            let find = |name: &str| match extras.buffers.iter().find(|(own, _)| *own == name) {
                Some((_, buffer)) => *buffer,
                None if name == "slab" => &slab.uniforms[extras.parity],
                None if name == "lists" || name == "column_data" => &slab.lists,
                None => self.buffers.named(name),
            };
            program.bind(&source.bindings().map(|(name, _)| find(name)).collect::<Vec<_>>())
        };
        let kernel = program.kernel_with(entry, &constants.copied().collect::<Vec<_>>());
        Stage { name, kernel, balls_each: 1, slabs: self.buffers.slabs.iter().map(bind).collect() }
    }
}

#[derive(Debug)]
pub struct Stage {
    name: &'static str,
    kernel: Kernel,
    balls_each: u32,
    slabs: Vec<BindGroup>,
}

impl Stage {
    /// Over all the balls, slab by slab.
    pub fn all<'a>(&'a self, buffers: &'a Buffers) -> impl Iterator<Item = Dispatch<'a>> + Clone {
        self.sized(buffers, |slab| slab.count.div_ceil(self.balls_each))
    }

    /// With as many invocations for each slab as `invocations` says.
    pub fn sized<'a>(
        &'a self,
        buffers: &'a Buffers,
        invocations: impl Fn(&super::buffers::Slab) -> u32 + Clone,
    ) -> impl Iterator<Item = Dispatch<'a>> + Clone {
        let slabs = self.slabs.iter().zip(&buffers.slabs).filter(|(_, slab)| slab.count > 0);
        slabs.map(move |(bindings, slab)| Dispatch {
            stage: self.name,
            kernel: &self.kernel,
            bindings,
            invocations: invocations(slab),
            cost: slab.count,
        })
    }

    /// One dispatch of a kernel that takes no notice of slabs. It may take as long as `cost` balls do in a plain stage.
    pub fn once(&self, invocations: u32, cost: u32) -> Dispatch<'_> {
        Dispatch { stage: self.name, kernel: &self.kernel, bindings: &self.slabs[0], invocations, cost }
    }
}
