//! ballstorm as one of the peers: `peer-driver SCENE.toml OUT.csv WARM_TICKS TIMED_TICKS`.

use ballstorm::gpu::Gpu;
use ballstorm::runner::time_on;
use ballstorm::runner::{Outputs, SceneRequest};
use ballstorm::sim::Simulation;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, scene, out, warm, timed] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: peer-driver SCENE.toml OUT.csv WARM_TICKS TIMED_TICKS".into());
    };
    let (gpu, timed): (Gpu, u32) = (Gpu::open(&Default::default())?, timed.parse()?);
    let mut sim = Simulation::new(&gpu, &SceneRequest::named(scene).load()?)?;
    sim.advance(warm.parse()?)?;
    let substeps_before = sim.substeps();
    let ms_per_tick = time_on(&gpu, || sim.advance(timed))?.as_secs_f64() * 1e3 / f64::from(timed);
    let substeps = (sim.substeps() - substeps_before) as f64 / f64::from(timed);
    Outputs::check(&[out.into()], None)?.write(&mut sim)?;
    let peer = format!("ballstorm ({})", gpu.info().name);
    println!("{}", serde_json::json!({ "peer": peer, "substeps": substeps, "ms_per_tick": ms_per_tick }));
    Ok(())
}
