//! What the tests share.

use std::sync::LazyLock;

use ballstorm::files::Picture;
use ballstorm::glam::{DVec2, UVec2};
use ballstorm::gpu::{Choice, Gpu};
use ballstorm::render::{Camera, Canvas, Renderer, Style};
use ballstorm::scene::{Ball, Scene, SceneFile};
use ballstorm::sim::{Picked, Probe, Simulation};
use proptest::test_runner::{Config, RngSeed};

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open(&Choice::default()).unwrap());
pub static PORTABLE: LazyLock<Gpu> =
    LazyLock::new(|| Gpu::open(&Choice { portable: true, ..Choice::default() }).unwrap());

pub fn scene(toml: &str) -> Scene {
    SceneFile::parse("test.toml", toml, &[]).unwrap().scene
}

/// A scene without contacts, from the keys of its world and the rest of its file.
pub fn free_scene(world: &str, rest: &str) -> Scene {
    scene(&format!("[world]\ncollisions = false\n{}\n{}", world.replace(';', "\n"), rest))
}

pub fn start(scene: &Scene) -> Simulation {
    Simulation::new(&GPU, scene).unwrap()
}

pub fn balls(sim: &Simulation) -> Vec<Ball> {
    sim.read(0..sim.count()).unwrap()
}

pub fn after(sim: &mut Simulation, ticks: u32) -> Vec<Ball> {
    sim.advance(ticks).unwrap();
    balls(sim)
}

pub fn pick_with(sim: &mut Simulation, probe: Probe) -> Option<Picked> {
    sim.pick(probe);
    loop {
        if let Some(answer) = sim.picked().unwrap() {
            return answer;
        }
        std::thread::yield_now();
    }
}

pub fn pick(sim: &mut Simulation, point: DVec2, reach: f32) -> Option<u32> {
    pick_with(sim, Probe { point, reach, solid_radius: 0.0 }).map(|ball| ball.id)
}

pub fn draw_with(sim: &Simulation, camera: &Camera, style: Style) -> Picture {
    let mut canvas = Canvas::new(sim.gpu(), camera.size()).unwrap();
    let mut renderer = Renderer::new(sim, Canvas::FORMAT).unwrap();
    renderer.style = style;
    renderer.draw(sim, camera, canvas.view()).unwrap();
    canvas.read().unwrap()
}

/// The whole world, at `zoom` pixels for each px.
pub fn draw(sim: &Simulation, zoom: f64) -> Picture {
    let size: UVec2 = (sim.world().size * zoom).round().as_uvec2();
    draw_with(sim, &Camera::fit(sim.world(), size), Style::default())
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 20, ..Config::default() }
}

#[track_caller]
pub fn assert_near(actual: impl Into<f64>, expected: impl Into<f64>, tolerance: f64) {
    let (actual, expected) = (actual.into(), expected.into());
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_mentions(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    assert!(parts.iter().all(|part| text.contains(part)), "{text:?} does not mention all of {parts:?}");
}

/// The cells of one column of a CSV file that we wrote.
pub fn column(csv: &str, name: &str) -> Vec<f64> {
    let index = csv.lines().next().unwrap().split(',').position(|heading| heading == name).unwrap();
    csv.lines().skip(1).map(|row| row.split(',').nth(index).unwrap().parse().unwrap()).collect()
}
