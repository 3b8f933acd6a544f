//! Ticks with contacts, stage by stage: `cargo bench --bench contacts -- [COUNT]`.

mod common;

use ballstorm::Result;
use ballstorm::glam::DVec2;
use ballstorm::gpu::Gpu;
use ballstorm::scene::{Ball, Grow, Scene, SceneFile};
use ballstorm::sim::Simulation;
use common::{median, start, time_ms};

const SAMPLES: u32 = 5;
const TICKS_PER_SAMPLE: u32 = 4;

/// 50 deep. It is settled at this width and then repeated, which takes far less time than settling all of it.
const PILE: &str = "
    world = { size = [600, 650], contact_friction = 0 }
    swarm = [{ count = 5000, radius = [2, 4], retention = 0.3, friction = 0 }]
";
/// 30% of the area.
const GAS: &str = "
    world = { size = [3126, 3126], gravity = [0, 0] }
    swarm = [{ count = 100000, radius = [2, 4], retention = 1, speed = [60, 170] }]
";
/// The same gas among balls up to 100 times as wide.
const MIXED: &str = "
    world = { size = [3600, 3600], gravity = [0, 0] }
    swarm = [
        { count = 99000, radius = [2, 4], retention = 1, speed = [60, 170] },
        { count = 900, radius = [4, 15], retention = 1 },
        { count = 90, radius = [15, 60], retention = 1 },
        { count = 10, radius = [60, 200], retention = 1 },
    ]
";

fn scene(toml: &str, count: u64) -> Result<Scene> {
    let mut scene = SceneFile::parse("workload", toml, &[])?.scene;
    scene.set_count(count, Grow::Both);
    Ok(scene)
}

fn settled_pile(gpu: &Gpu, count: u64) -> Result<Scene> {
    let mut scene = scene(PILE, 5000)?;
    let mut sim = Simulation::new(gpu, &scene)?;
    sim.advance(700)?;
    let (tile, width) = (sim.read(0..sim.count())?, scene.world.size.x);
    let tiles = count.div_ceil(tile.len() as u64);
    // Every other tile is mirrored, so that balls meet their twins where they met a wall.
    let place = |index: u64, ball: &Ball| {
        let x = if index.is_multiple_of(2) { ball.position.x } else { width - ball.position.x };
        Ball { position: DVec2::new(index as f64 * width + x, ball.position.y), ..*ball }
    };
    scene.balls = (0..tiles).flat_map(|index| tile.iter().map(move |ball| place(index, ball))).collect();
    scene.swarms.clear();
    scene.world.size.x *= tiles as f64;
    Ok(scene)
}

/// Two clusters of the gas, in opposite corners of a world that is almost all empty.
fn far_apart(count: u64) -> Result<Scene> {
    let mut scene = scene(GAS, count / 2)?;
    let mut other = scene.swarms[0].clone();
    scene.world.size = DVec2::splat(1e6);
    other.region.corner = scene.world.size - other.region.size;
    scene.swarms.push(other);
    Ok(scene)
}

fn report(gpu: &Gpu, name: &str, scene: &Scene) -> Result<()> {
    let mut sim = Simulation::new(gpu, scene)?;
    sim.advance(30)?;
    let substeps_before = sim.substeps();
    let samples = (0..SAMPLES).map(|_| time_ms(gpu, || sim.advance(TICKS_PER_SAMPLE))).collect::<Result<_>>()?;
    let ms = median(samples) / f64::from(TICKS_PER_SAMPLE);
    let substeps = (sim.substeps() - substeps_before) as f64 / f64::from(SAMPLES * TICKS_PER_SAMPLE);
    println!(
        "{name:9} {ms:8.2} ms a tick, {:5.0} ns a ball, {substeps:4.1} substeps",
        ms * 1e6 / f64::from(sim.count())
    );
    let stages = sim.profile(TICKS_PER_SAMPLE)?.into_iter();
    let stages = stages.map(|(stage, time)| format!("{stage} {:.2}", (time / TICKS_PER_SAMPLE).as_secs_f64() * 1e3));
    println!("          {}", stages.collect::<Vec<_>>().join(", "));
    assert_eq!(sim.measure()?.invalid, 0);
    Ok(())
}

fn main() -> Result<()> {
    let (gpu, count) = start(100_000)?;
    report(&gpu, "pile", &settled_pile(&gpu, count)?)?;
    report(&gpu, "gas", &scene(GAS, count)?)?;
    report(&gpu, "mixed", &scene(MIXED, count)?)?;
    report(&gpu, "far apart", &far_apart(count)?)
}
