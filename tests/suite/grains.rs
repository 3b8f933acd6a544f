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
    let world =
        format!("size = [260, 260]; spin = true; contact_friction = {friction}; rolling_resistance = {resistance}");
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
    let angles = [(0.1, 0.0), (0.5, 0.0), (0.5, 0.3), (2.0, 0.3)].map(|(friction, rho)| heap_angle(friction, rho));
    let [slippery, rough, resisting, roughest] = angles;
    assert!(slippery + 3.0 < rough && rough + 3.0 < resisting && (roughest - resisting).abs() < 3.0, "{angles:?}");
}

/// The grains a second that leave a bin 40 diameters wide through a `gap` of so many in its floor, until a quarter of the
/// `count` is left. It also checks that the flow never stops.
fn flow_rate(gap: f64, count: u32) -> f64 {
    let (width, shelf, floor) = (40.0 * DIAMETER, (40.0 - gap) * DIAMETER / 2.0, (f64::from(count) * 0.225).ceil());
    let world = format!("size = [{width}, {}]; spin = true; contact_friction = 0.6", floor + 40.0);
    let rest = format!(
        "[[obstacle]]; box = [0, {floor}, {shelf}, 6]; [[obstacle]]; box = [{}, {floor}, {shelf}, 6]
         [[obstacle]]; box = [0, {floor}, {width}, 6]; [[sink]]; box = [0, {}, {width}, 20]
         [[swarm]]; count = {count}; region = [0, 0, {width}, {floor}]; {GRAINS}",
        width - shelf,
        floor + 20.0
    );
    let scene = colliding_scene(&world, &rest);
    let mut sim = start(&scene);
    sim.advance(60).unwrap();
    sim.apply(Edit::Obstacles(scene.obstacles[..2].to_vec())).unwrap();
    sim.advance(10).unwrap();
    let mut counts = vec![sim.sink_counts().wait().unwrap()[0]];
    while let Some(&last) = counts.last().filter(|&&last| last < u64::from(count) * 3 / 4) {
        sim.advance(10).unwrap();
        counts.push(sim.sink_counts().wait().unwrap()[0]);
        assert!(counts.last() > Some(&last), "it jammed: {counts:?}");
    }
    (counts[counts.len() - 1] - counts[0]) as f64 * 6.0 / (counts.len() - 1) as f64
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn a_hopper_drains_without_jamming_at_beverloos_power_of_its_gap() {
    let [narrow, wide] = [10.0, 20.0].map(|gap| flow_rate(gap, 2000));
    // Beverloo found that the edges take 1.4 diameters from a gap.
    let exponent = (wide / narrow).ln() / ((20.0 - 1.4) / (10.0 - 1.4_f64)).ln();
    assert_near(exponent, 1.5, 0.15);
}

/// Fills three silos, each ten diameters wide, with layers about as deep as that. Returns the force on their floors after
/// each layer, over the weight of one.
fn silo_floors(layers: u32) -> Vec<f64> {
    let walls = "[[obstacle]]; box = [60, 0, 10, 900]; [[obstacle]]; box = [130, 0, 10, 900]";
    // Real grains keep their stiffness, so a column sinks under a new load and its walls take that. An overlap that the
    // substeps cannot reach does the same for the springs.
    let world = "size = [200, 900]; spin = true; contact_friction = 0.5; substeps = 20; overlap = 0.001";
    let mut sim = start(&colliding_scene(world, walls));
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
fn the_floor_force_of_a_silo_with_constant_stiffness_levels_off_as_janssen_says() {
    let floors = silo_floors(12);
    assert!(floors[0] > 0.7 && floors[11] < 1.15 * floors[5], "{floors:?}");
}
