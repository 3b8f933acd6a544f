//! Totals over all the balls.

use glam::{DVec2, UVec2};
use wgpu::{BindGroup, Buffer, CommandEncoder};

use crate::gpu::{Gpu, Kernel, Pending, Program};
use crate::shaders::constants::TURNS;
use crate::sim::common::layout::Tally;
use crate::sim::state::Store;
use crate::{Error, Result};

/// The most partial sums, one for each invocation. That is enough to fill a large GPU, and leaves each few enough balls
/// to add in single precision.
const MAX_TALLIES: u32 = 1 << 16;

/// The number of partial sums. It is a whole number of workgroups, since the capacity is a whole number of tiles.
fn tallies_for(store: &Store) -> u32 {
    (store.capacity() / TURNS).min(MAX_TALLIES)
}

/// The state of a simulation, summed up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Measurement {
    /// The number of balls.
    pub count: u32,
    /// How many balls are not finite or not inside the walls. Anything but 0 is a fault.
    pub invalid: u32,
    /// A hash of every ball's id and state.
    pub checksum: u64,
    /// The sum of mass x speed² / 2, and with spin that of the energy of turning.
    pub kinetic: f64,
    /// The sum of mass x gravity x height, from the walls that gravity points at.
    pub potential: f64,
    /// The sum of mass x velocity.
    pub momentum: DVec2,
    /// The sum of the masses.
    pub mass: f64,
}

impl Measurement {
    /// Fails if any ball is invalid.
    pub fn check(&self) -> Result<()> {
        match self.invalid {
            0 => Ok(()),
            invalid => Err(Error::Wrong(format!(
                "{invalid} balls are not finite or not inside the walls; the GPU or its driver computed wrongly"
            ))),
        }
    }

    /// Kinetic plus potential energy.
    pub fn energy(&self) -> f64 {
        self.kinetic + self.potential
    }
}

#[derive(Debug)]
pub struct Meter {
    measure: Kernel,
    tallies: Buffer,
    bindings: Vec<BindGroup>,
}

impl Meter {
    pub fn new(gpu: &Gpu, store: &Store) -> Result<Self> {
        let program = Program::compute(gpu, "query/measure");
        let tallies = gpu.storage::<Tally>("the totals", tallies_for(store))?;
        let bindings =
            store.chunks.iter().map(|chunk| program.bind(store.buffers(chunk).chain([("tallies", &tallies)])));
        Ok(Self { bindings: bindings.collect(), measure: program.kernel_with("measure", &store.constants()), tallies })
    }

    pub fn request(&self, gpu: &Gpu, store: &Store) -> Pending<Measurement> {
        let record = |encoder: &mut CommandEncoder, staging: &Buffer| {
            encoder.clear_buffer(&self.tallies, 0, None);
            let mut pass = encoder.begin_compute_pass(&Default::default());
            for bindings in &self.bindings {
                self.measure.run(&mut pass, bindings, tallies_for(store));
            }
            drop(pass);
            encoder.copy_buffer_to_buffer(&self.tallies, 0, staging, 0, None);
            encoder.copy_buffer_to_buffer(&store.flow.counters, 0, staging, self.tallies.size(), 4);
        };
        let counted = store.count;
        Pending::request(gpu, self.tallies.size() + 4, record, move |words: &[u32]| {
            let (tallies, erased) = words.split_at(words.len() - 1);
            let (tallies, count) = (bytemuck::cast_slice::<_, Tally>(tallies), counted.saturating_sub(erased[0]));
            let mut total = Measurement::default();
            let (mut valid, mut checksum) = (0_u32, UVec2::ZERO);
            for tally in tallies {
                total.kinetic += f64::from(tally.kinetic);
                total.potential += f64::from(tally.potential);
                total.momentum += tally.momentum.as_dvec2();
                total.mass += f64::from(tally.mass);
                valid = valid.wrapping_add(tally.valid);
                checksum = checksum.wrapping_add(tally.checksum);
            }
            // Valid balls are counted, not invalid ones, so that a pass which never ran is a fault too.
            let invalid = count.abs_diff(valid);
            Measurement { count, invalid, checksum: u64::from(checksum.x) << 32 | u64::from(checksum.y), ..total }
        })
    }
}
