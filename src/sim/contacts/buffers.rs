//! The solver's own copy of the balls, and the kernels that run over it slab by slab.

use glam::{UVec2, UVec4};
use wgpu::{BindGroup, Buffer, ComputePass};

use super::layout::{INDEX_BITS, Inbox, SLOTS, Step};
use super::levels::Levels;
use crate::gpu::{Access, Gpu, Kernel, Part, Program, Scan, Source, WORKGROUP};
use crate::sim::layout::{Chunk, Motion, World};
use crate::{Result, scene};

/// Balls in one dispatch, which bounds its time and the size of a buffer of lists. At a power of two, a list's entries
/// would all compete for one set of a cache.
const MOST_IN_SLAB: u64 = (1 << 20) + 3 * WORKGROUP as u64;
const LIST_BYTES: u64 = SLOTS as u64 * size_of::<UVec2>() as u64;
/// The table has at least a key for each ball. It takes up to this many if every cell of the world then has its own,
/// because rows that share keys share cache lines too.
const MOST_KEYS_PER_BALL: u32 = 4;
const LEAST_KEYS: u32 = 64;

/// All of [`Buffers`]: motion, traits, plan and inbox; body, status and marker; an index; the list; the table
/// and its sums.
pub const BYTES_PER_BALL: u64 = 4 * 16 + 3 * 8 + 4 + LIST_BYTES + MOST_KEYS_PER_BALL as u64 * 4 + 2;
/// The size of [`Buffers::parts`].
pub const CARRIED_BYTES_PER_BALL: u64 = 2 * 16 + 2 * 8 + LIST_BYTES;

/// The most balls that can collide on a device with memory to spare. Any ball may touch any other, so their motions
/// must be in one binding.
pub fn most_balls(gpu: &Gpu) -> u64 {
    (gpu.largest_binding() / size_of::<Motion>() as u64).min((1 << INDEX_BITS) - 1)
}

#[derive(Clone, Debug)]
pub struct Slab {
    pub count: u32,
    pub capacity: u32,
    pub uniform: Buffer,
    pub lists: Buffer,
}

#[derive(Clone, Debug)]
pub struct Buffers {
    /// With the constants of a substep.
    pub world: Buffer,
    pub step: Buffer,
    pub keys: u32,
    pub count: u32,
    pub capacity: u32,
    pub motions: Buffer,
    pub bodies: Buffer,
    pub traits: Buffer,
    pub statuses: Buffer,
    /// Between substeps, sorting uses it as a spare.
    pub plans: Buffer,
    pub inboxes: Buffer,
    pub cell_starts: Scan,
    pub unsorted: Buffer,
    pub sorted: Buffer,
    pub slabs: Vec<Slab>,
}

impl Buffers {
    /// They hold no ball until [`Self::set_count`].
    pub fn new(gpu: &Gpu, capacity: u32, levels: &Levels, world: &scene::World) -> Result<Self> {
        const LABEL: &str = "the contacts";
        let slab_len = (gpu.largest_binding() / LIST_BYTES).min(MOST_IN_SLAB) as u32 / WORKGROUP * WORKGROUP;
        let slab = |index: u32| {
            let capacity = slab_len.min(capacity - index * slab_len);
            let lists = gpu.storage::<UVec2>(LABEL, capacity * SLOTS)?;
            Ok(Slab { count: 0, capacity, uniform: gpu.uniform(&Chunk::default())?, lists })
        };
        let most_keys = 1 << (gpu.largest_binding() / size_of::<u32>() as u64 - 64).min(1 << 27).ilog2();
        let own_keys =
            levels.most_cells(world).checked_next_power_of_two().filter(|&keys| keys <= capacity * MOST_KEYS_PER_BALL);
        let keys = own_keys.unwrap_or(0).max(capacity.next_power_of_two()).min(most_keys).max(LEAST_KEYS);
        Ok(Self {
            world: gpu.uniform(&World::default())?,
            step: gpu.uniform(&Step::default())?,
            keys,
            count: 0,
            capacity,
            motions: gpu.storage::<Motion>(LABEL, capacity)?,
            bodies: gpu.storage::<UVec2>(LABEL, capacity)?,
            traits: gpu.storage::<UVec4>(LABEL, capacity)?,
            statuses: gpu.storage::<UVec2>(LABEL, capacity)?,
            plans: gpu.storage::<UVec4>(LABEL, capacity)?,
            inboxes: gpu.storage::<Inbox>(LABEL, if levels.are_several() { capacity } else { 1 })?,
            cell_starts: Scan::new(gpu, keys + 1)?,
            unsorted: gpu.storage::<UVec2>(LABEL, capacity + 1)?,
            sorted: gpu.storage::<UVec2>(LABEL, capacity)?,
            slabs: (0..capacity.div_ceil(slab_len)).map(slab).collect::<Result<_>>()?,
        })
    }

    pub fn set_count(&mut self, gpu: &Gpu, count: u32) {
        self.count = count;
        let mut first_id = 0;
        for (slab, index) in self.slabs.iter_mut().zip(0..) {
            slab.count = count.saturating_sub(first_id).min(slab.capacity);
            gpu.write(&slab.uniform, &Chunk { first_id, count: slab.count, index, capacity: slab.capacity });
            first_id += slab.capacity;
        }
    }

    /// What is carried from tick to tick, in an order that depends on neither the capacity nor the size of a slab.
    pub fn parts(&self) -> Vec<Part> {
        let whole = [&self.motions, &self.traits, &self.bodies, &self.statuses];
        let whole = whole.map(|buffer| Part::new(buffer, 0..self.count, buffer.size() / u64::from(self.capacity)));
        let lists = (0..SLOTS).flat_map(|slot| {
            self.slabs.iter().filter(|slab| slab.count > 0).map(move |slab| {
                Part::new(
                    &slab.lists,
                    slot * slab.capacity..slot * slab.capacity + slab.count,
                    size_of::<UVec2>() as u64,
                )
            })
        });
        whole.into_iter().chain(lists).collect()
    }

    /// A contact shader, whose `own` bindings follow the three that all of them have.
    pub fn program(gpu: &Gpu, source: Source, own: &[Access]) -> Program {
        Program::compute(gpu, source, &[&[Access::Uniform; 3], own].concat())
    }

    /// Binds a program for each slab.
    pub fn bind<'a, const N: usize>(&'a self, program: &Program, own: impl Fn(&'a Slab) -> [&'a Buffer; N]) -> Slabs {
        let bind = |slab: &'a Slab| program.bind(&[&[&self.world, &self.step, &slab.uniform], &own(slab)[..]].concat());
        Slabs(self.slabs.iter().map(bind).collect())
    }

    /// A shader that ends in each_ball.wgsl, bound for each slab.
    pub fn stage<'a, const N: usize>(
        &'a self,
        gpu: &Gpu,
        source: Source,
        own: impl Fn(&'a Slab) -> [(Access, &'a Buffer); N],
    ) -> Stage {
        self.stage_with(gpu, source, &[], own)
    }

    /// With values for its other `override` constants.
    pub fn stage_with<'a, const N: usize>(
        &'a self,
        gpu: &Gpu,
        source: Source,
        constants: &[(&str, f64)],
        own: impl Fn(&'a Slab) -> [(Access, &'a Buffer); N],
    ) -> Stage {
        let program = Self::program(gpu, source, &own(&self.slabs[0]).map(|(access, _)| access));
        let on_cpu = gpu.info().device_type == wgpu::DeviceType::Cpu;
        let balls_each = if on_cpu { 1 << (self.capacity / (16 * WORKGROUP)).clamp(1, 8).ilog2() } else { 1 };
        let kernel = program.kernel_with("each_ball", &[constants, &[("BALLS_EACH", balls_each.into())]].concat());
        Stage { kernel, balls_each, slabs: self.bind(&program, |slab| own(slab).map(|(_, buffer)| buffer)) }
    }
}

/// Each slab's bindings.
#[derive(Debug)]
pub struct Slabs(Vec<BindGroup>);

impl Slabs {
    /// Runs an invocation for each `balls_each` balls.
    pub fn run(&self, pass: &mut ComputePass, b: &Buffers, kernel: &Kernel, balls_each: u32) {
        for (bindings, slab) in self.0.iter().zip(&b.slabs).filter(|(_, slab)| slab.count > 0) {
            kernel.run(pass, bindings, slab.count.div_ceil(balls_each));
        }
    }
}

#[derive(Debug)]
pub struct Stage {
    kernel: Kernel,
    balls_each: u32,
    slabs: Slabs,
}

impl Stage {
    pub fn run(&self, pass: &mut ComputePass, b: &Buffers) {
        self.slabs.run(pass, b, &self.kernel, self.balls_each);
    }
}
