//! GPU time for each stage, from timestamps at the ends of its passes.

use std::time::Duration;

use wgpu::{Buffer, BufferUsages, CommandEncoder, ComputePass, QuerySet};

use super::{Dispatch, Gpu, Readback};
use crate::Result;

/// The most timestamps that WebGPU allows in one query set.
const TIMESTAMPS: u32 = 4096;

#[derive(Debug)]
struct Queries {
    gpu: Gpu,
    set: QuerySet,
    resolved: Buffer,
    readback: Readback,
    waits: bool,
}

/// Begins passes and, when it is on, times them.
#[derive(Debug)]
pub struct Timer {
    queries: Option<Queries>,
    /// The stage of each pass that was begun since times were last requested.
    pending: Vec<&'static str>,
    /// The stage of each pass whose times are on their way back.
    requested: Vec<&'static str>,
    totals: Vec<(&'static str, Duration)>,
}

impl Timer {
    /// A timer that only begins passes.
    pub fn off() -> Self {
        Self { queries: None, pending: Vec::new(), requested: Vec::new(), totals: Vec::new() }
    }

    /// A timer that misses nothing, because [`Self::collect`] waits for the GPU. Without timestamps it is off.
    pub fn waiting(gpu: &Gpu) -> Result<Self> {
        Self::on(gpu, true)
    }

    /// A timer that never blocks, and whose totals lag a little. Without timestamps it is off.
    pub fn polling(gpu: &Gpu) -> Result<Self> {
        Self::on(gpu, false)
    }

    fn on(gpu: &Gpu, waits: bool) -> Result<Self> {
        if !gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Ok(Self::off());
        }
        let size = u64::from(TIMESTAMPS * wgpu::QUERY_SIZE);
        let queries = Queries {
            gpu: gpu.clone(),
            set: gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty: wgpu::QueryType::Timestamp,
                count: TIMESTAMPS,
            }),
            resolved: gpu.buffer("timestamps", size, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC)?,
            readback: Readback::new(gpu, size)?,
            waits,
        };
        Ok(Self { queries: Some(queries), ..Self::off() })
    }

    /// Reserves the two timestamps of the next pass. Only the first 2,048 passes between two collections are timed.
    fn next_slots(&mut self, stage: &'static str) -> Option<(&QuerySet, u32)> {
        let first = 2 * self.pending.len() as u32;
        let queries = self.queries.as_ref().filter(|_| first < TIMESTAMPS)?;
        self.pending.push(stage);
        Some((&queries.set, first))
    }

    /// Begins a compute pass whose time counts towards `stage`.
    pub fn pass<'a>(&mut self, encoder: &'a mut CommandEncoder, stage: &'static str) -> ComputePass<'a> {
        let timestamp_writes = self.next_slots(stage).map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(stage), timestamp_writes })
    }

    /// Records `work` as one compute pass or, when timing is on, as one pass for each run of dispatches of the same
    /// stage.
    pub(crate) fn dispatch(&mut self, encoder: &mut CommandEncoder, work: &[Dispatch]) {
        let is_off = self.queries.is_none();
        for run in work.chunk_by(|a, b| is_off || a.stage == b.stage) {
            let pass = &mut self.pass(encoder, run[0].stage);
            run.iter().for_each(|dispatch| dispatch.run(pass));
        }
    }

    /// Begins a render pass whose time counts towards `stage`.
    pub fn render_pass<'a>(
        &mut self,
        encoder: &'a mut CommandEncoder,
        stage: &'static str,
        view: &wgpu::TextureView,
        load: wgpu::LoadOp<wgpu::Color>,
    ) -> wgpu::RenderPass<'a> {
        let timestamp_writes = self.next_slots(stage).map(|(query_set, first)| wgpu::RenderPassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        });
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(stage),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops,
            })],
            timestamp_writes,
            ..Default::default()
        })
    }

    /// Adds the times of finished passes to the totals. All passes that were begun must have been submitted.
    pub fn collect(&mut self) -> Result<()> {
        let Self { queries: Some(queries), pending, requested, totals } = self else { return Ok(()) };
        let Queries { gpu, set, resolved, readback, waits } = queries;
        if !readback.is_busy() && !pending.is_empty() {
            readback.request(|encoder, staging| {
                encoder.resolve_query_set(set, 0..2 * pending.len() as u32, resolved, 0);
                encoder.copy_buffer_to_buffer(resolved, 0, staging, 0, None);
            });
            std::mem::swap(pending, requested);
        }
        if !(readback.is_busy() && (*waits || readback.has_arrived()?)) {
            return Ok(());
        }
        let nanoseconds_each = f64::from(gpu.queue.get_timestamp_period());
        readback.take(|stamps: &[[u64; 2]]| {
            for (stage, [start, end]) in requested.drain(..).zip(stamps) {
                let took = Duration::from_nanos((end.saturating_sub(*start) as f64 * nanoseconds_each) as u64);
                match totals.iter_mut().find(|(name, _)| *name == stage) {
                    Some((_, total)) => *total += took,
                    None => totals.push((stage, took)),
                }
            }
        })
    }

    /// The time of each stage since this was last called, in the order in which they first ran.
    pub fn take_totals(&mut self) -> Vec<(&'static str, Duration)> {
        std::mem::take(&mut self.totals)
    }
}
