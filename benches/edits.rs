//! One use of each tool, until it is done on the GPU: `cargo bench --bench edits -- [COUNT]`.

mod common;

use ballstorm::Result;
use ballstorm::bench::stats::median;
use ballstorm::glam::DVec2;
use ballstorm::runner::SceneRequest;
use ballstorm::runner::time_on;
use ballstorm::scene::{Ball, Obstacle, Outline};
use ballstorm::sim::{Edit, Simulation};

const USES: u32 = 9;

fn main() -> Result<()> {
    let (gpu, count) = common::start(1_000_000)?;
    for workload in ["flight", "gas"] {
        let scene = SceneRequest { balls: Some(count), ..SceneRequest::named(format!("scenes/bench/{workload}.toml")) }
            .load()?;
        let mut sim = Simulation::new(&gpu, &scene)?;
        let place = |turn: u32| scene.world.size * f64::from(turn + 1) / f64::from(USES + 1);
        let row = |turn| {
            (0..8).map(|at| Ball::new(&scene.world, 0, place(turn) + DVec2::X * f64::from(7 * at), 3.0)).collect()
        };
        let wall = |turn| Obstacle::new(Outline::Segment { ends: [place(turn), place(turn + 1)], thickness: 4.0 });
        let tools: [(&str, &dyn Fn(u32) -> Edit); 4] = [
            ("erase", &|turn| Edit::Erase { stroke: [place(turn); 2], radius: 20.0 }),
            ("pour", &|turn| Edit::Pour(row(turn))),
            ("blast", &|turn| Edit::Blast { centre: place(turn), radius: 100.0, speed: 100.0 }),
            ("wall", &|turn| Edit::Obstacles((0..=turn).map(wall).collect())),
        ];
        for (name, edit) in tools {
            let time =
                |turn| Ok(time_on(&gpu, || sim.apply(edit(turn)).and_then(|()| sim.settle()))?.as_secs_f64() * 1e3);
            println!("{workload:6} {name:5} {:8.2} ms", median(&(0..USES).map(time).collect::<Result<Vec<_>>>()?));
        }
        sim.measure()?.check()?;
    }
    Ok(())
}
