//! Free flight: ticks without contacts between balls.
//!
//! It reads each ball's radius and material, and changes its motion in the store, in place.

use wgpu::{BindGroup, SubmissionIndex};

use crate::Result;
use crate::gpu::{Dispatch, Gpu, Kernel, Program, Recorder};
use crate::shaders::constants::{TURNS, WORKGROUP};
use crate::sim::obstacles::Kinematics;
use crate::sim::state::Store;

/// The most balls x ticks in one submission, far below what trips a driver's watchdog on the slowest GPUs.
const MAX_BALL_TICKS: u32 = 1 << 26;
/// The most dispatches in one submission, and the most submissions that one call leaves queued.
const MAX_DISPATCHES: u32 = 256;
/// About how many times longer a ball's tick takes near an obstacle.
const OBSTACLE_COST: u32 = 16;

/// The fewest balls that keep a large GPU busy when each invocation takes [`TURNS`] of them.
const MIN_TILED_ON_GPU: u32 = 1 << 22;
/// Replaces [`MIN_TILED_ON_GPU`] on a software driver.
const MIN_TILED_ON_SOFTWARE: u32 = 1 << 15;

#[derive(Debug)]
pub struct Flight {
    fly: Kernel,
    balls_each: u32,
    bindings: Vec<BindGroup>,
    kinematics: Option<Kinematics>,
}

impl Flight {
    pub fn new(gpu: &Gpu, store: &Store) -> Self {
        let program = Program::compute(gpu, "flight/tick");
        let bindings = store.chunks.iter().map(|chunk| program.bind(store.buffers(chunk)));
        let least = if gpu.is_software() { MIN_TILED_ON_SOFTWARE } else { MIN_TILED_ON_GPU };
        let loops_are_short = store.obstacles.list.is_empty() || !gpu.bounds_loops();
        let (entry, balls_each) =
            if store.capacity() >= least && loops_are_short { ("fly", TURNS) } else { ("fly_one", 1) };
        Self {
            bindings: bindings.collect(),
            fly: program.kernel_with(entry, &store.obstacles.constants()),
            balls_each,
            kinematics: store.obstacles.kinematics(gpu, &store.world_uniform),
        }
    }

    /// Runs `ticks` ticks. Each is one pass over all the balls, unless a patrol needs more.
    pub fn advance(&self, gpu: &Gpu, store: &Store, ticks: u32, recorder: &mut Recorder) -> Result<()> {
        let largest = store.chunks.first().map_or(1, |chunk| chunk.count);
        let most = if store.obstacles.list.is_empty() { MAX_BALL_TICKS } else { MAX_BALL_TICKS / OBSTACLE_COST };
        let per_submission = (most / largest).clamp(1, MAX_DISPATCHES) as usize;
        let fly = store.chunks.iter().zip(&self.bindings).map(|(chunk, bindings)| Dispatch {
            stage: "flight",
            kernel: &self.fly,
            bindings,
            workgroups: chunk.count.div_ceil(self.balls_each * WORKGROUP),
            cost: chunk.count,
        });
        let step: Vec<_> = self.kinematics.iter().map(Kinematics::dispatch).chain(fly).collect();
        let steps = store.obstacles.steps() as usize * ticks as usize;
        let mut dispatches = step.iter().cycle().take(step.len() * steps).peekable();
        let mut queued = std::collections::VecDeque::<SubmissionIndex>::new();
        while dispatches.peek().is_some() {
            queued.extend(recorder.record(|encoder, timer| {
                let pass = &mut timer.pass(encoder, "flight");
                dispatches.by_ref().take(per_submission).for_each(|dispatch| dispatch.run(pass));
            }));
            // A very long call must not queue without bound. A frame's ticks never come to this many submissions.
            if queued.len() > MAX_DISPATCHES as usize {
                queued.pop_front().map_or(Ok(()), |oldest| gpu.wait_for(oldest))?;
            }
        }
        Ok(())
    }
}
