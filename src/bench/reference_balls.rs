//! Checks how many ticks really ran, from a few balls whose x position has a closed form.

use super::checks::require;
use crate::Result;
use crate::scene::{Ball, Floor, TICKS_PER_SECOND};
use crate::sim::Simulation;

/// The fewest balls that are sampled. They are spread from the first id to the last, so that every chunk has some.
const MIN_BALLS: u32 = 64;
const IDS_PER_BALL: u32 = 1 << 22;
/// An upper bound on the relative change of speed in one bounce, allowing for a square root that is a few bits off.
const SPEED_ERROR: f64 = 4.0 * f32::EPSILON as f64;
/// A ball that bounces this high, in position units, never starts to roll.
const CLEAR_BOUNCE: f64 = 1000.0;
const TICK: f64 = 1.0 / TICKS_PER_SECOND as f64;

/// A sample of balls whose x velocity only the side walls can change, recorded at one tick. Many scenes have none.
pub struct ReferenceBalls {
    tick: u64,
    balls: Vec<(u32, Ball)>,
}

impl ReferenceBalls {
    pub fn of(sim: &Simulation) -> Result<Self> {
        let world = sim.world();
        let has_flow = !(sim.emitters().is_empty() && sim.sinks().is_empty());
        let is_empty = !world.collisions && !has_flow && sim.obstacles().is_empty() && sim.player().is_none();
        let is_plain =
            is_empty && world.drag == 0.0 && world.gravity.x == 0.0 && world.floor == Floor::Wall && !world.wraps();
        let wanted = (sim.next_id() / IDS_PER_BALL).max(MIN_BALLS);
        let count = if is_plain { wanted.min(sim.next_id()) } else { 0 };
        let id = |index| (u64::from(sim.next_id() - 1) * u64::from(index) / u64::from((count - 1).max(1))) as u32;
        let mut balls = read(sim, (0..count).map(id))?;
        balls.retain(|(_, ball)| has_closed_form(sim, ball));
        Ok(Self { tick: sim.tick(), balls })
    }

    /// Fails unless each ball is at the x that the closed form gives for the ticks submitted since it was recorded.
    pub fn check(&self, sim: &Simulation) -> Result<()> {
        self.check_after(sim, sim.tick() - self.tick)
    }

    fn check_after(&self, sim: &Simulation, ticks: u64) -> Result<()> {
        let now = read(sim, self.balls.iter().map(|(id, _)| *id))?;
        require(now.len() == self.balls.len(), || "some balls are gone".into())?;
        self.balls.iter().zip(now).try_for_each(|((id, start), (_, end))| {
            let radius = f64::from(start.radius);
            let (width, path) = (sim.world().size.x - 2.0 * radius, f64::from(start.velocity.x) * TICK * ticks as f64);
            let expected = radius + width - ((start.position.x - radius + path).rem_euclid(2.0 * width) - width).abs();
            let bounces = path.abs() / width + 2.0;
            let rounding = (ticks as f64 + 4.0 * bounces) / sim.units_per_px().x + path.abs() * SPEED_ERROR * bounces;
            require((end.position.x - expected).abs() <= 2.0 * rounding, || {
                let found = end.position.x;
                format!("not every tick ran: {ticks} take ball {id} to x = {expected:.3}, and it is at {found:.3}")
            })
        })
    }
}

/// Whether the closed form holds for this ball: it is elastic, meets only a few walls in a tick, and never rolls.
fn has_closed_form(sim: &Simulation, ball: &Ball) -> bool {
    let (speed, gravity) = (ball.velocity.as_dvec2().abs(), f64::from(sim.world().gravity.y.abs()));
    let is_slow_enough = (speed * TICK).cmplt(sim.world().size - 2.0 * f64::from(ball.radius)).all();
    let least_speed = (gravity * TICK).max((2.0 * gravity * CLEAR_BOUNCE / sim.units_per_px().y).sqrt());
    ball.retention == 1.0 && is_slow_enough && speed.y >= least_speed
}

fn read(sim: &Simulation, ids: impl Iterator<Item = u32>) -> Result<Vec<(u32, Ball)>> {
    let (ranges, mut found) = (Vec::from_iter(ids.map(|id| id..id + 1)), Vec::new());
    if !ranges.is_empty() {
        sim.read_in_pieces(&ranges, |first_id, balls| {
            found.extend((first_id..).zip(balls.iter().copied()));
            Ok(())
        })?;
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::super::workloads::{self, FLIGHT};
    use super::*;
    use crate::Error;
    use crate::gpu::Gpu;
    use crate::scene::{Grow, SceneFile};

    #[test]
    fn one_tick_too_few_among_thousands_is_wrong() {
        let gpu = Gpu::open(&Default::default()).unwrap();
        let mut sim = Simulation::new(&gpu, &workloads::scene(FLIGHT, 500, Grow::None).unwrap()).unwrap();
        for ticks in [0, 1, 30, 4095] {
            let references = ReferenceBalls::of(&sim).unwrap();
            sim.advance(ticks).unwrap();
            references.check(&sim).unwrap();
            let short = references.check_after(&sim, u64::from(ticks) + 1);
            assert!(matches!(short, Err(Error::Wrong(_))), "after {ticks} ticks");
        }
    }

    #[test]
    fn no_sound_scene_is_taken_for_one_that_lost_ticks() {
        let gpu = Gpu::open(&Default::default()).unwrap();
        let cases = [
            ("gravity = [0, 0]", "speed = [0, 1e5], retention = 1"),
            ("gravity = [0, -1e5]", "speed = [0, 9000], retention = 1"),
            ("gravity = [0, 100], ceiling = 'open'", "speed = [0, 900], retention = [0.999, 1]"),
            ("gravity = [0, 100], size = [4e6, 6]", "velocity = [[-900, 900], [0, 0]], retention = 1"),
            ("gravity = [0, 100], size = [7, 4e6]", "speed = [0, 900], retention = 1"),
            ("gravity = [9, 100]", "speed = 300, retention = 1"),
            ("drag = 0.1", "speed = 300, retention = 1"),
            ("floor = 'respawn'", "speed = 300, retention = 1"),
        ];
        for (world, swarm) in cases {
            let toml = format!("world = {{ collisions = false, {world} }}\nswarm = [{{ count = 64, {swarm} }}]");
            let mut sim = Simulation::new(&gpu, &SceneFile::parse("test", &toml, &[]).unwrap().scene).unwrap();
            let references = ReferenceBalls::of(&sim).unwrap();
            for ticks in [1, 20, 600] {
                sim.advance(ticks).unwrap();
                references.check(&sim).unwrap_or_else(|error| panic!("{toml}: {error}"));
            }
        }
    }
}
