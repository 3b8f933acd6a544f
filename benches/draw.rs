//! The time to draw each kind of picture at 1920x1080: `cargo bench --bench draw -- [COUNT]`.

mod common;

use ballstorm::Result;
use ballstorm::bench::Effort;
use ballstorm::bench::stats::median;
use ballstorm::glam::{DVec2, UVec2};
use ballstorm::gpu::Gpu;
use ballstorm::render::Offscreen;
use ballstorm::runner::{SceneRequest, time_on};
use ballstorm::scene::{Grow, Region, Scene};
use ballstorm::sim::Simulation;

const SIZE: UVec2 = UVec2::new(1920, 1080);

fn scene(name: &str, count: u64) -> Result<Scene> {
    let path = format!("scenes/bench/{name}.toml");
    SceneRequest { balls: Some(count.max(1)), grow: Grow::None, ..SceneRequest::named(&path) }.load()
}

fn start(gpu: &Gpu, scene: &Scene) -> Result<(Simulation, Offscreen)> {
    let sim = Simulation::new(gpu, scene)?;
    Offscreen::new(&sim, SIZE).map(|screen| (sim, screen))
}

/// Prints and returns the milliseconds that `work` takes for `count` balls.
fn time(gpu: &Gpu, name: &str, count: u32, mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    let repeat = |times| time_on(gpu, || (0..times).try_for_each(|_| work()));
    let ms = median(&Effort::FULL.sample(&(), repeat)?.ms);
    println!("{name:24} {count:9} balls {ms:8.1} ms, {:7.2} M balls/s", f64::from(count) / ms / 1e3);
    Ok(ms)
}

fn time_drawing(gpu: &Gpu, name: &str, scene: &Scene) -> Result<f64> {
    let (sim, mut screen) = start(gpu, scene)?;
    time(gpu, name, sim.count(), || screen.draw(&sim))
}

fn main() -> Result<()> {
    let (gpu, count) = common::start(1_000_000)?;

    let mut small = scene("small", count)?;
    let spread = time_drawing(&gpu, "splats, spread out", &small)?;
    let DVec2 { x: width, y: height } = small.world.size;
    small.swarms[0].region = Region { corner: DVec2::new(0.0, height - 0.5), size: DVec2::new(width, 0.0) };
    let row = time_drawing(&gpu, "splats, in one row", &small)?;
    println!("a row takes {:.2}x as long", row / spread);

    for count in [count / 10, count] {
        time_drawing(&gpu, "4 to 8 pixels wide", &scene("large", count)?)?;
    }

    let (mut sim, mut screen) = start(&gpu, &scene("small", 16 * count)?)?;
    screen.camera.zoom_about(SIZE.as_dvec2() / 2.0, 200.0);
    let drawing = time(&gpu, "zoomed in 200 times", sim.count(), || screen.draw(&sim))?;
    let tick = time(&gpu, "their tick", sim.count(), || sim.advance(1))?;
    println!("a frame takes {:.2}x as long as its tick", 1.0 + drawing / tick);
    Ok(())
}
