//! What the tests share.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use ballstorm::files::Picture;
use ballstorm::glam::{DVec2, UVec2};
use ballstorm::gpu::{Choice, Gpu};
use ballstorm::render::{Camera, Canvas, Renderer, Style};
use ballstorm::runner::{Outputs, SceneRequest};
use ballstorm::scene::{Ball, Scene, SceneFile};
use ballstorm::sim::{Picked, Probe, Simulation};
use proptest::test_runner::{Config, RngSeed};

/// The device that most tests share. docs/testing.md describes the environment variables that choose it.
pub static GPU: LazyLock<Gpu> = LazyLock::new(|| {
    let variable = |name| std::env::var(name).ok();
    let named = |name: String| ballstorm::wgpu::Backend::ALL.into_iter().find(|it| it.to_str() == name).unwrap();
    let (adapter, backend) = (variable("TEST_ADAPTER"), variable("TEST_BACKEND").map(named));
    Gpu::open(&Choice { adapter, backend, portable: variable("TEST_PORTABLE").is_some() }).unwrap()
});
/// A device with WebGPU's default limits.
pub static PORTABLE: LazyLock<Gpu> =
    LazyLock::new(|| Gpu::open(&Choice { portable: true, ..Choice::default() }).unwrap());

/// The root mean square speed, in px/s, below which docs/contacts.md counts a pile up to 50 balls deep as settled.
pub const SETTLED_SPEED: f64 = 1.0;
/// The mean overlap that docs/contacts.md allows in a pile, as a share of the smaller radius.
pub const MAX_MEAN_OVERLAP: f64 = 0.05;
/// The deepest overlap that docs/contacts.md allows, as a share of the smaller radius.
pub const MAX_OVERLAP: f64 = 0.6;

pub fn scene(toml: &str) -> Scene {
    SceneFile::parse("test.toml", toml, &[]).unwrap().scene
}

/// Builds a scene without contacts. `world` holds the keys of `[world]`, separated by `;`, and `rest` is plain TOML.
pub fn free_scene(world: &str, rest: &str) -> Scene {
    scene(&format!("[world]\ncollisions = false\n{}\n{}", world.replace(';', "\n"), rest))
}

pub fn start(scene: &Scene) -> Simulation {
    Simulation::new(&GPU, scene).unwrap()
}

pub fn balls(sim: &Simulation) -> Vec<Ball> {
    sim.read(0..sim.next_id()).unwrap()
}

/// Runs `ticks` more ticks, checks that every ball is still valid, and returns the checksum.
pub fn checksum_after(sim: &mut Simulation, ticks: u32) -> u64 {
    sim.advance(ticks).unwrap();
    let end = sim.measure().unwrap();
    assert_eq!(end.invalid, 0);
    end.checksum
}

/// Runs `ticks` more ticks and returns all the balls.
pub fn after(sim: &mut Simulation, ticks: u32) -> Vec<Ball> {
    sim.advance(ticks).unwrap();
    balls(sim)
}

pub fn pick_with(sim: &mut Simulation, probe: Probe) -> Option<Picked> {
    sim.pick(probe).wait().unwrap()
}

pub fn pick(sim: &mut Simulation, point: DVec2, reach: f32) -> Option<u32> {
    pick_with(sim, Probe { point, reach, solid_radius: 0.0 }).map(|ball| ball.id)
}

pub fn draw_with(sim: &Simulation, camera: &Camera, style: Style) -> Picture {
    let canvas = Canvas::new(sim.gpu(), camera.size()).unwrap();
    let mut renderer = Renderer::new(sim, Canvas::FORMAT).unwrap();
    renderer.style = style;
    renderer.draw(sim, camera, canvas.view()).unwrap();
    canvas.read().wait().unwrap()
}

/// Draws the whole world, with `zoom` pixels of the picture for each px of the world.
pub fn draw(sim: &Simulation, zoom: f64) -> Picture {
    let size: UVec2 = (sim.world().size * zoom).round().as_uvec2();
    draw_with(sim, &Camera::fit(sim.world(), size), Style::default())
}

/// Configures a property to run the same `cases` every time. `PROPTEST_CASES` overrides their number.
pub fn seeded(cases: u32) -> Config {
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { Config::default().cases } else { cases };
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

/// Returns the numbers in one column of a CSV file that ballstorm wrote.
pub fn column(csv: &str, name: &str) -> Vec<f64> {
    let index = csv.lines().next().unwrap().split(',').position(|heading| heading == name).unwrap();
    csv.lines().skip(1).map(|row| row.split(',').nth(index).unwrap().parse().unwrap()).collect()
}

/// Builds a scene with contacts. `world` holds the keys of `[world]`, and `rest` is the rest of the TOML file. In both,
/// `;` stands for a line break.
pub fn colliding_scene(world: &str, rest: &str) -> Scene {
    scene(&format!("[world]\n{}\n{}", world.replace(';', "\n"), rest.replace(';', "\n")))
}

/// Starts the scene twice, with collisions off and on. It adds a ball in a far corner, because the contact solver does
/// not run for a single ball.
pub fn with_and_without_contacts(world: &str, rest: &str) -> [Simulation; 2] {
    let mut scene = colliding_scene(world, rest);
    scene.balls.push(Ball::new(&scene.world, 0, scene.world.size, 3.0));
    [false, true].map(|collisions| {
        scene.world.collisions = collisions;
        start(&scene)
    })
}

pub fn by_id(sim: &mut Simulation) -> BTreeMap<u32, Ball> {
    sim.settle().unwrap();
    let mut all = BTreeMap::new();
    sim.read_all(|first, balls| {
        all.extend((first..).zip(balls.iter().copied()));
        Ok(())
    })
    .unwrap();
    all
}

/// The simulation that a snapshot of `sim` opens as.
pub fn reopened(sim: &mut Simulation) -> Simulation {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.snap");
    Outputs::check(std::slice::from_ref(&path), None).unwrap().write(sim).unwrap();
    SceneRequest::named(&path).start().unwrap().build(&GPU).unwrap()
}

pub fn rms_speed(balls: &[Ball]) -> f64 {
    (balls.iter().map(|ball| ball.velocity.as_dvec2().length_squared()).sum::<f64>() / balls.len() as f64).sqrt()
}

pub fn top_speed(balls: &[Ball]) -> f32 {
    balls.iter().map(|ball| ball.velocity.length()).fold(0.0, f32::max)
}

/// Returns the overlap of each pair that is within `margin` px of touching, both in px and as a share of the smaller
/// radius. A gap is a negative overlap.
pub fn overlaps_within(balls: &[Ball], margin: f64) -> Vec<(f64, f64)> {
    let pairs = balls.iter().enumerate().flat_map(|(index, a)| balls[..index].iter().map(move |b| (a, b)));
    let depths = pairs.map(|(a, b)| {
        (f64::from(a.radius) + f64::from(b.radius) - a.position.distance(b.position), a.radius.min(b.radius))
    });
    depths.filter(|(depth, _)| *depth > -margin).map(|(depth, smaller)| (depth, depth / f64::from(smaller))).collect()
}

/// Tries every pair of balls, and returns each overlap as a share of the smaller radius.
pub fn overlaps(balls: &[Ball]) -> Vec<f64> {
    overlaps_within(balls, 0.0).into_iter().map(|(_, share)| share).collect()
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

pub fn largest(values: &[f64]) -> f64 {
    values.iter().copied().fold(0.0, f64::max)
}
