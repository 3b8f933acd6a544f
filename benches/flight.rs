//! Free flight against a bare kernel that streams the same bytes: `cargo bench --bench flight -- [COUNT]`.

mod common;

use ballstorm::Result;
use ballstorm::bench::stats::median;
use ballstorm::gpu::{Access, Gpu, Kernel, Program, Source, WORKGROUP};
use ballstorm::runner::SceneRequest;
use ballstorm::scene::{Grow, Scene, SceneFile};
use ballstorm::sim::Simulation;
use common::start;

const BYTES_PER_BALL_TICK: f64 = 36.0;
/// `TURNS` in stream.wgsl.
const STREAM_TURNS: u32 = 16;
const SAMPLES: u32 = 5;
const TICKS_PER_SAMPLE: u32 = 4;

/// The peers' `flight` workload. It passes through every regime: falling, bouncing, rolling, at rest.
const RAIN: &str = "
    world = { collisions = false, bounce_stop = 60 }
    swarm = [{ count = 1, speed = [0, 200], radius = [2, 4], retention = [0.3, 0.9] }]
";

struct Stream {
    kernel: Kernel,
    chunks: Vec<(wgpu::BindGroup, u32)>,
}

impl Stream {
    fn new(gpu: &Gpu, count: u64) -> Result<Self> {
        const CHUNK: u64 = 1 << 23;
        let source = Source::new("stream", include_str!("stream.wgsl"));
        let program = Program::compute(gpu, source, &[Access::Write, Access::Read]);
        let chunks = (0..count).step_by(CHUNK as usize).map(|first| {
            let len = (CHUNK.min(count - first) as u32).next_multiple_of(WORKGROUP * STREAM_TURNS);
            Ok((program.bind(&[&gpu.storage::<[u32; 4]>("motions", len)?, &gpu.storage::<u32>("radii", len)?]), len))
        });
        Ok(Self { chunks: chunks.collect::<Result<_>>()?, kernel: program.kernel("stream") })
    }

    fn advance(&self, gpu: &Gpu, ticks: u32) -> Result<()> {
        gpu.compute(|pass| {
            for (bindings, len) in (0..ticks).flat_map(|_| &self.chunks) {
                self.kernel.run(pass, bindings, len.div_ceil(STREAM_TURNS));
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
            ours.push(gpu.time(|| sim.advance(TICKS_PER_SAMPLE))?.as_secs_f64());
            bare.push(gpu.time(|| stream.advance(gpu, TICKS_PER_SAMPLE))?.as_secs_f64());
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
    let stream = Stream::new(&gpu, count)?;
    stream.advance(&gpu, 2)?;
    let mut rain = SceneFile::parse("rain", RAIN, &[])?.scene;
    rain.set_count(count, Grow::None);
    compare(&gpu, &stream, "rain", &rain, &[2, 40, 150, 1200])?;
    compare(
        &gpu,
        &stream,
        "storm",
        &SceneRequest { balls: Some(count), ..SceneRequest::named("storm") }.load()?,
        &[200],
    )
}
