//! Finding the ball at a point.

use glam::DVec2;
use wgpu::{BindGroup, Buffer};

use crate::Result;
use crate::gpu::{Gpu, Kernel, Program, Readback};
use crate::sim::common::layout::{self, Candidate};
use crate::sim::state::Store;

/// Where to look for a ball. The topmost that covers the point wins, which is the one with the highest id; if none
/// does, the one whose edge is nearest.
#[derive(Clone, Copy, Debug, Default)]
pub struct Probe {
    /// In px.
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
    readback: Readback,
    asked: Probe,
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
            readback: Readback::new(gpu, candidates.size())?,
            probe,
            candidates,
            asked: Probe::default(),
        })
    }

    pub fn request(&mut self, gpu: &Gpu, store: &Store, probe: Probe) {
        self.asked = probe;
        let Probe { point, reach, solid_radius } = probe;
        let (units, remainder) = store.space.split(point);
        let px_per_unit = store.space.units_per_px.recip().as_vec2();
        gpu.write(&self.probe, &layout::Probe { point: units, remainder, px_per_unit, reach, solid_radius });
        self.readback.request(|encoder, staging| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            for (chunk, bindings) in store.chunks.iter().zip(&self.bindings) {
                self.search.run(&mut pass, bindings, chunk.count);
                self.report.run(&mut pass, bindings, 1);
            }
            drop(pass);
            encoder.copy_buffer_to_buffer(&self.candidates, 0, staging, 0, None);
        });
    }

    /// The probe whose answer has not been taken.
    pub fn unanswered(&self) -> Option<Probe> {
        self.readback.is_busy().then_some(self.asked)
    }

    pub fn answer(&mut self, store: &Store) -> Result<Option<Option<Picked>>> {
        self.readback.try_take(|candidates: &[Candidate]| {
            let best = candidates.iter().filter(|found| found.score > 0).max_by_key(|found| (found.score, found.id))?;
            Some(Picked { id: best.id, position: store.space.to_px(best.position) })
        })
    }
}
