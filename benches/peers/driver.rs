//! ballstorm as one of the peers: `peer-driver SCENE.toml OUT.csv WARM_TICKS TIMED_TICKS`.
//!
//! With `FUSED=1`, free flight keeps a ball in registers for several ticks.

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
    let is_fused = std::env::var("FUSED").is_ok_and(|value| value == "1");
    let advance = if is_fused { Simulation::advance } else { Simulation::advance_tick_by_tick };
    advance(&mut sim, warm.parse()?)?;
    let substeps_before = sim.substeps();
    let ms_per_tick = time_on(&gpu, || advance(&mut sim, timed))?.as_secs_f64() * 1e3 / f64::from(timed);
    let substeps = (sim.substeps() - substeps_before) as f64 / f64::from(timed);
    Outputs::check(&[out.into()], None)?.write(&mut sim)?;
    let peer = format!("ballstorm ({}){}", gpu.info().name, if is_fused { ", fused" } else { "" });
    println!("{}", serde_json::json!({ "peer": peer, "substeps": substeps, "ms_per_tick": ms_per_tick }));
    Ok(())
}
