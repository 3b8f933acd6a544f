//! Free flight against a bare kernel that streams the same bytes: `cargo bench --bench flight -- [COUNT]`.

mod common;

use ballstorm::bench::stats::median;
use ballstorm::glam::DVec2;
use ballstorm::gpu::Gpu;
use ballstorm::runner::SceneRequest;
use ballstorm::runner::time_on;
use ballstorm::scene::{Grow, Obstacle, Outline, Scene, SceneFile};
use ballstorm::sim::Simulation;
use ballstorm::{Result, wgpu};
use common::start;

const BYTES_PER_BALL_TICK: f64 = 36.0;
/// The balls in one buffer, and in one workgroup of stream.wgsl.
const CHUNK: u64 = 1 << 23;
const TILE: u64 = 256 * 16;
const SAMPLES: u32 = 5;
const TICKS_PER_SAMPLE: u32 = 4;

/// The peers' `flight` workload. It passes through every regime: falling, bouncing, rolling, at rest.
const RAIN: &str = "
    world = { collisions = false, bounce_stop = 60 }
    swarm = [{ count = 1, speed = [0, 200], radius = [2, 4], retention = [0.3, 0.9] }]
";

struct Stream {
    kernel: wgpu::ComputePipeline,
    /// Each with its workgroups.
    chunks: Vec<(wgpu::BindGroup, u32)>,
}

impl Stream {
    fn new(Gpu { device, .. }: &Gpu, count: u64) -> Self {
        // As in the simulation, a software driver gets two words in one integer.
        let pair = if device.features().contains(wgpu::Features::SHADER_INT64) { "u64" } else { "vec2u" };
        let source = wgpu::ShaderSource::Wgsl(format!("alias Pair = {pair};\n{}", include_str!("stream.wgsl")).into());
        let kernel = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let chunks = (0..count).step_by(CHUNK as usize).map(|first| {
            let tiles = CHUNK.min(count - first).div_ceil(TILE);
            let usage = wgpu::BufferUsages::STORAGE;
            let buffers = [16, 4].map(|bytes| {
                let size = tiles * TILE * bytes;
                device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
            });
            let entry = |binding: u32| wgpu::BindGroupEntry {
                binding,
                resource: buffers[binding as usize].as_entire_binding(),
            };
            let (layout, entries) = (&kernel.get_bind_group_layout(0), &[0, 1].map(entry));
            (device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }), tiles as u32)
        });
        Self { chunks: chunks.collect(), kernel }
    }

    fn advance(&self, gpu: &Gpu, ticks: u32) -> Result<()> {
        gpu.submit(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.kernel);
            for (bindings, workgroups) in (0..ticks).flat_map(|_| &self.chunks) {
                pass.set_bind_group(0, bindings, &[]);
                pass.dispatch_workgroups(*workgroups, 1, 1);
            }
        });
        gpu.check()
    }
}

/// The two take turns, so that both meet the same noise.
fn compare(gpu: &Gpu, stream: &Stream, name: &str, scene: &Scene, from_ticks: &[u32]) -> Result<()> {
    let mut sim = Simulation::new(gpu, scene)?;
    for &from in from_ticks {
        sim.advance(from - sim.tick() as u32)?;
        let (mut ours, mut bare) = (Vec::new(), Vec::new());
        for _ in 0..SAMPLES {
            ours.push(time_on(gpu, || sim.advance_tick_by_tick(TICKS_PER_SAMPLE))?.as_secs_f64());
            bare.push(time_on(gpu, || stream.advance(gpu, TICKS_PER_SAMPLE))?.as_secs_f64());
        }
        let [ours, bare] = [ours, bare].map(|samples| 1e3 * median(&samples) / f64::from(TICKS_PER_SAMPLE));
        let gigabytes_per_second = f64::from(sim.count()) * BYTES_PER_BALL_TICK / ours / 1e6;
        let share = 100.0 * bare / ours;
        println!(
            "{name:5} from tick {from:3}: {ours:6.2} ms a tick, {gigabytes_per_second:5.1} GB/s, {share:3.0}% of the bare kernel ({bare:.2} ms)"
        );
    }
    sim.measure()?.check()
}

fn main() -> Result<()> {
    let (gpu, count) = start(4_000_000)?;
    let stream = Stream::new(&gpu, count);
    stream.advance(&gpu, 2)?;
    let mut rain = SceneFile::parse("rain", RAIN, &[])?.scene;
    rain.set_count(count, Grow::None);
    compare(&gpu, &stream, "rain", &rain, &[2, 40, 150, 1200])?;
    let peg = |at: u32| {
        let (column, row) = (f64::from(at % 40) + 0.5 * f64::from(at / 40 % 2), f64::from(at / 40));
        Obstacle::new(Outline::Circle { centre: DVec2::new(20.0 + 47.0 * column, 40.0 + 40.0 * row), radius: 4.0 })
    };
    compare(&gpu, &stream, "pegs", &Scene { obstacles: (0..1000).map(peg).collect(), ..rain }, &[2, 40, 150, 1200])?;
    compare(
        &gpu,
        &stream,
        "storm",
        &SceneRequest { balls: Some(count), ..SceneRequest::named("storm") }.load()?,
        &[200],
    )
}
