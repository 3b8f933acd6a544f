//! Finding the ball at a point.

use glam::DVec2;
use wgpu::{BindGroup, Buffer, CommandEncoder};

use crate::Result;
use crate::gpu::{Gpu, Kernel, Pending, Program};
use crate::sim::common::layout::{self, Candidate};
use crate::sim::state::Store;

/// Where to look for a ball. The topmost ball that covers the point wins, which is the one with the highest id. If none
/// covers it, the ball with the nearest edge wins.
#[derive(Clone, Copy, Debug, Default)]
pub struct Probe {
    /// The point to look at, in px.
    pub point: DVec2,
    /// How far outside a ball the point may be, in px.
    pub reach: f32,
    /// Balls of a smaller radius, in px, are drawn beneath all others, so they win only by being nearest.
    pub solid_radius: f32,
}

/// A ball that was found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Picked {
    /// Its id.
    pub id: u32,
    /// Where its centre was when it was looked for, in px.
    pub position: DVec2,
}

#[derive(Debug)]
pub struct Picker {
    search: Kernel,
    report: Kernel,
    probe: Buffer,
    candidates: Buffer,
    bindings: Vec<BindGroup>,
}

impl Picker {
    pub fn new(gpu: &Gpu, store: &Store) -> Result<Self> {
        let program = Program::compute(gpu, "query/pick");
        let probe = gpu.uniform(&layout::Probe::default())?;
        let best = gpu.storage::<u32>("a pick", store.chunks.len() as u32)?;
        let candidates = gpu.storage::<Candidate>("a pick", store.chunks.len() as u32)?;
        let own = [("probe", &probe), ("best", &best), ("candidates", &candidates)];
        let bindings = store.chunks.iter().map(|chunk| program.bind(chunk.buffers().chain(own)));
        Ok(Self {
            bindings: bindings.collect(),
            search: program.kernel("search"),
            report: program.kernel("report"),
            probe,
            candidates,
        })
    }

    pub fn request(&self, gpu: &Gpu, store: &Store, probe: Probe) -> Pending<Option<Picked>> {
        let Probe { point, reach, solid_radius } = probe;
        let (units, remainder) = store.space.split(point);
        let px_per_unit = store.space.units_per_px.recip().as_vec2();
        gpu.write(&self.probe, &layout::Probe { point: units, remainder, px_per_unit, reach, solid_radius });
        let record = |encoder: &mut CommandEncoder, staging: &Buffer| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            for (chunk, bindings) in store.chunks.iter().zip(&self.bindings) {
                self.search.run(&mut pass, bindings, chunk.count);
                self.report.run(&mut pass, bindings, 1);
            }
            drop(pass);
            encoder.copy_buffer_to_buffer(&self.candidates, 0, staging, 0, None);
        };
        let (space, ids) = (store.space, store.ids.clone());
        Pending::request(gpu, self.candidates.size(), record, move |candidates: &[Candidate]| {
            let best = candidates.iter().filter(|found| found.score > 0).max_by_key(|found| (found.score, found.id))?;
            Some(Picked { id: ids.id_in(best.id), position: space.to_px(best.position) })
        })
    }
}
