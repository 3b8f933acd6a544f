//! Sub-pixel balls as splats and as quads, and a pick among them: `cargo bench --bench draw -- [COUNT]`.

mod common;

use ballstorm::Result;
use ballstorm::glam::UVec2;
use ballstorm::render::{Camera, Canvas, QUAD_RADIUS, Renderer};
use ballstorm::scene::{Grow, SceneFile};
use ballstorm::sim::{Probe, Simulation};
use common::{median, start, time_ms};

const SIZE: UVec2 = UVec2::new(1920, 1080);
/// Balls all over the picture in no order, which is the worst case for the caches.
const DUST: &str = "
    world = { collisions = false }
    swarm = [{ count = 1, radius = [0.2, 0.49] }]
";

fn main() -> Result<()> {
    let (gpu, count) = start(4_000_000)?;
    let mut scene = SceneFile::parse("dust", DUST, &[])?.scene;
    scene.set_count(count, Grow::None);
    let mut sim = Simulation::new(&gpu, &scene)?;
    let canvas = Canvas::new(&gpu, SIZE)?;
    let camera = Camera::fit(&scene.world, SIZE);
    let mut renderer = Renderer::new(&sim, Canvas::FORMAT)?;

    let mut frame_ms = |name: &str, quad_radius: f32, samples: u32| {
        renderer.style.quad_radius = quad_radius;
        let frames = (0..samples).map(|_| time_ms(&gpu, || renderer.draw(&sim, &camera, canvas.view()).map(drop)));
        let ms = median(frames.collect::<Result<_>>()?);
        println!("{name:6} {ms:8.1} ms a frame, {:6.1} M balls/s", count as f64 / ms / 1e3);
        Result::<f64>::Ok(ms)
    };
    let splats = frame_ms("splats", QUAD_RADIUS, 9)?;
    let quads = frame_ms("quads", 0.0, 3)?;
    println!("splats are {:.1}x as fast", quads / splats);

    let picks = (0..9).map(|_| {
        time_ms(&gpu, || {
            sim.pick(Probe { point: scene.world.size / 2.0, reach: 8.0, solid_radius: QUAD_RADIUS });
            gpu.wait()?;
            sim.picked().map(|answer| assert!(answer.is_some()))
        })
    });
    println!("pick   {:8.1} ms", median(picks.collect::<Result<_>>()?));
    Ok(())
}
