//! Scenes that a contact solver easily gets wrong, each with the value that physics gives.

use std::f64::consts::PI;

use assert_cmd::assert::OutputAssertExt;
use ballstorm::Error;
use ballstorm::glam::{DVec2, Vec2};
use ballstorm::scene::{Ball, Obstacle, Outline, Scene, World};
use ballstorm::sim::{Change, Edit, Simulation};

use crate::commands::{command, stderr};
use crate::support::*;

/// Builds a scene with contacts that has one ball at rest at each of `places`.
fn listed(world: &str, places: impl IntoIterator<Item = (f64, f64)>, radius: f32, retention: f32) -> Scene {
    let mut scene = colliding_scene(world, "");
    let ball = |(x, y)| Ball { retention, ..Ball::new(&scene.world, 0, DVec2::new(x, y), radius) };
    scene.balls = places.into_iter().map(ball).collect();
    scene
}

/// Returns the energy after `ticks` divided by the energy at the start.
fn energy_ratio(scene: &Scene, ticks: u32) -> f64 {
    let mut sim = start(scene);
    let before = sim.measure().unwrap().energy();
    sim.advance(ticks).unwrap();
    sim.measure().unwrap().energy() / before
}

/// Runs `ticks` more ticks and returns the mean number of substeps in each.
fn substeps_per_tick(sim: &mut Simulation, ticks: u32) -> f64 {
    let before = sim.substeps();
    sim.advance(ticks).unwrap();
    (sim.substeps() - before) as f64 / f64::from(ticks)
}

/// Estimates the height of a pile as twice the mean height of its balls above the floor.
fn height_of(balls: &[Ball], floor: f64) -> f64 {
    2.0 * mean(&balls.iter().map(|ball| floor - ball.position.y).collect::<Vec<_>>())
}

/// docs/contacts.md gives 18 substeps a tick for 50 balls deep, growing as the square root, so 8 bear a depth of 10.
const SHALLOW_PILE_SUBSTEPS: f64 = 8.0;
/// The share of the plane that discs cover in a random close packing.
const RANDOM_COVER: f64 = 0.84;

/// Checks a pile's height against the balls' area, spread over `width` at `cover`, to the 3% of docs/contacts.md.
#[track_caller]
fn assert_height(pile: &[Ball], floor: f64, width: f64, cover: f64) {
    let area: f64 = pile.iter().map(|ball| PI * f64::from(ball.radius).powi(2)).sum();
    assert_near(height_of(pile, floor) / (area / cover / width), 1, 0.03);
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn an_elastic_gas_keeps_its_energy_when_dense_when_mixed_and_under_gravity() {
    let elastic = "retention = 1; friction = 0";
    let cases = [
        ("size = [360, 360]; gravity = [0, 0]", format!("[[swarm]]; count = 800; radius = 5; speed = 140; {elastic}")),
        ("size = [221, 221]; gravity = [0, 0]", format!("[[swarm]]; count = 404; radius = 5; speed = 140; {elastic}")),
        ("size = [400, 600]", format!("[[swarm]]; count = 300; radius = 6; speed = 50; {elastic}")),
        (
            "size = [300, 300]; gravity = [0, 0]",
            [1000, 1]
                .map(|mass| format!("[[swarm]]; count = 200; radius = 4; mass = {mass}; speed = 100; {elastic};"))
                .concat(),
        ),
    ];
    for (world, swarms) in cases {
        assert_near(energy_ratio(&colliding_scene(world, &swarms), 600), 1, 0.01);
    }
}

/// The first impacts of such a gas are as slow as those in a pile, so the solver could mistake it for one and damp it.
#[test]
fn an_elastic_gas_that_starts_cold_under_gravity_keeps_its_energy() {
    for (height, gravity, speed) in [(145, 1800, 0), (145, 200, 10), (200, 1800, 0), (450, 900, 3)] {
        let world = format!("size = [75, {height}]; gravity = [0, {gravity}]");
        let gas = "[[swarm]]; count = 250; region = [0, 0, 75, 145]; radius = 3; retention = 1; friction = 0";
        assert_near(energy_ratio(&colliding_scene(&world, &format!("{gas}; speed = {speed}")), 600), 1, 0.01);
    }
}

/// An elastic lattice falls if there are gaps between its balls or space below it. It must neither lose the energy of
/// that fall nor gain any from the floor.
#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn an_elastic_lattice_that_falls_keeps_its_energy() {
    for (rows, spacing, drop) in [(8, 10.3, 0.0), (8, 10.6, 0.0), (25, 11.2, 0.0), (12, 10.0, 150.0)] {
        let places = (0..rows).flat_map(|row| (0..8 - row % 2).map(move |column| [column, row].map(f64::from))).map(
            |[column, row]| ((column + 0.5 + row % 2.0 / 2.0) * spacing, 495.0 - drop - row * spacing * 0.866_025_4),
        );
        let mut scene = listed(&format!("size = [{}, 500]", 8.0 * spacing), places, 5.0, 1.0);
        scene.balls.iter_mut().for_each(|ball| ball.friction = 0.0);
        assert_near(energy_ratio(&scene, 600), 1, 0.01);
    }
}

#[test]
fn a_ball_that_reaches_a_wall_in_the_last_instant_of_a_tick_stays_inside() {
    let places = (0..20).map(f64::from).map(|at| (160.0 + at * 1e-5, 25.0 + at * 50.0));
    let mut scene = listed("size = [200, 1000]; gravity = [0, 0]", places, 20.0, 1.0);
    scene.balls.iter_mut().for_each(|ball| ball.velocity = Vec2::new(1200.0, 0.0));
    let mut sim = start(&scene);
    assert!(after(&mut sim, 1).iter().all(|ball| ball.position.x <= 180.0));
    assert!(after(&mut sim, 1).iter().all(|ball| ball.velocity.x == -1200.0));
}

/// At a retention just below 1, each impact takes a known share of the energy, so the cooling counts the impacts.
#[test]
fn impacts_come_at_enskogs_rate() {
    for (cover, speed) in [(0.1, 300.0), (0.3, 120.0), (0.5, 120.0), (0.5, 900.0_f64)] {
        let (count, diameter, retention) = (6000.0, 6.0, 0.995_f64);
        let side = (count * PI * diameter * diameter / 4.0 / cover).sqrt();
        let gas = format!("[[swarm]]; count = {count}; retention = {retention}; speed = {speed}");
        let mut sim = start(&colliding_scene(&format!("size = [{side}, {side}]; gravity = [0, 0]"), &gas));
        let ticks = (3600.0 / speed).ceil() as u32;
        let before = rms_speed(&after(&mut sim, ticks));
        let now = rms_speed(&after(&mut sim, ticks));

        // This is Enskog's collision rate for discs, with Henderson's pair correlation.
        let correlation = (1.0 - 7.0 * cover / 16.0) / (1.0 - cover).powi(2);
        let rate = 2.0 * count / (side * side) * diameter * correlation * (PI / 2.0).sqrt() * before;
        let cooling = (1.0 - retention * retention) / 4.0 * rate * f64::from(ticks) / 60.0;
        assert_near((before / now - 1.0) / cooling, 1, 0.05);
    }
}

#[test]
fn a_resting_column_or_square_lattice_stays_down() {
    for (across, rows, retention) in [(1, 50, 0.0), (1, 30, 0.8), (10, 50, 0.0), (1, 20, 1.0), (10, 10, 1.0)] {
        let places =
            (0..across * rows).map(|at| (10.0 + f64::from(at % across) * 20.0, 1190.0 - f64::from(at / across) * 20.0));
        let mut sim = start(&listed("size = [400, 1200]", places, 10.0, retention));
        let (before, top) = (sim.measure().unwrap().energy(), 1210.0 - 20.0 * f64::from(rows));
        for _ in 0..50 {
            let highest = after(&mut sim, 2).iter().map(|ball| ball.position.y).fold(f64::MAX, f64::min);
            let energy = sim.measure().unwrap().energy() / before;
            assert!(highest >= top - 1.0 && energy <= 1.001, "{across} x {rows}: at {highest}, with energy {energy}");
        }
    }
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn a_pile_is_the_same_at_any_scale_and_under_any_gravity() {
    let pile = |scale: f64, gravity: f64, ticks| {
        let world = format!("size = [{}, {}]; gravity = [0, {}]", 120.0 * scale, 300.0 * scale, gravity * scale);
        let swarm = format!("[[swarm]]; count = 400; radius = [{}, {}]; retention = 0.3", 2.0 * scale, 4.0 * scale);
        let end = after(&mut start(&colliding_scene(&world, &swarm)), ticks);
        assert!(rms_speed(&end) < scale * (gravity / 1800.0).sqrt(), "{} px/s at {scale}", rms_speed(&end));
        (height_of(&end, 300.0 * scale) / scale, mean(&overlaps(&end)))
    };
    let (usual_height, usual_overlap) = pile(1.0, 1800.0, 300);
    for (scale, gravity, ticks) in
        [(1e-3, 1800.0, 300), (1e-5, 1800.0, 300), (1e3, 1800.0, 300), (1.0, 1e5, 120), (1e-3, 9810.0, 240)]
    {
        let (height, overlap) = pile(scale, gravity, ticks);
        assert_near(height / usual_height, 1, 0.03);
        assert!(
            overlap <= MAX_MEAN_OVERLAP && overlap > 0.9 * usual_overlap,
            "overlap {overlap} at {scale}, {gravity}"
        );
    }
}

#[test]
fn grains_in_metres_pile_up_beside_an_obstacle() {
    let rest = "[[obstacle]]; box = [0.04, 0.5, 0.4, 0.5]
                [[swarm]]; count = 120; radius = [0.0018, 0.002]; region = [0, 0.92, 0.04, 0.08]; retention = 0.3";
    let end = after(&mut start(&colliding_scene("size = [1, 1]; gravity = [0, 9.81]", rest)), 180);
    assert_height(&end, 1.0, 0.04, RANDOM_COVER);
    assert!(mean(&overlaps(&end)) <= MAX_MEAN_OVERLAP);
}

#[test]
fn tiny_balls_under_the_usual_gravity_pile_up() {
    let end = after(&mut start(&colliding_scene("size = [2, 5]", "[[swarm]]; count = 400; radius = 0.05")), 90);
    // Equal discs settle into crystals, which cover a little less than a perfect one's 90.7%.
    assert_height(&end, 5.0, 2.0, 0.885);
    assert!(mean(&overlaps(&end)) <= MAX_MEAN_OVERLAP, "{}", mean(&overlaps(&end)));
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn small_balls_pile_up_whatever_large_ones_do_behind_a_wall() {
    let rest = "[[obstacle]]; box = [30, 0, 20, 1080]; [[swarm]]; count = 300; radius = 1; region = [0, 0, 30, 1080]
                [[swarm]]; count = 300; radius = 40; region = [60, 0, 3940, 1080]";
    let end = after(&mut start(&colliding_scene("size = [4000, 1080]", rest)), 300);
    assert_height(&end[..300], 1080.0, 30.0, RANDOM_COVER);
    assert!(end.chunks(300).all(|pile| mean(&overlaps(pile)) <= MAX_MEAN_OVERLAP));
}

#[test]
fn a_pile_rests_at_the_bottom_of_the_largest_world() {
    let swarm = "[[swarm]]; count = 400; radius = [2, 4]; region = [0, 15999700, 120, 300]";
    let end = after(&mut start(&colliding_scene("size = [120, 16000000]", swarm)), 400);
    assert!(rms_speed(&end) < 0.5 && mean(&overlaps(&end)) <= MAX_MEAN_OVERLAP, "{} px/s", rms_speed(&end));
}

#[test]
fn a_heavy_ball_never_passes_through_a_light_one_against_a_wall() {
    for (mass, retention, speed) in [
        (100.0, 0.0, 0.0),
        (100.0, 0.8, 0.0),
        (100.0, 1.0, 0.0),
        (10.0, 0.3, 0.0),
        (100.0, 0.0, 20_000.0),
        (1.0, 1.0, 1e5),
    ] {
        let mut scene = listed("size = [20.5, 600]", [(10.25, 590.0), (10.25, 370.0)], 10.0, retention);
        (scene.balls[0].mass, scene.balls[1].mass, scene.balls[1].velocity.y) = (1.0, mass, speed);
        let mut sim = start(&scene);
        for _ in 0..90 {
            let now = after(&mut sim, 1);
            let apart = now[0].position.y - now[1].position.y;
            assert!(
                apart >= 20.0 - 10.0 * MAX_OVERLAP,
                "{apart} px apart at tick {}, with {mass}, {retention}, {speed}",
                sim.tick()
            );
        }
    }
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn a_large_ball_that_falls_on_a_bed_swallows_none_of_it() {
    for (radius, mass) in [(60, 3600), (60, 62_500), (5, 62_500)] {
        let rest = format!(
            "[[swarm]]; count = 1500; radius = [2, 3]; retention = 0.3; region = [0, 660, 300, 240];
             [[ball]]; position = [150, 70]; radius = {radius}; mass = {mass}; retention = 0.3"
        );
        let mut sim = start(&colliding_scene("size = [300, 900]; gravity = [0, 1800]", &rest));
        sim.advance(48).unwrap();
        let deepest: Vec<f64> = (0..16).map(|_| largest(&overlaps(&after(&mut sim, 1)))).collect();
        assert!(largest(&deepest) <= MAX_OVERLAP, "{deepest:.2?} under a ball of {radius} px and mass {mass}");
    }
}

#[test]
fn an_elastic_ball_that_grazes_a_side_wall_gains_no_energy() {
    let rest = "[[swarm]]; count = 200; radius = 1; mass = 1; speed = 9; retention = 1; friction = 0;
                region = [0, 18, 66, 66];
                [[ball]]; position = [8, 8]; radius = 8; mass = 50; retention = 1; friction = 0";
    for seed in 0..4 {
        let scene = colliding_scene(&format!("size = [66, 84]; gravity = [0, 94]; seed = {seed}"), rest);
        assert_near(energy_ratio(&scene, 90), 1, 5e-4);
    }
}

#[test]
fn a_bullet_hits_the_first_ball_in_its_way_at_any_speed() {
    for speed in [3e3, 1e4, 1e5, 1e6_f32] {
        let row = (0..12).map(|at| (500.0 + 37.0 * f64::from(at), 50.0));
        let mut scene = listed("size = [1e5, 100]; gravity = [0, 0]", row, 2.0, 1.0);
        scene.balls[0].velocity.x = speed;
        let now = after(&mut start(&scene), if speed < 1e5 { 12 } else { 2 });
        assert!(now.is_sorted_by_key(|ball| ball.position.x), "at {speed} px/s");
        now.iter().enumerate().for_each(|(id, ball)| assert_near(ball.velocity.x / speed, u8::from(id == 11), 1e-3));
    }
}

#[test]
fn a_ball_rebounds_from_a_stack_as_retention_says() {
    for (radius, drop) in [(10.0, 200.0), (3.0, 100.0), (40.0, 300.0_f64)] {
        for (retention, least, most) in [(0.0, -0.1, 0.1), (1.0, 0.7, 1.01)] {
            let meets = 1000.0 - 7.0 * radius;
            let heights = [1000.0 - radius, 1000.0 - 3.0 * radius, 1000.0 - 5.0 * radius, meets - drop];
            let mut sim = start(&listed("size = [800, 1000]", heights.map(|y| (200.0, y)), radius as f32, retention));
            let fall = (60.0 * (drop / 900.0).sqrt()).ceil() as u32;
            let before = sim.measure().unwrap().energy();
            sim.advance(fall).unwrap();
            let rebound = (0..fall).map(|_| (meets - after(&mut sim, 1)[3].position.y) / drop).fold(f64::MIN, f64::max);
            assert!(
                (least..most).contains(&rebound),
                "{rebound} of the drop, at radius {radius} and retention {retention}"
            );
            assert!(retention < 1.0 || (sim.measure().unwrap().energy() / before - 1.0).abs() < 0.01);
        }
    }
}

#[test]
fn a_blow_crosses_twenty_touching_balls_at_once() {
    let places = [180.0].into_iter().chain((0..20).map(|at| 300.0 + 20.0 * f64::from(at))).map(|x| (x, 200.0));
    let mut scene = listed("size = [2000, 400]; gravity = [0, 0]", places, 10.0, 1.0);
    scene.balls[0].velocity.x = 400.0;
    let now = after(&mut start(&scene), 60);
    assert_near(now[20].position.x, 980, 0.01);
    scene.balls[1..20]
        .iter()
        .zip(&now[1..])
        .for_each(|(before, now)| assert_near(now.position.x, before.position.x, 0.01));
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn respawned_balls_wait_for_room() {
    let mut sim =
        start(&colliding_scene("size = [60, 400]; floor = 'respawn'", "[[swarm]]; count = 200; radius = [2, 4]"));
    let (mut before, mut entered) = (balls(&sim), 0);
    for _ in 0..240 {
        let now = after(&mut sim, 1);
        assert!(largest(&overlaps(&now)) <= MAX_OVERLAP, "{} at tick {}", largest(&overlaps(&now)), sim.tick());
        entered += before.iter().zip(&now).filter(|(before, now)| before.position.y - now.position.y > 300.0).count();
        before = now;
    }
    assert!(entered > 200, "{entered}");
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn cost_returns_to_normal_after_a_burst() {
    let mut sim = start(&listed("size = [400, 400]", [(200.0, 200.0); 500], 3.0, 0.8));
    let end = after(&mut sim, 600);
    assert!(
        substeps_per_tick(&mut sim, 10) <= SHALLOW_PILE_SUBSTEPS
            && mean(&overlaps(&end)) <= MAX_MEAN_OVERLAP
            && rms_speed(&end) < SETTLED_SPEED
    );
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn a_jammed_row_and_sand_among_pebbles_cost_what_their_weight_needs() {
    let row = listed("size = [200, 100]", (0..21).map(|at| (5.0 + 9.5 * f64::from(at), 95.0)), 5.0, 0.8);
    assert!(substeps_per_tick(&mut start(&row), 300) <= SHALLOW_PILE_SUBSTEPS);

    let swarms = "[[swarm]]; count = 100; radius = 20; region = [0, 0, 600, 700]
                  [[swarm]]; count = 500; radius = 1; region = [0, 700, 600, 380]";
    let mut sim = start(&colliding_scene("size = [600, 1080]", swarms));
    let substeps = substeps_per_tick(&mut sim, 400);
    let end = overlaps(&balls(&sim));
    assert!(
        substeps < 100.0 && mean(&end) <= MAX_MEAN_OVERLAP && largest(&end) <= MAX_OVERLAP,
        "{substeps}, {}",
        largest(&end)
    );
}

#[test]
fn one_fast_ball_does_not_shorten_the_steps_of_calm_ones() {
    let rest = "[[ball]]; position = [3, 3]; velocity = [10000, 0]; retention = 1
                [[swarm]]; count = 3000; region = [0, 20, 600, 580]; radius = [2, 4]; speed = 5; retention = 1";
    assert_eq!(substeps_per_tick(&mut start(&colliding_scene("size = [600, 600]; gravity = [0, 0]", rest)), 20), 1.0);
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn a_scene_past_the_limit_stops_with_the_cause_and_keeps_its_state() {
    let cases = [
        ("gravity = [0, 0]", "speed = 1e8", "speed"),
        ("gravity = [0, 1e7]; overlap = 0.001", "retention = 0", "weight"),
        ("gravity = [0, 20000]; substeps = 4", "retention = 0", "collapsed"),
    ];
    for (world, swarm, cause) in cases {
        let mut sim =
            start(&colliding_scene(&format!("size = [7, 1400]; {world}"), &format!("[[swarm]]; count = 200; {swarm}")));
        let Err(Error::PastLimit(message)) = sim.advance(100) else { panic!("{world} ran to the end") };
        assert_mentions(message, &[cause, "use"]);
        let (tick, totals) = (sim.tick(), sim.measure().unwrap());
        assert!(sim.advance(1).is_err() && sim.tick() == tick && tick < 100);
        assert_eq!((totals.invalid, totals.checksum), (0, sim.measure().unwrap().checksum));

        // The stopped simulation can go on once its substeps are fixed and its balls are stopped.
        sim.apply(Edit::World(World { substeps: Some(64), ..sim.world().clone() })).unwrap();
        sim.apply(Edit::Change(0..200, Change { velocity: Some(Vec2::ZERO), ..Change::default() })).unwrap();
        checksum_after(&mut sim, 3);
    }
}

#[test]
fn a_run_past_the_limit_writes_its_files_and_exits_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("fast.toml"), "swarm = [{ count = 200, speed = 1e8 }]").unwrap();
    let ended = command(folder.path(), "run fast.toml --ticks 9 --out a.csv --stats s.csv").assert().code(1);
    assert_mentions(stderr(ended), &["at tick 0", "past the limit"]);
    let rows = |name| std::fs::read_to_string(folder.path().join(name)).unwrap().lines().count();
    assert_eq!((rows("a.csv"), rows("s.csv")), (201, 2));
}

#[test]
fn a_small_world_takes_an_obstacle_that_reaches_in_from_far_away() {
    let swarm = "[[swarm]]; count = 60; radius = 0.02; region = [0, 0, 1, 0.4]; retention = 0.3";
    let mut sim = start(&colliding_scene("size = [1, 1]; gravity = [0, 9.81]", swarm));
    let before = after(&mut sim, 3);
    let ground = Outline::Circle { centre: DVec2::new(0.5, 1000.6), radius: 1000.0 };
    sim.apply(Edit::Obstacles(vec![Obstacle::new(ground)])).unwrap();
    before
        .iter()
        .zip(balls(&sim))
        .for_each(|(before, now)| assert_near(now.position.distance(before.position), 0, 1e-5));
    let lowest = largest(&after(&mut sim, 90).iter().map(|ball| ball.position.y).collect::<Vec<_>>());
    assert_near(lowest, 0.58, 0.003);
}
