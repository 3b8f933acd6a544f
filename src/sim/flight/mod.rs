//! Free flight: ticks without contacts between balls.
//!
//! It reads each ball's radius and material, and changes its motion and its spin in the store, in place.

use std::collections::VecDeque;

use wgpu::BindGroup;

use crate::Result;
use crate::gpu::{Dispatch, Gpu, Kernel, Program, Recorder};
use crate::shaders::constants::{TURNS, WORKGROUP};
use crate::sim::common::layout::Stride;
use crate::sim::obstacles::Kinematics;
use crate::sim::state::Store;

/// The most balls x ticks in one submission, far below what trips a driver's watchdog on the slowest GPUs.
const MAX_BALL_TICKS: u32 = 1 << 26;
/// The most dispatches in one submission, and the most submissions that one call leaves queued.
const MAX_DISPATCHES: usize = 256;
/// About how many times longer a ball's tick takes near an obstacle.
const OBSTACLE_COST: u32 = 16;
/// The numbers of ticks that one pass can run, from the most down. More would save little and lengthen a dispatch.
const STRIDES: [u32; 4] = [32, 8, 3, 1];
/// The fewest balls that keep a software driver busy when each invocation takes [`TURNS`] of them.
const MIN_TILED: u32 = 1 << 15;

/// How the ticks of one call are shared among passes over the balls. The result is the same either way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Passes {
    OneEachTick,
    /// A ball stays in registers for several ticks, unless an obstacle moves between them or forces are measured.
    Fewest,
}

#[derive(Debug)]
pub struct Flight {
    fly: Kernel,
    /// The balls that one workgroup takes.
    tile: u32,
    /// The ticks of each pass that this scene allows, from the most down, with a bind group for each chunk.
    strides: Vec<(u32, Vec<BindGroup>)>,
    kinematics: Option<Kinematics>,
    /// While forces are measured: the kernel that does so, with a bind group for each chunk.
    gauge: Option<(Kernel, Vec<BindGroup>)>,
}

/// Whether several balls or ticks in one invocation could take more loop iterations than the driver allows.
fn risks_long_loops(gpu: &Gpu, store: &Store) -> bool {
    store.obstacles.any_solid() && gpu.bounds_loops()
}

/// The invocations of a workgroup, and the balls that each takes. A software driver is slow to start an invocation, so
/// there each takes several. On a GPU those would crowd its registers.
fn workgroup_shape(gpu: &Gpu, store: &Store) -> (u32, u32) {
    let is_tiled = gpu.is_software() && store.capacity() >= MIN_TILED && !risks_long_loops(gpu, store);
    if is_tiled { (64, TURNS) } else { (WORKGROUP, 1) }
}

fn ball_cost(store: &Store) -> u32 {
    if store.obstacles.any_solid() { OBSTACLE_COST } else { 1 }
}

impl Flight {
    pub fn new(gpu: &Gpu, store: &Store) -> Result<Self> {
        let program = Program::compute(gpu, if store.flow.has_sinks() { "flow/flight" } else { "flight/tick" });
        let (lanes, balls_each) = workgroup_shape(gpu, store);
        let shape = [("LANES", lanes.into()), ("BALLS_EACH", balls_each.into())];
        let kinematics = store.obstacles.kinematics(gpu, &store.world_uniform);
        let largest = store.chunks.first().map_or(1, |chunk| chunk.capacity);
        let may_fuse = kinematics.is_none() && store.impulses.is_none() && !risks_long_loops(gpu, store);
        let most = if may_fuse { (MAX_BALL_TICKS / largest / ball_cost(store)).max(1) } else { 1 };
        let bind = |ticks: u32| {
            let stride = gpu.uniform(&Stride { ticks, ..Stride::default() })?;
            let chunks =
                store.chunks.iter().map(|chunk| program.bind(store.buffers(chunk).chain([("stride", &stride)])));
            Ok((ticks, chunks.collect()))
        };
        let gauge = store.impulses.as_ref().map(|impulses| {
            let program = Program::compute(gpu, "forces/flight");
            let chunks =
                store.chunks.iter().map(|chunk| program.bind(store.buffers(chunk).chain([("impulses", impulses)])));
            (program.kernel_with("gauge_flight", &store.constants()), chunks.collect())
        });
        let constants = store.constants().into_iter().filter(|(name, _)| *name != "HAS_GAUGES").chain(shape);
        Ok(Self {
            gauge,
            fly: program.kernel_with("fly", &Vec::from_iter(constants)),
            tile: lanes * balls_each,
            strides: STRIDES.into_iter().filter(|&ticks| ticks <= most).map(bind).collect::<Result<_>>()?,
            kinematics,
        })
    }

    /// The dispatches that measure the forces of a tick or step, if that is wanted.
    fn gauging<'a>(&'a self, store: &'a Store) -> impl Iterator<Item = Dispatch<'a>> {
        self.gauge.iter().flat_map(move |(kernel, bindings)| {
            store.chunks.iter().zip(bindings).map(move |(chunk, bindings)| Dispatch {
                stage: "flight",
                kernel,
                bindings,
                workgroups: chunk.count.div_ceil(WORKGROUP),
                cost: chunk.count * ball_cost(store),
            })
        })
    }

    /// Runs `ticks` ticks. An obstacle that turns or shakes quickly cuts each into steps.
    pub fn advance(&self, gpu: &Gpu, store: &Store, ticks: u32, passes: Passes, recorder: &mut Recorder) -> Result<()> {
        let mut steps_left = store.obstacles.steps() as usize * ticks as usize;
        let mut queued = VecDeque::new();
        for (stride, bindings) in self.strides.iter().filter(|(stride, _)| *stride == 1 || passes == Passes::Fewest) {
            let fly = store.chunks.iter().zip(bindings).map(|(chunk, bindings)| Dispatch {
                stage: "flight",
                kernel: &self.fly,
                bindings,
                workgroups: chunk.count.div_ceil(self.tile),
                cost: chunk.count * stride * ball_cost(store),
            });
            let pass: Vec<_> =
                self.kinematics.iter().map(Kinematics::dispatch).chain(self.gauging(store)).chain(fly).collect();
            let costliest = pass.iter().map(|dispatch| dispatch.cost).fold(1, u32::max);
            let per_submission = ((MAX_BALL_TICKS / costliest) as usize).clamp(1, MAX_DISPATCHES);
            let mut dispatches = pass.iter().cycle().take(pass.len() * (steps_left / *stride as usize)).peekable();
            steps_left %= *stride as usize;
            while dispatches.peek().is_some() {
                queued.extend(recorder.record(|encoder, timer| {
                    let pass = &mut timer.pass(encoder, "flight");
                    dispatches.by_ref().take(per_submission).for_each(|dispatch| dispatch.run(pass));
                }));
                // A very long call must not queue without bound. A frame's ticks never come to this many submissions.
                if queued.len() > MAX_DISPATCHES {
                    queued.pop_front().map_or(Ok(()), |oldest| gpu.wait_for(oldest))?;
                }
            }
        }
        Ok(())
    }
}
