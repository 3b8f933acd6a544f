//! GPU time for each stage, from timestamps at the ends of its passes.

use std::time::Duration;

use wgpu::{Buffer, BufferUsages, CommandEncoder, ComputePass, QuerySet};

use super::{Gpu, Readback};
use crate::Result;

/// The most that WebGPU allows in one set.
const TIMESTAMPS: u32 = 4096;

#[derive(Debug)]
struct Queries {
    gpu: Gpu,
    set: QuerySet,
    resolved: Buffer,
    readback: Readback,
}

/// Begins compute passes and, when it is on, times them.
#[derive(Debug)]
pub struct Timer {
    queries: Option<Queries>,
    /// The stage of each pass since the last [`Self::collect`].
    pending: Vec<&'static str>,
    totals: Vec<(&'static str, Duration)>,
}

impl Timer {
    /// A timer that only begins passes.
    pub fn off() -> Self {
        Self { queries: None, pending: Vec::new(), totals: Vec::new() }
    }

    /// A timer that is on if the device has timestamps.
    pub fn on(gpu: &Gpu) -> Result<Self> {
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
        };
        Ok(Self { queries: Some(queries), ..Self::off() })
    }

    /// Begins a pass whose time counts towards `stage`. Past 2,048 between two collections, passes are not timed.
    pub fn pass<'a>(&mut self, encoder: &'a mut CommandEncoder, stage: &'static str) -> ComputePass<'a> {
        let first = 2 * self.pending.len() as u32;
        let timestamp_writes = self.queries.as_ref().filter(|_| first < TIMESTAMPS).map(|queries| {
            self.pending.push(stage);
            wgpu::ComputePassTimestampWrites {
                query_set: &queries.set,
                beginning_of_pass_write_index: Some(first),
                end_of_pass_write_index: Some(first + 1),
            }
        });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(stage), timestamp_writes })
    }

    /// Adds the submitted passes to the totals. Waits for the GPU if there are any.
    pub fn collect(&mut self) -> Result<()> {
        let Some(Queries { gpu, set, resolved, readback }) = self.queries.as_mut().filter(|_| !self.pending.is_empty())
        else {
            return Ok(());
        };
        readback.request(|encoder, staging| {
            encoder.resolve_query_set(set, 0..2 * self.pending.len() as u32, resolved, 0);
            encoder.copy_buffer_to_buffer(resolved, 0, staging, 0, None);
        });
        let nanoseconds_each = f64::from(gpu.queue.get_timestamp_period());
        readback.take(|stamps: &[[u64; 2]]| {
            for (stage, [start, end]) in self.pending.drain(..).zip(stamps) {
                let took = Duration::from_nanos((end.saturating_sub(*start) as f64 * nanoseconds_each) as u64);
                match self.totals.iter_mut().find(|(name, _)| *name == stage) {
                    Some((_, total)) => *total += took,
                    None => self.totals.push((stage, took)),
                }
            }
        })
    }

    /// The time of each stage so far, in the order in which they first ran.
    pub fn into_totals(self) -> Vec<(&'static str, Duration)> {
        self.totals
    }
}
