//! Ticks without contacts between balls.

use wgpu::{BindGroup, SubmissionIndex};

use super::layout::TURNS;
use super::{Field, Store};
use crate::gpu::Access::{Read, Uniform, Write};
use crate::gpu::{Gpu, Kernel, Program, Timer};
use crate::{Result, shaders};

/// Bounds on one submission, far below what trips a driver's watchdog on the slowest GPUs.
const MOST_BALL_TICKS: u32 = 1 << 26;
const MOST_DISPATCHES: u32 = 256;

#[derive(Debug)]
pub struct Flight {
    fly: Kernel,
    bindings: Vec<BindGroup>,
}

impl Flight {
    pub fn new(gpu: &Gpu, store: &Store) -> Self {
        let program = Program::compute(gpu, shaders::FLIGHT, &[Uniform, Write, Read, Read]);
        let bindings = store.chunks.iter().map(|chunk| {
            program.bind(&[&store.world_uniform, &chunk[Field::Motion], &chunk[Field::Radius], &chunk[Field::Material]])
        });
        Self { bindings: bindings.collect(), fly: program.kernel("fly") }
    }

    /// Each tick is one pass over all the balls.
    pub fn advance(&self, gpu: &Gpu, store: &Store, ticks: u32, timer: &mut Timer) -> Result<()> {
        let Some(first) = store.chunks.first() else { return Ok(()) };
        let per_submission = (MOST_BALL_TICKS / first.count).min(MOST_DISPATCHES) as usize;
        let mut dispatches = (0..ticks).flat_map(|_| store.chunks.iter().zip(&self.bindings)).peekable();
        let mut queued = std::collections::VecDeque::<SubmissionIndex>::new();
        while dispatches.peek().is_some() {
            queued.push_back(gpu.submit(|encoder| {
                let pass = &mut timer.pass(encoder, "flight");
                for (chunk, bindings) in dispatches.by_ref().take(per_submission) {
                    self.fly.run(pass, bindings, chunk.count.div_ceil(TURNS));
                }
            }));
            // A very long call must not queue without bound. A frame's ticks never come to this many submissions.
            if queued.len() > MOST_DISPATCHES as usize {
                queued.pop_front().map_or(Ok(()), |oldest| gpu.wait_for(oldest))?;
            }
        }
        Ok(())
    }
}
