//! Measures how much the balls overlap, and tells from that whether they lie in a pile.

use wgpu::{Buffer, CommandEncoder};

use super::grid::StillGrid;
use crate::Result;
use crate::gpu::{Gpu, Pending, Recorder, Timer};
use crate::scene::World;
use crate::shaders::constants::{OVERLAP_TURNS, WORKGROUP};
use crate::sim::contacts::buffers::Buffers;
use crate::sim::contacts::layout::OverlapSum;
use crate::sim::contacts::stage::{Stage, StageBuilder, StageOptions};

/// How much the balls overlap each other.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Overlap {
    /// The number of overlapping pairs.
    pub pairs: u64,
    /// The mean overlap of those pairs, as a share of the smaller radius. With no pairs it is 0.
    pub mean: f64,
}

/// The fields of [`OverlapSum`], each added up over all invocations.
#[derive(Clone, Copy, Debug)]
pub struct Totals {
    pub overlap: Overlap,
    support: f64,
    mass: f64,
    area: f64,
    footprint: f64,
}

impl Totals {
    /// Returns the spring stiffness, in 1/s², at which the present overlaps bear the weight of the `count` balls, or
    /// `None` if they do not lie in a pile. `potential` is their potential energy.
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

/// Adds up the overlaps on the GPU, and reads the sums back.
#[derive(Debug)]
pub struct OverlapMeter {
    add_up: Stage,
    sums: Buffer,
}

impl OverlapMeter {
    pub fn new(builder: StageBuilder) -> Result<Self> {
        let invocations = builder.buffers.slabs[0].capacity.div_ceil(OVERLAP_TURNS).next_multiple_of(WORKGROUP);
        let sums = builder.gpu.storage::<OverlapSum>("the overlaps", invocations)?;
        let add_up = builder.entry(
            "overlap",
            "contacts/broad_phase/overlap",
            "overlap",
            StageOptions::buffers(&[("overlap_sums", &sums)]),
        );
        Ok(Self { add_up, sums })
    }

    pub fn measure(&self, gpu: &Gpu, buffers: &Buffers, grid: &StillGrid) -> Pending<Totals> {
        gpu.submit(|encoder| encoder.clear_buffer(&self.sums, 0, None));
        let add_up = self.add_up.sized(buffers, |slab| slab.count.div_ceil(OVERLAP_TURNS));
        Recorder::new(gpu, None, &mut Timer::off()).dispatch(grid.around(buffers, add_up));
        let copy = |encoder: &mut CommandEncoder, staging: &Buffer| {
            encoder.copy_buffer_to_buffer(&self.sums, 0, staging, 0, None)
        };
        Pending::request(gpu, self.sums.size(), copy, |sums: &[OverlapSum]| {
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
