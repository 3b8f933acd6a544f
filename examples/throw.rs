//! Picks a ball, carries it, and throws it.

use ballstorm::glam::{DVec2, Vec2};
use ballstorm::gpu::Gpu;
use ballstorm::runner::SceneRequest;
use ballstorm::sim::{Probe, Simulation};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let gpu = Gpu::open(&Default::default())?;
    let mut sim = Simulation::new(&gpu, &SceneRequest::named("classic").load()?)?;

    let pick = sim.pick(Probe { point: DVec2::new(500.0, 50.0), reach: 8.0, ..Probe::default() });
    // A program with frames would instead call `try_take` in each, and an async one would `.await` it.
    let ball = pick.wait()?.ok_or("no ball is there")?;

    sim.hold(ball.id, DVec2::new(200.0, 600.0))?;
    sim.advance(1)?;
    sim.release(Vec2::new(400.0, -900.0))?;
    sim.advance(30)?;
    println!("ball {} is at the top of its arc, at {:.1}", ball.id, sim.read(ball.id..ball.id + 1)?[0].position);
    Ok(())
}
