//! Ticks with contacts, stage by stage: `cargo bench --bench contacts -- [COUNT]`.

mod common;

use ballstorm::Result;
use ballstorm::bench::stats::median;
use ballstorm::bench::{Effort, Timing, Trials, Workload};
use ballstorm::glam::{DVec2, Vec2};
use ballstorm::runner::time_on;
use ballstorm::scene::{Grow, Scene, SceneFile};
use ballstorm::sim::{Change, Edit, Simulation};

const GAS: &str = include_str!("../scenes/bench/gas.toml");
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

const CALM: &str = "
    world = { size = [4168, 2345], gravity = [0, 0] }
    swarm = [{ count = 100000, radius = [2, 4], retention = 1, speed = [0, 30] }]
";
const BED: &str = "
    world = { size = [120, 650] }
    swarm = [{ count = 1000, radius = [2, 4], retention = 0.3 }]
";
const BULLET: Vec2 = Vec2::new(6000.0, 8000.0);
const BULLET_TICKS: u32 = 20;

fn grown(toml: &str, count: u64, grow: Grow) -> Result<Scene> {
    let mut scene = SceneFile::parse("workload", toml, &[])?.scene;
    scene.set_count(count, grow);
    Ok(scene)
}

fn scene(toml: &str, count: u64) -> Result<Scene> {
    grown(toml, count, Grow::Both)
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

fn main() -> Result<()> {
    let (gpu, count) = common::start(100_000)?;
    let report = |name: &str, Timing { samples, substeps, stages, .. }| {
        let (ms, substeps) = (median(&samples.ms), substeps.unwrap_or(1.0));
        println!("{name:9} {ms:8.2} ms a tick, {:5.0} ns a ball, {substeps:4.1} substeps", ms * 1e6 / count as f64);
        let stages: Vec<String> = stages.iter().map(|stage| format!("{} {:.2}", stage.name, stage.ms)).collect();
        println!("          {}", stages.join(", "));
    };
    let quiet = &mut ();
    let mut trials = Trials::new(&gpu, Effort::FULL, quiet);
    for name in ["pile", "gas"] {
        report(name, trials.workload(&Workload::find(name)?, count)?);
    }
    report("mixed", trials.gas(&scene(MIXED, count)?, None)?);
    report("far apart", trials.gas(&far_apart(count)?, None)?);

    // Slow balls without gravity, and a pile at rest, each alone and then struck.
    for (name, toml, settling) in [("calm", CALM, 10), ("bed", BED, 240)] {
        let mut sim = Simulation::new(&gpu, &grown(toml, count, Grow::Wide)?)?;
        sim.advance(settling)?;
        let calm = sim.checkpoint()?;
        let [mut alone, mut struck] = [f64::MAX; 2];
        for _ in 0..3 {
            for (best, velocity) in [(&mut alone, None), (&mut struck, Some(BULLET))] {
                sim.restore(&calm)?;
                sim.apply(Edit::Change(0..1, Change { velocity, ..Change::default() }))?;
                *best = best
                    .min(time_on(&gpu, || sim.advance(BULLET_TICKS))?.as_secs_f64() * 1e3 / f64::from(BULLET_TICKS));
            }
        }
        println!("{name:9} {alone:8.2} ms a tick, and {:.2} times that with one ball at 10,000 px/s", struck / alone);
    }
    Ok(())
}
