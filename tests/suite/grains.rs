//! The laws of granular matter: heaps, hoppers and silos. The grains are 5 to 7 px wide.

use ballstorm::sim::Edit;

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
fn a_hopper_drains_without_jamming_at_beverloos_power_of_its_gap_whatever_its_fill() {
    let [narrow, wide] = [10.0, 20.0].map(|gap| flow_rate(gap, 2000));
    // Beverloo found that the edges take 1.4 diameters from a gap.
    let exponent = (wide / narrow).ln() / ((20.0 - 1.4) / (10.0 - 1.4_f64)).ln();
    assert_near(exponent, 1.5, 0.15);
    assert_near(flow_rate(10.0, 4000) / narrow, 1.0, 0.1);
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn the_floor_force_of_a_silo_levels_off_as_janssen_says() {
    // Three silos, each ten diameters wide, in which 104 grains lie about as deep as that.
    let floor_share = |widths: u32| {
        let (height, total) = (66 * widths + 40, 104 * widths);
        let wall = |x| format!("[[obstacle]]; box = [{x}, 0, 10, {height}];");
        let spout = |x| {
            format!(
                "[[emitter]]; position = [{x}, 8]; width = 56; rate = 300; total = {total}; velocity = [[-30, 30], 300]; {GRAINS};"
            )
        };
        let rest = [60, 130].map(wall).concat() + &[30, 100, 170].map(spout).concat();
        let mut sim =
            start(&colliding_scene(&format!("size = [200, {height}]; spin = true; contact_friction = 0.5"), &rest));
        sim.advance(total / 5 + 90).unwrap();
        assert_eq!(sim.count(), 3 * total);
        forces_over(&mut sim, 20).floor / weight(&mut sim)
    };
    let [shallow, deep, doubled] = [1, 6, 12].map(floor_share);
    assert!(shallow > 0.8 && 2.0 * doubled < 1.15 * deep, "{shallow}, {deep} and {doubled} of the weight");
}
