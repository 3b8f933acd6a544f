//! Ticks without contacts between balls.

use wgpu::{BindGroup, SubmissionIndex};

use super::fixtures::{MAP_ACCESS, Stirrer};
use super::layout::TURNS;
use super::{Field, Store};
use crate::gpu::Access::{Read, Uniform, Write};
use crate::gpu::{Gpu, Kernel, Program, Recorder};
use crate::{Result, shaders};

/// Bounds on one submission, far below what trips a driver's watchdog on the slowest GPUs.
const MAX_BALL_TICKS: u32 = 1 << 26;
const MAX_DISPATCHES: u32 = 256;
/// About how many times as long a ball takes near an obstacle.
const OBSTACLE_COST: u32 = 16;

/// The fewest balls that fill a device with tiles: a large GPU, and a software driver.
const MIN_TILED: (u32, u32) = (1 << 22, 1 << 15);

enum Dispatch<'a> {
    Stir(&'a Stirrer),
    Fly(u32, &'a BindGroup),
}

#[derive(Debug)]
pub struct Flight {
    fly: Kernel,
    balls_each: u32,
    bindings: Vec<BindGroup>,
    stirrer: Option<Stirrer>,
}

impl Flight {
    pub fn new(gpu: &Gpu, store: &Store) -> Self {
        let program =
            Program::compute(gpu, shaders::FLIGHT, &[&[Uniform, Write, Read, Read][..], &MAP_ACCESS].concat());
        let bindings = store.chunks.iter().map(|chunk| {
            let own = [&store.world_uniform, &chunk[Field::Motion], &chunk[Field::Radius], &chunk[Field::Material]];
            program.bind(&[&own[..], &store.fixtures.map()].concat())
        });
        let least = if gpu.is_software() { MIN_TILED.1 } else { MIN_TILED.0 };
        let loops_are_short = store.fixtures.obstacles.is_empty() || !gpu.bounds_loops();
        let (entry, balls_each) =
            if store.capacity() >= least && loops_are_short { ("fly", TURNS) } else { ("fly_one", 1) };
        Self {
            bindings: bindings.collect(),
            fly: program.kernel_with(entry, &store.fixtures.constants()),
            balls_each,
            stirrer: store.fixtures.stirrer(gpu, &store.world_uniform),
        }
    }

    /// Each tick is one pass over all the balls, unless a patrol needs more.
    pub fn advance(&self, gpu: &Gpu, store: &Store, ticks: u32, recorder: &mut Recorder) -> Result<()> {
        let largest = store.chunks.first().map_or(1, |chunk| chunk.count);
        let most = if store.fixtures.obstacles.is_empty() { MAX_BALL_TICKS } else { MAX_BALL_TICKS / OBSTACLE_COST };
        let per_submission = (most / largest).clamp(1, MAX_DISPATCHES) as usize;
        let stir = self.stirrer.iter().map(Dispatch::Stir);
        let fly = store.chunks.iter().zip(&self.bindings).map(|(chunk, bindings)| Dispatch::Fly(chunk.count, bindings));
        let step: Vec<Dispatch> = stir.chain(fly).collect();
        let steps = store.fixtures.steps() as usize * ticks as usize;
        let mut dispatches = step.iter().cycle().take(step.len() * steps).peekable();
        let mut queued = std::collections::VecDeque::<SubmissionIndex>::new();
        while dispatches.peek().is_some() {
            queued.extend(recorder.record(|encoder, timer| {
                let pass = &mut timer.pass(encoder, "flight");
                for dispatch in dispatches.by_ref().take(per_submission) {
                    match dispatch {
                        Dispatch::Stir(stirrer) => stirrer.run(pass),
                        Dispatch::Fly(count, bindings) => self.fly.run(pass, bindings, count.div_ceil(self.balls_each)),
                    }
                }
            }));
            // A very long call must not queue without bound. A frame's ticks never come to this many submissions.
            if queued.len() > MAX_DISPATCHES as usize {
                queued.pop_front().map_or(Ok(()), |oldest| gpu.wait_for(oldest))?;
            }
        }
        Ok(())
    }
}
