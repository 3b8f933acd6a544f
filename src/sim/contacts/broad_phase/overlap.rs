//! Adding up the pairs that overlap.

use wgpu::Buffer;

use super::StillGrid;
use crate::Result;
use crate::gpu::{Gpu, Readback, Recorder, Timer};
use crate::scene::World;
use crate::shaders::constants::{OVERLAP_TURNS, WORKGROUP};
use crate::sim::contacts::buffers::Buffers;
use crate::sim::contacts::layout::OverlapSum;
use crate::sim::contacts::stage::{Extras, Stage, Wiring};

/// How much the balls overlap each other.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Overlap {
    /// How many pairs do.
    pub pairs: u64,
    /// The mean over those pairs, as a share of the smaller radius. With no pairs it is 0.
    pub mean: f64,
}

/// The sums of [`OverlapSum`].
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
pub struct OverlapMeter {
    add_up: Stage,
    sums: Buffer,
    readback: Readback,
}

impl OverlapMeter {
    pub fn new(wiring: Wiring) -> Result<Self> {
        let invocations = wiring.buffers.slabs[0].capacity.div_ceil(OVERLAP_TURNS).next_multiple_of(WORKGROUP);
        let sums = wiring.gpu.storage::<OverlapSum>("the overlaps", invocations)?;
        let add_up = wiring.entry(
            "overlap",
            "contacts/broad_phase/overlap",
            "overlap",
            Extras::buffers(&[("overlap_sums", &sums)]),
        );
        Ok(Self { add_up, readback: Readback::new(wiring.gpu, sums.size())?, sums })
    }

    /// Waits for the GPU.
    pub fn measure(&mut self, gpu: &Gpu, buffers: &Buffers, grid: &StillGrid) -> Result<Totals> {
        gpu.submit(|encoder| encoder.clear_buffer(&self.sums, 0, None));
        let add_up = self.add_up.sized(buffers, |slab| slab.count.div_ceil(OVERLAP_TURNS));
        Recorder::new(gpu, None, &mut Timer::off()).dispatch(grid.around(buffers, add_up));
        self.readback.request(|encoder, staging| encoder.copy_buffer_to_buffer(&self.sums, 0, staging, 0, None));
        self.readback.take(|sums: &[OverlapSum]| {
            let sum = |field: fn(&OverlapSum) -> f32| sums.iter().map(field).map(f64::from).sum::<f64>();
            let pairs: u64 = sums.iter().map(|sum| u64::from(sum.pairs)).sum();
            Totals {
                overlap: Overlap { pairs, mean: sum(|it| it.overlap) / pairs.max(1) as f64 },
                support: sum(|it| it.support),
                mass: sum(|it| it.mass),
                area: sum(|it| it.area),
                footprint: sum(|it| it.footprint),
            }
        })
    }
}
