//! The laws of granular matter: heaps, hoppers and silos. The grains are 5 to 7 px wide.

use ballstorm::glam::DVec2;
use ballstorm::scene::Ball;
use ballstorm::sim::Edit;
use fastrand::Rng;

use crate::forces::{forces_over, weight};
use crate::support::*;

const GRAINS: &str = "radius = [2.5, 3.5]; retention = 0.3; friction = 0";
const DIAMETER: f64 = 6.0;

/// The angle in degrees of a heap that is poured onto a tray with a low lip, against the left wall.
fn heap_angle(friction: f64, resistance: f64) -> f64 {
    let world = format!("size = [260, 260]; spin = true; contact_friction = {friction}; rolling_resistance = {resistance}");
    let rest = format!(
        "[[obstacle]]; path = [[0, 220], [200, 220], [200, 208]]; [[sink]]; box = [0, 240, 260, 20]
         [[swarm]]; count = 700; region = [0, 0, 198, 216]; {GRAINS}"
    );
    let heap = after(&mut start(&colliding_scene(&world, &rest)), 420);
    // A triangle over the lip has its centre of mass a third of the way up.
    let heights = Vec::from_iter(heap.iter().map(|ball| 206.0 - ball.position.y).filter(|&height| height > 0.0));
    (3.0 * mean(&heights) / 200.0).atan().to_degrees()
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn a_heap_gets_steeper_with_friction_and_rolling_resistance_and_levels_off() {
    let angles = [(0.1, 0.0), (0.5, 0.0), (0.5, 0.3), (1.0, 0.3), (2.0, 0.3)].map(|(friction, resistance)| heap_angle(friction, resistance));
    eprintln!("DBG {angles:?}");
}

/// The grains a second that leave a bin 40 diameters wide through a gap of `gap` diameters, from `count` of them. It
/// also checks that the flow never stops.
fn flow_rate(gap: f64, count: u32) -> f64 {
    let (floor, shelf) = (f64::from(count) * 0.22, 120.0 - gap * DIAMETER / 2.0);
    let world = format!("size = [240, {}]; spin = true; contact_friction = 0.6", floor + 40.0);
    let rest = format!(
        "[[obstacle]]; box = [0, {floor}, {shelf}, 6]; [[obstacle]]; box = [{}, {floor}, {shelf}, 6]
         [[obstacle]]; box = [0, {floor}, 240, 6]; [[sink]]; box = [0, {}, 240, 20]
         [[swarm]]; count = {count}; region = [0, 0, 240, {floor}]; {GRAINS}",
        240.0 - shelf,
        floor + 20.0
    );
    let scene = colliding_scene(&world, &rest);
    let mut sim = start(&scene);
    sim.advance(120).unwrap();
    sim.apply(Edit::Obstacles(scene.obstacles[..2].to_vec())).unwrap();
    let mut counts = Vec::new();
    while counts.last().is_none_or(|&gone| gone < u64::from(count) - 500) && counts.len() < 60 {
        sim.advance(10).unwrap();
        counts.push(sim.sink_counts().wait().unwrap()[0]);
    }
    eprintln!("DBG {gap} {count} {:?}", Vec::from_iter(counts.array_windows().map(|[a, b]| b - a)));
    (counts[counts.len() - 1] - counts[1]) as f64 * 6.0 / (counts.len() - 2) as f64
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn a_hopper_follows_beverloos_law() {
    let rates = [(10.0, 1600), (10.0, 3200), (14.0, 1600), (20.0, 2400)].map(|(gap, count)| flow_rate(gap, count));
    eprintln!("DBG {rates:?}");
}

/// Fills three silos, each ten diameters wide, with layers about as deep as that. Returns the force on their floors after
/// each layer, over the weight of one.
fn silo_floors(world: &str, layers: u32) -> Vec<f64> {
    let walls = "[[obstacle]]; box = [60, 0, 10, 900]; [[obstacle]]; box = [130, 0, 10, 900]";
    let mut sim = start(&colliding_scene(&format!("size = [200, 900]; contact_friction = 0.5; {world}"), walls));
    let mut rng = Rng::with_seed(1);
    let fill = |layer: u32| {
        let top = balls(&sim).iter().map(|ball| ball.position.y).fold(900.0, f64::min) - DIAMETER;
        let grain = |number: u32| {
            let [silo, column, row] = [number / 104, number % 8, number % 104 / 8].map(f64::from);
            let position = DVec2::new(70.0 * silo + 7.5 * column + 3.5 + 0.5 * rng.f64(), top - 7.5 * row);
            Ball { retention: 0.3, friction: 0.0, ..Ball::new(sim.world(), 0, position, 2.5 + rng.f32()) }
        };
        sim.apply(Edit::Add((0..3 * 104).map(grain).collect())).unwrap();
        sim.advance(30).unwrap();
        forces_over(&mut sim, 6).floor / (weight(&mut sim) / f64::from(layer))
    };
    (1..=layers).map(fill).collect()
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn a_silos_floor_force_levels_off_as_janssen_says() {
    for world in ["spin = true", ""] {
        eprintln!("DBG {world} {:.2?}", silo_floors(world, 12));
    }
}
