//! Balls that press on each other.

use ballstorm::glam::{DVec2, Vec2};
use ballstorm::scene::{Ball, Scene};
use ballstorm::sim::Simulation;

use crate::support::*;

/// Builds a scene in which balls of radius 2 to 4 fall from rest into a pile `depth` balls deep and `across` wide.
fn pile(across: u32, depth: u32, world: &str, swarm: &str) -> Scene {
    let size = format!("size = [{}, {}]; {world}", 6 * across, 13 * depth);
    colliding_scene(&size, &format!("[[swarm]]; count = {}; radius = [2, 4]; {swarm}", across * depth))
}

/// Runs a scene for `ticks`, then checks that it holds its own `overlap` and that its rms speed is under `below` px/s.
#[track_caller]
fn assert_settles(scene: &Scene, ticks: u32, below: f64) -> Simulation {
    let mut sim = start(scene);
    let now = after(&mut sim, ticks);
    let (overlap, speed) = (mean(&overlaps(&now)), rms_speed(&now));
    assert!(overlap <= f64::from(scene.world.overlap) && speed < below, "overlap {overlap}, {speed} px/s");
    assert_eq!(sim.measure().unwrap().invalid, 0);
    sim
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn a_frictionless_pile_settles_by_tick_1200() {
    for retention in [0.3, 0.9] {
        assert_settles(
            &pile(40, 50, "contact_friction = 0", &format!("friction = 0; retention = {retention}")),
            1200,
            SETTLED_SPEED,
        );
    }
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn a_pile_with_friction_settles_by_tick_600() {
    for retention in [0.3, 0.9] {
        assert_settles(&pile(80, 50, "", &format!("retention = {retention}")), 600, SETTLED_SPEED);
    }
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn a_deep_pile_settles_by_tick_1200() {
    assert_settles(&pile(40, 200, "", "retention = 0.3"), 1200, 5.0);
}

#[test]
fn a_pile_holds_the_overlap_that_its_scene_asks_for_under_sideways_gravity() {
    let swarm = "[[swarm]]; count = 600; radius = [2, 4]";
    assert_settles(
        &colliding_scene("size = [300, 200]; gravity = [-2500, 700]; overlap = 0.01", swarm),
        500,
        SETTLED_SPEED,
    );
}

/// Adds a honeycomb of balls of radius 3, `spacing` apart. Its lowest row starts at `corner`.
fn honeycomb(scene: &mut Scene, corner: DVec2, across: u32, rows: u32, spacing: f64) {
    let place = |id: u32| {
        DVec2::new(f64::from(id % across) + f64::from(id / across % 2) / 2.0, -f64::from(id / across) * 0.75_f64.sqrt())
    };
    scene.balls.extend((0..across * rows).map(|id| Ball::new(&scene.world, 0, corner + place(id) * spacing, 3.0)));
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn a_perfect_honeycomb_is_stable() {
    for friction in [0.0, 0.2, 2.0] {
        let mut scene = colliding_scene(&format!("size = [123, 300]; contact_friction = {friction}"), "");
        honeycomb(&mut scene, DVec2::new(3.0, 297.0), 20, 40, 6.0);
        assert_settles(&scene, 400, SETTLED_SPEED);
    }
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn a_poured_heap_stands() {
    let mut sim = start(&colliding_scene(
        "size = [1600, 1000]",
        "[[swarm]]; count = 1000; region = [750, 100, 100, 900]; radius = [2, 4]; retention = 0.3",
    ));
    let height = |balls: Vec<Ball>| balls.iter().map(|ball| 1000.0 - ball.position.y).fold(0.0, f64::max);
    let (early, late) = (height(after(&mut sim, 600)), height(after(&mut sim, 3000)));
    // Spread flat, they would lie 23 px deep.
    assert!(early > 45.0 && (late / early - 1.0).abs() <= 0.1, "{early} px, then {late} px");
}

#[test]
fn a_touching_clump_falls_at_g() {
    for spacing in [6.0, 5.8] {
        let mut scene = colliding_scene("", "");
        honeycomb(&mut scene, DVec2::new(900.0, 100.0), 12, 12, spacing);
        let centre = |balls: &[Ball]| mean(&balls.iter().map(|ball| ball.position.y).collect::<Vec<_>>());
        let now = after(&mut start(&scene), 54);
        assert_near(mean(&now.iter().map(|ball| f64::from(ball.velocity.y)).collect::<Vec<_>>()), 1620, 0.1);
        assert_near((centre(&now) - centre(&scene.balls)) / 729.0, 1, 0.002);
    }
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn a_ball_a_hundred_times_as_wide_rests_on_a_bed_without_firing_it_off() {
    let bed = "[[ball]]; position = [250, 335]; radius = 200; retention = 0.3
               [[swarm]]; count = 1800; region = [0, 536, 500, 64]; radius = 2; retention = 0.3";
    let mut sim = start(&colliding_scene("size = [500, 600]", bed));
    let fastest = (0..60).map(|_| top_speed(&after(&mut sim, 2))).fold(0.0, f32::max);
    let now = after(&mut sim, 480);
    assert!(fastest < 900.0, "{fastest} px/s");
    assert!(rms_speed(&now) < SETTLED_SPEED && now[0].velocity.length() < 1.0, "{} px/s", rms_speed(&now));
    assert!(
        now[0].position.y < 396.0 && largest(&overlaps(&now)) <= MAX_OVERLAP,
        "{:?}, overlap {}",
        now[0],
        largest(&overlaps(&now))
    );
}

#[test]
fn a_settled_pile_stays_settled_when_it_is_loaded_as_a_list_of_balls() {
    let scene = pile(60, 30, "contact_friction = 0", "retention = 0.3");
    let settled = balls(&assert_settles(&scene, 500, SETTLED_SPEED));
    let mut sim = start(&Scene { balls: settled, swarms: Vec::new(), ..scene });
    // A list holds no contact forces. The solver estimates them from the weight, so the pile may sway a little.
    for _ in 0..10 {
        let now = after(&mut sim, 3);
        assert!(rms_speed(&now) < 5.0 && mean(&overlaps(&now)) <= MAX_MEAN_OVERLAP, "{} px/s", rms_speed(&now));
    }
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn a_held_ball_ploughs_through_a_pile_and_a_thrown_one_scatters_it() {
    let mut scene =
        colliding_scene("size = [600, 400]", "[[swarm]]; count = 1500; region = [0, 200, 600, 200]; radius = [2, 4]");
    scene.balls.push(Ball::new(&scene.world, 0, DVec2::new(20.0, 20.0), 12.0));
    let mut sim = start(&scene);
    sim.hold(0, DVec2::new(20.0, 20.0)).unwrap();
    let before = after(&mut sim, 200);

    let path = (1..=20)
        .map(|step| DVec2::new(20.0, 20.0 + 17.0 * f64::from(step)))
        .chain((1..=10).map(|step| DVec2::new(20.0 + 50.0 * f64::from(step), 360.0)));
    for target in path {
        sim.hold(0, target).unwrap();
        let now = after(&mut sim, 1);
        assert_near(now[0].position.distance(target), 0, 0.01);
        let is_clear =
            |ball: &Ball| ball.position.distance(target) >= 12.0 + (1.0 - MAX_OVERLAP) * f64::from(ball.radius);
        assert!(now[1..].iter().all(is_clear), "a ball is too deep inside the held one");
    }
    let in_the_way = before
        .iter()
        .zip(balls(&sim))
        .filter(|(ball, _)| (ball.position.y - 360.0).abs() < 8.0 && (50.0..500.0).contains(&ball.position.x));
    assert!(
        mean(
            &in_the_way
                .map(|(before, now)| f64::from(before.position.distance(now.position) > 3.0))
                .collect::<Vec<_>>()
        ) > 0.95
    );

    sim.hold(0, DVec2::new(300.0, 50.0)).unwrap();
    sim.snap_held().unwrap();
    let calm = after(&mut sim, 400);
    assert!(rms_speed(&calm) < SETTLED_SPEED, "{} px/s", rms_speed(&calm));
    sim.release(Vec2::new(500.0, 3000.0)).unwrap();
    let scattered = after(&mut sim, 12);
    let moved =
        calm.iter().zip(&scattered).filter(|(before, now)| before.position.distance(now.position) > 6.0).count();
    assert!(moved > 50, "{moved} balls moved");
    // The solver sorts the balls in its buffers, but an id or a pick must still find the same ball.
    for id in [0, 1, 700, 1500] {
        assert_eq!(scattered[id].radius, before[id].radius);
        assert_eq!(pick(&mut sim, scattered[id].position, 0.0), Some(id as u32));
    }
}

#[test]
fn a_ball_forced_into_the_floor_by_hand_fires_nothing_off() {
    let mut sim = start(&pile(10, 8, "", "retention = 0.3"));
    sim.advance(120).unwrap();
    for step in 0..150 {
        sim.hold(0, DVec2::new(30.0, 40.0 + f64::from(step))).unwrap();
        let speed = top_speed(&after(&mut sim, 1)[1..]);
        assert!(step < 10 || speed < 3000.0, "{speed} px/s at step {step}");
    }
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn a_few_large_balls_in_a_well_come_to_rest_too() {
    for (count, radius, retention) in [(2, 40, 0.5), (3, 10, 0.0), (4, 25, 0.8), (6, 60, 0.3)] {
        let (width, height) = (2 * radius + 1, (3 * count + 2) * radius);
        let ball = |at| {
            format!(
                "[[ball]]; position = [{radius}, {}]; radius = {radius}; retention = {retention};",
                (3 * at + 2) * radius
            )
        };
        let mut sim =
            start(&colliding_scene(&format!("size = [{width}, {height}]"), &(0..count).map(ball).collect::<String>()));
        let column = after(&mut sim, 480);
        assert!(top_speed(&column) < 1.0 && largest(&overlaps(&column)) < 0.1, "{count} balls: {column:?}");
    }
}
