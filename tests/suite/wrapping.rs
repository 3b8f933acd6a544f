//! Periodic walls. A seam must be like any other line through the world.

use ballstorm::glam::DVec2;
use ballstorm::scene::{Ball, Scene, SceneFile};
use ballstorm::sim::Simulation;
use proptest::prelude::*;

use crate::support::*;

const TORUS: &str = "sides = 'wrap'; floor = 'wrap'; gravity = [0, 0]";

/// The shortest way from one point to another.
fn way(sim: &Simulation, from: DVec2, to: DVec2) -> DVec2 {
    let period = sim.world().period();
    to - from - DVec2::select(period.cmpgt(DVec2::ZERO), period * ((to - from) / period).round(), DVec2::ZERO)
}

/// Each overlap, through the seams too, as a share of the smaller radius, and whether it is through one.
fn overlaps_in(sim: &Simulation, balls: &[Ball]) -> Vec<(f64, bool)> {
    let pairs = balls.iter().enumerate().flat_map(|(index, a)| balls[..index].iter().map(move |b| (a, b)));
    let overlap = |(a, b): (&Ball, &Ball)| {
        let apart = way(sim, a.position, b.position);
        let depth = f64::from(a.radius + b.radius) - apart.length();
        (depth > 0.0).then(|| (depth / f64::from(a.radius.min(b.radius)), apart != b.position - a.position))
    };
    pairs.filter_map(overlap).collect()
}

/// The scene with all its balls and obstacles moved by `shift`.
fn shifted(scene: &Scene, shift: DVec2) -> Scene {
    let mut scene = scene.clone();
    scene.balls.iter_mut().for_each(|ball| ball.position += shift);
    scene.obstacles.iter_mut().for_each(|obstacle| obstacle.outline = obstacle.outline.moved(shift));
    scene
}

/// Checks that a scene runs alike when it is moved onto the seams, with collisions off and on.
fn assert_seamless(world: &str, rest: &str, shift: DVec2, ticks: u32, tolerance: f64) {
    for collisions in [false, true] {
        let scene = colliding_scene(&format!("{world}; collisions = {collisions}"), rest);
        let [mut middle, mut seam] = [start(&scene), start(&shifted(&scene, shift))];
        for (a, b) in after(&mut middle, ticks).iter().zip(after(&mut seam, ticks)) {
            let miss = way(&seam, a.position + shift, b.position).length();
            assert!(miss < tolerance, "{miss} px, with collisions {collisions}: {a:?} and {b:?}");
        }
        seam.measure().unwrap().check().unwrap();
    }
}

#[test]
fn a_free_ball_goes_round_at_any_speed_and_falls_for_ever() {
    for speed in [7.0, 500.0, 90_000.0] {
        let ball = format!("[[ball]]; position = [10, 20]; radius = 4; velocity = [{speed}, {}]", -speed / 3.0);
        let world = "sides = 'wrap'; floor = 'wrap'; size = [333.3, 200]; gravity = [0, 100]; collisions = false";
        let [mut fused, mut single] = [(); 2].map(|()| start(&colliding_scene(world, &ball)));
        let end = after(&mut fused, 120)[0];
        let expected = DVec2::new(10.0 + 2.0 * speed, 20.0 - 2.0 * speed / 3.0 + 200.0);
        assert!(way(&fused, expected, end.position).length() < 0.01 + 1e-5 * speed, "{end:?} at {speed}");
        assert!(end.position.cmpge(DVec2::ZERO).all() && end.position.cmplt(fused.world().size).all(), "{end:?}");
        single.advance_tick_by_tick(120).unwrap();
        assert_eq!(checksum_after(&mut single, 0), checksum_after(&mut fused, 0));
    }
}

#[test]
fn balls_collide_across_a_seam_and_a_corner_as_they_do_anywhere() {
    for speed in [60, 900, 30_000] {
        let rest = format!(
            "[[ball]]; position = [180, 140]; radius = 6; velocity = [{speed}, {}]; retention = 0.8
            [[ball]]; position = [203, 148]; radius = 9; retention = 0.8; [[ball]]; position = [60, 260]; radius = 1",
            speed / 2
        );
        for shift in [DVec2::new(205.0, 0.0), DVec2::new(205.0, 155.0), DVec2::new(-190.0, -145.0)] {
            assert_seamless(&format!("{TORUS}; size = [400, 300]"), &rest, shift, 1 + 1800 / speed, 0.5);
        }
    }
}

#[test]
fn obstacles_on_a_seam_or_beyond_it_are_met_as_they_are_anywhere() {
    let rest = "[[ball]]; position = [150, 100]; radius = 5; velocity = [300, 0]; retention = 0.7
        [[ball]]; position = [260, 195]; radius = 5; velocity = [-120, 0]
        [[obstacle]]; circle = [215, 118, 12]; [[obstacle]]; box = [100, 200, 200, 10]
        [[obstacle]]; segment = [180, 60, 220, 60]; turn = { speed = 200 }
        [[ball]]; position = [188, 30]; radius = 5";
    for shift in [200.0, -207.0, 190.0] {
        let world = "sides = 'wrap'; size = [400, 300]; gravity = [0, 600]";
        assert_seamless(world, rest, DVec2::X * shift, 45, 0.5);
    }
}

proptest! {
    #![proptest_config(seeded(5))]

    #[test]
    fn a_gas_keeps_its_energy_and_momentum_and_no_ball_enters_another(
        width in 130.0..500.0_f64,
        height in 130.0..300.0_f64,
        large in 2.0..10.0_f64,
        wind in -2000.0..2000.0_f64,
        seed in 0..1000_u64,
    ) {
        let swarm = |radius: f64| {
            let count = (0.15 * width * height / (std::f64::consts::PI * radius * radius)).ceil();
            format!("[[swarm]]; count = {count}; radius = {radius}; retention = 1; velocity = [[{}, {}], [-200, 200]];", wind - 200.0, wind + 200.0)
        };
        let world = format!("{TORUS}; size = [{width}, {height}]; seed = {seed}");
        let mut sim = start(&colliding_scene(&world, &(swarm(large) + &swarm(2.5))));
        let before = sim.measure().unwrap();
        for _ in 0..6 {
            let balls = after(&mut sim, 10);
            let deepest = overlaps_in(&sim, &balls).into_iter().map(|(share, _)| share).fold(0.0, f64::max);
            prop_assert!(deepest < 0.3, "{deepest}");
        }
        let now = sim.measure().unwrap();
        now.check().unwrap();
        assert_near(now.kinetic / before.kinetic, 1.0, 1e-3);
        let scale = (2.0 * before.kinetic * before.mass).sqrt();
        prop_assert!(now.momentum.distance(before.momentum) < 1e-4 * scale, "{now:?} after {before:?}");
    }
}

#[test]
fn a_pile_lies_across_the_seam_and_glides_on_a_smooth_floor_with_all_its_momentum() {
    // The second width is 2³² fine units but for a few radii, which the springs must tell from no distance at all.
    for (width, count) in [(150.0, 400), (65_540.0, 0)] {
        let heap = "radius = [2, 4]; retention = 0.2; friction = 0; velocity = [40, 0]";
        let rest = if count > 0 {
            format!("[[swarm]]; count = {count}; {heap}; [[swarm]]; count = 4; {}", heap.replace("[2, 4]", "11"))
        } else {
            let swarm = |left| format!("[[swarm]]; count = 150; region = [{left}, 0, 50, 300]; {heap};");
            swarm(0.0) + &swarm(width - 50.0)
        };
        let mut sim =
            start(&colliding_scene(&format!("sides = 'wrap'; size = [{width}, 300]; contact_friction = 0"), &rest));
        let (mut through, mut others) = (Vec::new(), Vec::new());
        for ticks in if count > 0 { [150, 30, 30] } else { [30, 5, 5] } {
            let balls = after(&mut sim, ticks);
            for (share, is_through) in overlaps_in(&sim, &balls) {
                if is_through { &mut through } else { &mut others }.push(share);
            }
        }
        assert!(largest(&through).max(largest(&others)) < MAX_OVERLAP);
        assert!(through.len() > 5 && mean(&through) < 1.5 * mean(&others), "{through:?} among {}", mean(&others));
        // The narrow pile has come to rest, while the wide world's heap is still crashing.
        assert!(count == 0 || mean(&others) < MAX_MEAN_OVERLAP, "{}", mean(&others));
        let totals = sim.measure().unwrap();
        assert_near(totals.momentum.x / totals.mass, 40.0, 0.2);
        assert_eq!(sim.overlap().wait().unwrap().unwrap().pairs as usize, overlaps_in(&sim, &balls(&sim)).len());
    }
}

#[test]
fn a_run_through_the_seams_resumes_from_a_snapshot() {
    let rest = "[[swarm]]; count = 300; radius = [2, 3]; speed = [0, 400]; retention = 0.5
        [[obstacle]]; box = [-20, 150, 120, 8]; [[obstacle]]; segment = [170, 60, 230, 60]; turn = { speed = 90 }";
    for collisions in [false, true] {
        let world = format!("sides = 'wrap'; floor = 'wrap'; size = [200, 200]; drag = 3; collisions = {collisions}");
        let mut sim = start(&colliding_scene(&world, rest));
        sim.advance(30).unwrap();
        assert_eq!(checksum_after(&mut reopened(&mut sim), 20), checksum_after(&mut sim, 20));
    }
}

#[test]
fn a_ball_that_crosses_a_seam_enters_only_the_sinks_on_its_way() {
    let rest =
        "[[ball]]; position = [380, 50]; radius = 2; velocity = [2400, 0]; [[ball]]; position = [9, 200]; radius = 2
        [[sink]]; box = [398, 0, 1, 100]; remove = false; [[sink]]; box = [1, 0, 1, 100]; remove = false
        [[sink]]; box = [200, 0, 20, 100]; remove = false";
    for collisions in [false, true] {
        let mut sim = start(&colliding_scene(&format!("{TORUS}; size = [400, 300]; collisions = {collisions}"), rest));
        sim.advance(2).unwrap();
        assert_eq!(sim.sink_counts().wait().unwrap(), [1, 1, 0]);
    }
}

#[test]
fn what_lies_on_the_seams_is_drawn_on_every_side_of_them() {
    let rest = "[[ball]]; position = [2, 198]; radius = 16; color = '#ff0000'
        [[obstacle]]; box = [280, 80, 50, 40]; color = '#0000ff'";
    let sim = start(&colliding_scene(&format!("{TORUS}; size = [300, 200]"), rest));
    let picture = draw(&sim, 1.0);
    for (x, y) in [(5, 194), (295, 194), (5, 5), (295, 5)] {
        let [red, _, blue] = picture.pixel(x, y);
        assert!(red > 120 && blue < 100, "at {x}, {y}");
    }
    assert!([(290, 100), (20, 100)].iter().all(|&(x, y)| picture.pixel(x, y)[2] > 120));
    assert!([(150, 194), (5, 30), (40, 100)].iter().all(|&(x, y)| picture.pixel(x, y) == sim.world().background.0));
}

#[test]
fn a_world_that_cannot_wrap_is_refused_with_the_cause() {
    for (toml, words) in [
        ("world = { floor = 'wrap', ceiling = 'open' }", ["ceiling", "joined to the floor"]),
        (
            "world = { sides = 'wrap', size = [60, 900] }\nswarm = [{ count = 2, radius = 6 }]",
            ["six balls", "at most 5"],
        ),
        ("world.sides = 'open'", ["sides", "wrap"]),
    ] {
        assert_mentions(SceneFile::parse("test.toml", toml, &[]).unwrap_err(), &words);
    }
}
