//! Sub-pixel balls as splats and as quads: `cargo bench --bench draw -- [COUNT]`.

mod common;

use ballstorm::Result;
use ballstorm::bench::Effort;
use ballstorm::bench::stats::median;
use ballstorm::glam::UVec2;
use ballstorm::render::{Offscreen, QUAD_RADIUS};
use ballstorm::runner::SceneRequest;
use ballstorm::runner::time_on;
use ballstorm::scene::Grow;
use ballstorm::sim::Simulation;

fn main() -> Result<()> {
    let (gpu, count) = common::start(4_000_000)?;
    let request =
        SceneRequest { balls: Some(count), grow: Grow::None, ..SceneRequest::named("scenes/bench/small.toml") };
    let sim = Simulation::new(&gpu, &request.load()?)?;
    let mut screen = Offscreen::new(&sim, UVec2::new(1920, 1080))?;

    let mut frame_ms = |name: &str, quad_radius: f32| {
        screen.renderer.style.quad_radius = quad_radius;
        let draw = |frames| time_on(&gpu, || (0..frames).try_for_each(|_| screen.draw(&sim)));
        let ms = median(&Effort::FULL.sample(&(), draw)?.ms);
        println!("{name:6} {ms:8.1} ms a frame, {:6.1} M balls/s", count as f64 / ms / 1e3);
        Result::<f64>::Ok(ms)
    };
    let (splats, quads) = (frame_ms("splats", QUAD_RADIUS)?, frame_ms("quads", 0.0)?);
    println!("splats are {:.1}x as fast", quads / splats);
    Ok(())
}
