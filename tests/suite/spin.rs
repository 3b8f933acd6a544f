//! Balls that turn, against the closed forms for a uniform disc.

use std::fs;

use assert_cmd::assert::OutputAssertExt;
use ballstorm::files::parse_csv;
use ballstorm::glam::{DVec2, Vec2};
use ballstorm::scene::{Ball, Scene, SceneFile, World};
use ballstorm::sim::{Change, Edit, Field};
use fastrand::Rng;
use tempfile::tempdir;

use crate::commands::{command, json};
use crate::support::*;

const G: f64 = 1800.0;
const RADIUS: f64 = 20.0;

/// The speed of the ball's rim about its centre, in px/s.
fn rim(ball: &Ball) -> f64 {
    f64::from(ball.spin).to_radians() * f64::from(ball.radius)
}

/// The keys of a disc of [`RADIUS`] with no rolling friction.
fn disc(position: DVec2, velocity: DVec2, rim: f64) -> String {
    let spin = (rim / RADIUS).to_degrees();
    format!("[[ball]]; position = {position}; velocity = {velocity}; spin = {spin}; radius = {RADIUS}; friction = 0;")
}

/// The first ball of a world with spin after `ticks`, with collisions off and on.
fn first_ball_after(world: &str, rest: &str, ticks: u32) -> [Ball; 2] {
    with_and_without_contacts(&format!("spin = true; {world}"), rest).map(|mut sim| after(&mut sim, ticks)[0])
}

/// The keys of a world and its obstacles with a slope of `degrees`, where a disc on it starts, and the way down. The
/// slope is the floor under a tilted gravity, or else a segment.
fn slopes(degrees: f64) -> [(String, String, DVec2, DVec2); 2] {
    let down = DVec2::from_angle(degrees.to_radians());
    let (top, foot) = (DVec2::splat(100.0), DVec2::splat(100.0) + 1000.0 * down);
    let segment = format!("[[obstacle]]; segment = [{}, {}, {}, {}]", top.x, top.y, foot.x, foot.y);
    [
        (
            format!("gravity = [{}, {}]", G * down.y, G * down.x),
            String::new(),
            DVec2::new(99.0, 1080.0 - RADIUS),
            DVec2::X,
        ),
        (String::new(), segment, top + 50.0 * down - (RADIUS + 2.0) * down.perp(), down),
    ]
}

#[test]
fn a_disc_rolls_down_a_slope_at_two_thirds_of_g_sin_and_slides_past_three_times_the_friction() {
    // At friction 0.2 the threshold is 30.96°.
    for degrees in [5.0_f64, 30.0, 32.0, 55.0] {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        let slides = sine / cosine > 3.0 * 0.2;
        let [speed, rim_speed] = if slides { [sine - 0.2 * cosine, 0.4 * cosine] } else { [2.0 / 3.0 * sine; 2] }
            .map(|share| share * G / 2.0);
        for (world, obstacle, from, down) in slopes(degrees) {
            for ball in first_ball_after(&world, &(disc(from, DVec2::ZERO, 0.0) + &obstacle), 30) {
                assert_near(ball.velocity.as_dvec2().dot(down) / speed, 1, 0.001);
                assert_near((ball.position - from).dot(down) / (speed / 4.0), 1, 0.001);
                assert_near(rim(&ball) / rim_speed, 1, 0.001);
                assert_near(ball.angle, (rim_speed / 4.0 / RADIUS).to_degrees() % 360.0, 0.3);
            }
        }
    }
}

#[test]
fn a_disc_that_is_launched_sliding_rolls_on_at_two_thirds_of_its_speed() {
    // Friction keeps the angular momentum about the point of contact, so backspin can bring a disc back.
    for (speed, rim_speed) in [(300.0, 0.0), (-300.0, 0.0), (0.0, 300.0), (100.0, -500.0)] {
        for (world, obstacle, from, _) in slopes(0.0) {
            let launched = disc(from + 500.0 * DVec2::X, speed * DVec2::X, rim_speed);
            for ball in first_ball_after(&world, &(launched + &obstacle), 50) {
                assert_near(ball.velocity.x, (2.0 * speed + rim_speed) / 3.0, 0.05);
                assert_near(rim(&ball), ball.velocity.x, 0.05);
            }
        }
    }
}

#[test]
fn a_moving_or_turning_surface_drags_a_disc_by_its_rim() {
    let belt = "[[obstacle]]; box = [0, 500, 1200, 40]; patrol = { by = [600, 0], speed = 150 }";
    for ball in first_ball_after("", &(disc(DVec2::new(600.0, 480.0), DVec2::ZERO, 0.0) + belt), 40) {
        assert_near(ball.velocity.x, 50, 0.05);
        assert_near(rim(&ball), -100, 0.1);
    }
    let wheel = "retention = 1; [[obstacle]]; circle = [600, 600, 100]; turn = { speed = 90 }";
    let dropped = disc(DVec2::new(600.0, 400.0), DVec2::new(0.0, 500.0), 0.0) + wheel;
    for ball in first_ball_after("gravity = [0, 0]", &dropped, 20) {
        let surface = 100.0 * 90_f64.to_radians();
        assert_near(ball.velocity.x, surface / 3.0, 0.5);
        assert_near(rim(&ball), -2.0 * surface / 3.0, 1.0);
    }
}

#[test]
fn a_bounce_grips_or_slips_as_coulombs_law_says_on_every_wall_and_on_an_obstacle() {
    // The impulse along the normal is 1.5 x 400, of which friction can use a fifth.
    for (sliding, rim_speed, friction) in [(150.0, -60.0, -70.0), (-100.0, 800.0, 120.0)] {
        for normal in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
            let thrown =
                disc(DVec2::splat(500.0) - 430.0 * normal, sliding * normal.perp() - 400.0 * normal, rim_speed);
            let centre = DVec2::splat(500.0) - 580.0 * normal;
            let block = format!("[[obstacle]]; box = [{}, {}, 200, 200]", centre.x - 100.0, centre.y - 100.0);
            for obstacle in [String::new(), block] {
                let rest = format!("{thrown} retention = 0.5; {obstacle}");
                for ball in first_ball_after("size = [1000, 1000]; gravity = [0, 0]", &rest, 12) {
                    let expected = (sliding + friction) * normal.perp() + 200.0 * normal;
                    assert_near(ball.velocity.as_dvec2().distance(expected), 0, 0.01);
                    assert_near(rim(&ball), rim_speed - 2.0 * friction, 0.01);
                }
            }
        }
    }
}

#[test]
fn rolling_resistance_and_rolling_friction_stop_a_disc_and_hold_it_on_a_slope() {
    for (resistance, friction) in [(0.1, 0.0), (0.0, 120.0)] {
        let keys = |from, speed: f64| {
            disc(from, speed * DVec2::X, speed).replace("friction = 0", &format!("friction = {friction}"))
        };
        for (world, obstacle, from, _) in slopes(0.0) {
            let world = format!("{world}; rolling_resistance = {resistance}");
            // Either slows it by 120 px/s².
            for ball in first_ball_after(&world, &(keys(from, 150.0) + &obstacle), 90) {
                assert_near((ball.position.x - from.x) / (150.0 * 150.0 / 240.0), 1, 0.002);
                assert_eq!((ball.velocity, ball.spin), (Vec2::ZERO, 0.0));
            }
        }
        // The threshold is 5.7°.
        for (degrees, holds) in [(5.5, true), (6.0, false)] {
            for (world, obstacle, from, _) in slopes(degrees) {
                let world = format!("{world}; rolling_resistance = {resistance}");
                for ball in first_ball_after(&world, &(keys(from, 0.0) + &obstacle), 60) {
                    assert_eq!(ball.position.distance(from) < 0.05, holds, "{world}: {ball:?}");
                }
            }
        }
    }
}

#[test]
fn a_spinning_disc_comes_to_rest_in_a_corner() {
    let notch = "[[obstacle]]; path = [[400, 400], [600, 600], [800, 400]]";
    for (world, obstacle, from) in [("gravity = [-900, 1500]", "", [20.0, 1060.0]), ("", notch, [600.0, 568.0])] {
        let rest = disc(from.into(), DVec2::ZERO, -400.0) + "retention = 0.2;" + obstacle;
        for ball in first_ball_after(world, &rest, 120) {
            assert!(ball.position.distance(from.into()) < 1.0 && ball.spin == 0.0, "{ball:?}");
        }
    }
}

#[test]
fn two_discs_that_meet_share_their_slip_by_their_masses() {
    // The slip is 90 px/s, and a third of it times the reduced mass of 0.75 stops that.
    let rest = disc(DVec2::new(500.0, 500.0), DVec2::new(300.0, 0.0), 90.0)
        + "mass = 1; retention = 1;"
        + &disc(DVec2::new(600.0, 500.0), DVec2::ZERO, 0.0)
        + "mass = 3; retention = 1";
    let pair = after(&mut start(&colliding_scene("spin = true; gravity = [0, 0]", &rest)), 20);
    assert_near(pair[0].velocity.distance(Vec2::new(-150.0, -22.5)), 0, 0.01);
    assert_near(pair[1].velocity.distance(Vec2::new(150.0, 7.5)), 0, 0.01);
    assert_near(rim(&pair[0]), 45, 0.01);
    assert_near(rim(&pair[1]), -15, 0.01);
}

#[test]
fn three_discs_stand_as_a_pyramid_only_if_friction_is_over_the_tangent_of_15_degrees() {
    for (friction, stands) in [(0.24, false), (0.3, true)] {
        let top = DVec2::new(500.0, 1060.0 - 3_f64.sqrt() * 19.99);
        let places = [top, DVec2::new(479.99, 1060.0), DVec2::new(520.01, 1060.0)];
        let rest = String::from_iter(places.map(|at| disc(at, DVec2::ZERO, 0.0) + "retention = 0;"));
        let ball =
            after(&mut start(&colliding_scene(&format!("spin = true; contact_friction = {friction}"), &rest)), 180)[0];
        assert_eq!(ball.position.distance(top) < 2.0, stands, "at friction {friction}: {ball:?}");
    }
}

/// Spinning balls that fly towards the middle of a world without gravity, and stay far from its walls.
fn implosion(rng: &mut Rng) -> Scene {
    let world = World {
        size: DVec2::splat(4000.0),
        spin: true,
        contact_friction: 0.1 + rng.f32(),
        rolling_resistance: rng.choice([0.0, 0.2]).unwrap(),
        bounce_stop: 5.0,
        ..World::with_gravity(Vec2::ZERO)
    };
    let retention = rng.choice([0.0, 0.3, 0.8, 1.0]).unwrap();
    let mut balls = vec![Ball { retention, spin: 200.0, ..Ball::new(&world, 0, world.size / 2.0, 24.0) }];
    for cell in 0..225 {
        let offset = 11.0 * Vec2::new((cell % 15 - 7) as f32, (cell / 15 - 7) as f32);
        let ball = Ball::new(&world, 0, world.size / 2.0 + offset.as_dvec2(), 2.5 + 2.5 * rng.f32());
        let velocity = 0.5 * offset.perp() - (1.0 + rng.f32()) * offset;
        balls.extend((offset.length() > 30.0).then(|| Ball {
            velocity,
            retention,
            spin: 3000.0 * (rng.f32() - 0.3),
            ..ball
        }));
    }
    Scene { world, balls, ..Scene::default() }
}

#[test]
fn contacts_keep_the_angular_momentum_and_add_no_energy() {
    for seed in 0..8 {
        let scene = implosion(&mut Rng::with_seed(seed));
        let orbit = |ball: &Ball| (ball.position - scene.world.size / 2.0).perp_dot(ball.velocity.as_dvec2());
        let own = |ball: &Ball| rim(ball) * f64::from(ball.radius) / 2.0;
        let total = |balls: &[Ball], part: &dyn Fn(&Ball) -> f64| {
            balls.iter().map(|it| f64::from(it.mass) * part(it)).sum::<f64>()
        };
        let mut sim = start(&scene);
        let mut energies = vec![sim.measure().unwrap().kinetic];
        for _ in 0..90 {
            sim.advance(1).unwrap();
            energies.push(sim.measure().unwrap().kinetic);
        }
        let [before, end] =
            [scene.balls.clone(), balls(&sim)].map(|balls| [total(&balls, &orbit), total(&balls, &own)]);
        let rise = energies.array_windows().map(|[last, next]| (next - last) / energies[0]).fold(f64::MIN, f64::max);
        let drift = (end[0] + end[1]) / (before[0] + before[1]) - 1.0;
        assert!(drift.abs() < 0.002 && rise < 1e-4, "seed {seed}: a drift of {drift}, and a rise of {rise}");
        // Much of it has moved between the spins and the orbits, so a wrong torque would show.
        assert!((end[1] - before[1]).abs() > 0.02 * (before[0] + before[1]), "seed {seed}: {before:?}, then {end:?}");
    }
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn a_pile_of_mixed_discs_comes_to_rest() {
    for (friction, resistance) in [(0.2, 0.0), (2.0, 0.0), (0.6, 0.3)] {
        let world =
            format!("size = [150, 400]; spin = true; contact_friction = {friction}; rolling_resistance = {resistance}");
        let rest = "[[ball]]; position = [75, 200]; radius = 16; spin = 900; retention = 0.3
                    [[swarm]]; count = 600; radius = [2, 4]; spin = [-900, 900]; retention = 0.3";
        let pile = after(&mut start(&colliding_scene(&world, rest)), 600);
        let rims = mean(&Vec::from_iter(pile.iter().map(|ball| rim(ball).powi(2)))).sqrt();
        let (speed, overlap) = (rms_speed(&pile), mean(&overlaps(&pile)));
        assert!(speed.max(rims) < SETTLED_SPEED && overlap <= MAX_MEAN_OVERLAP, "{world}: {speed}, {rims}, {overlap}");
    }
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn a_run_with_spin_repeats_resumes_and_exports_exactly() {
    let folder = tempdir().unwrap();
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    let scene = "world = { size = [120, 300], spin = true, rolling_resistance = 0.1 }
        swarm = [{ count = 300, radius = [2, 4], retention = 0.3, spin = [-500, 900] }]
        emitter = [{ position = [60, 10], rate = 300, velocity = [0, 200], spin = 700 }]
        sink = [{ box = [0, 290, 20, 10] }]";
    fs::write(folder.path().join("pile.toml"), scene).unwrap();
    for scene in ["pile.toml", "pile.toml --collisions off"] {
        let whole = json(folder.path(), &format!("run {scene} --ticks 80 --json --out a.csv --out a.toml"));
        command(folder.path(), &format!("run {scene} --ticks 41 --out half.snap")).assert().success();
        let resumed = json(folder.path(), "run half.snap --ticks 39 --json --limits portable");
        assert_eq!(resumed["checksum"], whole["checksum"], "{scene}");

        assert!(read("a.csv").starts_with("id,x,y,vx,vy,radius,mass,retention,friction,color,shape,angle,spin\n"));
        command(folder.path(), "run a.toml --ticks 0 --out b.csv").assert().success();
        for name in ["angle", "spin"] {
            assert!(largest(&column(&read("a.csv"), name)) > 300.0);
            assert_eq!(column(&read("a.csv"), name), column(&read("b.csv"), name));
        }
    }
}

#[test]
fn new_and_changed_balls_get_their_spins() {
    let rest =
        "[[swarm]]; count = 50; spin = [100, 200]; [[emitter]]; position = [9, 9]; rate = 60; total = 1; spin = -70";
    for collisions in [false, true] {
        let mut sim =
            start(&colliding_scene(&format!("spin = true; gravity = [0, 0]; collisions = {collisions}"), rest));
        sim.advance(3).unwrap();
        sim.apply(Edit::Add(vec![Ball {
            angle: -90.0,
            spin: 30.0,
            ..Ball::new(sim.world(), 0, DVec2::new(40.0, 9.0), 3.0)
        }]))
        .unwrap();
        sim.apply(Edit::Change(0..1, Change { angle: Some(10.0), spin: Some(-20.0), ..Change::default() })).unwrap();
        let now = after(&mut sim, 60);
        for (id, spin, angle) in [(0, -20.0, 350.0), (51, 30.0, 300.0)] {
            assert_near(now[id].spin, spin, 1e-3);
            assert_near(now[id].angle, angle, 0.01);
        }
        assert_near(now[50].spin, -70, 1e-3);
        let spins = Vec::from_iter(now[1..50].iter().map(|ball| f64::from(ball.spin)));
        assert!(spins.iter().all(|spin| (100.0..=200.0).contains(spin)) && largest(&spins) > mean(&spins) + 30.0);
        let world = World { spin: false, ..sim.world().clone() };
        assert_mentions(sim.apply(Edit::World(world)).unwrap_err(), &["`spin`", "restart"]);
    }
}

#[test]
fn without_spin_a_ball_slides_and_stores_none() {
    let mut sim = start(&colliding_scene("", &disc(DVec2::new(99.0, 1060.0), DVec2::new(300.0, 0.0), -900.0)));
    let ball = after(&mut sim, 30)[0];
    assert_eq!((ball.velocity.x, ball.spin, ball.angle, sim.buffers(Field::Spin).count()), (300.0, 0.0, 0.0, 0));
}

#[test]
fn a_bad_spin_is_refused() {
    for (text, parts) in [
        ("world.rolling_resistance = 2", ["rolling_resistance", "0 to 1"]),
        ("world.spin = 5", ["spin", "true"]),
        ("ball = [{ position = [9, 9], spin = nan }]", ["spin", "number"]),
        ("swarm = [{ count = 1, spin = [0, 1e20] }]", ["spin", "use a number"]),
    ] {
        assert_mentions(SceneFile::parse("a.toml", text, &[]).unwrap_err(), &parts);
    }
    let world = World { spin: true, ..World::default() };
    for (text, parts) in [("x,y,spin (rad/s)\n1,2,3", ["rad/s", "degrees"]), ("x,y,angle\n1,2,1e9", ["angle", "use a"])]
    {
        assert_mentions(parse_csv("a.csv", text, &world, &mut Vec::new()).unwrap_err(), &parts);
    }
}

#[test]
fn the_mark_and_the_shape_turn_with_the_ball() {
    let balls = "ball = [{ position = [40, 40], radius = 30, angle = 90, color = 'white' },
                         { position = [120, 40], radius = 20, angle = 45, color = 'white', shape = 'square' }]";
    let picture =
        draw(&start(&scene(&format!("world = {{ size = [160, 80], spin = true, collisions = false }}\n{balls}"))), 1.0);
    let is_light = |(x, y)| picture.pixel(x, y)[0] > 150;
    assert_eq!([(40, 55), (55, 40), (40, 25), (25, 40)].map(is_light), [false, true, true, true]);
    assert_eq!([(95, 40), (120, 15), (103, 23)].map(is_light), [true, true, false]);
}
