//! Adding up the pairs that overlap.

use wgpu::Buffer;

use super::buffers::{Buffers, Slabs};
use super::layout::{CENSUS_TURNS, Census};
use crate::gpu::Access::{Read, Write};
use crate::gpu::{Gpu, Kernel, Readback, WORKGROUP};
use crate::scene::World;
use crate::sim::Overlap;
use crate::{Result, shaders};

/// The sums of [`Census`].
#[derive(Clone, Copy, Debug)]
pub struct Totals {
    pub overlap: Overlap,
    support: f64,
    mass: f64,
    area: f64,
    footprint: f64,
}

impl Totals {
    /// If the `count` balls lie in a pile, the stiffness in 1/s² at which its overlaps bear its weight.
    pub fn pile_stiffness(&self, world: &World, count: u32, potential: f64) -> Option<f32> {
        let depth = 2.0 * potential / (self.mass * f64::from(world.gravity.length()));
        // A clump in the air, or balls put inside each other by mistake, would be fired apart by such forces.
        let stands_on_its_footprint = (0.5..2.5).contains(&(self.footprint * depth / self.area));
        let is_packed = self.overlap.pairs >= count.into() && self.overlap.mean <= 3.0 * f64::from(world.overlap);
        // Balls that barely touch would need any stiffness, and may sink to the scene's overlap instead.
        let allowance = (1.25 * self.overlap.mean / f64::from(world.overlap)).min(1.0);
        (stands_on_its_footprint && is_packed && self.support > 0.0)
            .then(|| (potential / self.support * allowance) as f32)
    }
}

#[derive(Debug)]
pub struct CensusTaker {
    census: Kernel,
    slabs: Slabs,
    lists_are_stale: Buffer,
    censuses: Buffer,
    readback: Readback,
}

impl CensusTaker {
    pub fn new(gpu: &Gpu, b: &Buffers) -> Result<Self> {
        let censuses =
            gpu.storage::<Census>("a census", b.slabs[0].capacity.div_ceil(CENSUS_TURNS).next_multiple_of(WORKGROUP))?;
        let lists_are_stale = gpu.uniform(&0_u32)?;
        let program = Buffers::program(gpu, shaders::CENSUS, &[Read, Read, Read, Read, Read, Read, Write]);
        let slabs = b.bind(&program, |slab| {
            [b.cell_starts.values(), &b.sorted, &b.motions, &b.bodies, &slab.lists, &lists_are_stale, &censuses]
        });
        Ok(Self {
            census: program.kernel("census"),
            slabs,
            readback: Readback::new(gpu, censuses.size())?,
            lists_are_stale,
            censuses,
        })
    }

    /// With `lists_are_stale`, the grid must be fresh.
    pub fn take(&mut self, gpu: &Gpu, b: &Buffers, lists_are_stale: bool) -> Result<Totals> {
        gpu.write(&self.lists_are_stale, &u32::from(lists_are_stale));
        self.readback.request(|encoder, staging| {
            encoder.clear_buffer(&self.censuses, 0, None);
            self.slabs.run(&mut encoder.begin_compute_pass(&Default::default()), b, &self.census, CENSUS_TURNS);
            encoder.copy_buffer_to_buffer(&self.censuses, 0, staging, 0, None);
        });
        self.readback.take(|censuses: &[Census]| {
            let sum = |field: fn(&Census) -> f32| censuses.iter().map(field).map(f64::from).sum::<f64>();
            let halves: u64 = censuses.iter().map(|census| u64::from(census.pairs)).sum();
            Totals {
                overlap: Overlap { pairs: halves / 2, mean: sum(|census| census.overlap) / halves.max(1) as f64 },
                support: sum(|census| census.support),
                mass: sum(|census| census.mass),
                area: sum(|census| census.area),
                footprint: sum(|census| census.footprint),
            }
        })
    }
}
