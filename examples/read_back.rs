//! Simulates a scene, changes it on the way, and reads the balls back.

use ballstorm::glam::DVec2;
use ballstorm::gpu::Gpu;
use ballstorm::scene::{Ball, Scene, Swarm, World};
use ballstorm::sim::{Edit, Simulation};

fn main() -> ballstorm::Result<()> {
    let world = World { size: DVec2::new(400.0, 300.0), ..World::default() };
    let scene = Scene { swarms: vec![Swarm::new(&world, 500)], world, ..Scene::default() };
    let mut sim = Simulation::new(&Gpu::open(&Default::default())?, &scene)?;
    sim.advance(60)?;

    let boulder = sim.next_id();
    sim.apply(Edit::Add(vec![Ball::new(&scene.world, 0, DVec2::new(200.0, 40.0), 25.0)]))?;
    sim.apply(Edit::Remove(0..100))?;
    sim.advance(120)?;

    println!(
        "{} balls are left, and the boulder is at {:.1}",
        sim.count(),
        sim.read(boulder..boulder + 1)?[0].position
    );
    sim.read_all(|first_id, balls| {
        (first_id..).zip(balls).take(3).for_each(|(id, ball)| println!("ball {id} is at {:.1}", ball.position));
        Ok(())
    })
}
