//! Rings, arcs and paths, and obstacles that turn, shake or fall, with collisions off and on.

use std::f64::consts::TAU;

use ballstorm::glam::DVec2;
use ballstorm::runner::SceneRequest;
use ballstorm::scene::{Ball, Obstacle, Outline, Scene, SceneFile, Shake, Turn};
use ballstorm::sim::{Edit, Simulation};
use proptest::prelude::*;

use crate::support::*;

const MIDDLE: DVec2 = DVec2::splat(300.0);
const STILL_AIR: &str = "size = [600, 600]; gravity = [0, 0]";

/// How far any of the balls reaches into an obstacle as it now stands, as a share of its radius.
fn deepest_inside(sim: &Simulation, balls: &[Ball]) -> f64 {
    let obstacles = Vec::from_iter(sim.obstacles().iter().map(|obstacle| obstacle.at_tick(sim.tick())));
    let depth = |ball: &Ball, obstacle: &Obstacle| 1.0 - obstacle.distance_to(ball.position) / f64::from(ball.radius);
    largest(&Vec::from_iter(balls.iter().flat_map(|ball| obstacles.iter().map(move |obstacle| depth(ball, obstacle)))))
}

#[test]
fn a_ring_reflects_a_ball_from_either_side_as_the_closed_form_says() {
    // The ball's centre meets a circle of radius 100, at 60 px below its middle.
    for (x, radius, hit_x, normal) in [(300, 112, 380.0, [-0.8, -0.6]), (100, 88, 220.0, [-0.8, 0.6])] {
        let rest = format!(
            "[[ball]]; position = [{x}, 360]; velocity = [1500, 0]; radius = 10; retention = 0.5
            [[obstacle]]; ring = [300, 300, {radius}]"
        );
        for mut sim in with_and_without_contacts(STILL_AIR, &rest) {
            let velocity = DVec2::X * 1500.0 + DVec2::from(normal) * 1.5 * 1200.0;
            let ball = after(&mut sim, 6)[0];
            assert_near(ball.velocity.as_dvec2().distance(velocity), 0, 2.0);
            let flown = 0.1 - (hit_x - f64::from(x)) / 1500.0;
            assert_near(ball.position.distance(DVec2::new(hit_x, 360.0) + velocity * flown), 0, 0.15);
        }
    }
}

#[test]
fn a_ball_swings_in_a_bowl_as_a_pendulum_does_and_gains_no_height() {
    let start = MIDDLE + DVec2::from_angle(80_f64.to_radians()) * 240.0;
    let rest = format!(
        "[[ball]]; position = {start}; radius = 8; retention = 0; friction = 0
        [[obstacle]]; ring = [300, 300, 250]; arc = [0, 180]"
    );
    // The first correction for an amplitude of 10°.
    let period = TAU * (240.0_f64 / 1000.0).sqrt() * (1.0 + 10_f64.to_radians().powi(2) / 16.0);
    for mut sim in with_and_without_contacts("size = [600, 600]; gravity = [0, 1000]", &rest) {
        for _ in 0..40 {
            let ball = after(&mut sim, 5)[0];
            let angle = 10.0 * (TAU * sim.tick() as f64 / 60.0 / period).cos();
            assert_near((ball.position - MIDDLE).to_angle().to_degrees(), 90.0 - angle, 0.5);
            assert!(ball.position.y > start.y - 0.05, "{ball:?}");
        }
    }
}

#[test]
fn elastic_balls_keep_their_energy_in_a_ring() {
    let swarm = "[[swarm]]; count = 300; region = [150, 150, 300, 300]; speed = [0, 700]; retention = 1; friction = 0";
    for mut sim in
        with_and_without_contacts("size = [600, 600]", &format!("{swarm}; [[obstacle]]; ring = [300, 300, 250]"))
    {
        let before = sim.measure().unwrap().energy();
        sim.advance(300).unwrap();
        assert_near(sim.measure().unwrap().energy() / before, 1, 0.01);
    }
}

#[test]
fn a_ball_leaves_an_arc_only_through_its_opening() {
    let ball = |velocity| format!("[[ball]]; position = [300, 300]; velocity = {velocity}; radius = 5; retention = 0");
    for (arc, velocity, leaves) in [
        ("arc = [20, 340]", "[900, 0]", true),
        ("arc = [20, 340]", "[-900, 0]", false),
        ("arc = [340, 20]", "[900, 0]", false),
        ("arc = [340, 20]", "[0, 900]", true),
        ("arc = [20, 340]; angle = 90", "[0, 900]", true),
        ("arc = [20, 340]; angle = 90", "[900, 0]", false),
        ("arc = [1, 359]", "[900, 0]", false),
    ] {
        let rest = format!("{}; [[obstacle]]; ring = [300, 300, 100]; {arc}", ball(velocity));
        for mut sim in with_and_without_contacts(STILL_AIR, &rest) {
            assert_eq!(after(&mut sim, 15)[0].position.distance(MIDDLE) > 100.0, leaves, "{arc} at {velocity}");
        }
    }
}

#[test]
fn a_box_at_an_angle_is_a_slope() {
    let start = MIDDLE + DVec2::from_angle(-60_f64.to_radians()) * 25.0;
    let rest = format!(
        "[[ball]]; position = {start}; radius = 5; retention = 0; friction = 0
        [[obstacle]]; box = [50, 280, 500, 40]; angle = 30"
    );
    for mut sim in with_and_without_contacts("size = [600, 600]; gravity = [0, 1000]", &rest) {
        let downhill = DVec2::from_angle(30_f64.to_radians());
        assert_near(after(&mut sim, 30)[0].position.distance(start + downhill * 0.5 * 500.0 * 0.25), 0, 0.3);
    }
}

#[test]
fn a_turning_bat_gives_a_ball_twice_the_speed_of_its_surface() {
    // The bat reaches the ball when its centre line is 10 px from the ball's centre, 200 px out.
    let rest = "[[ball]]; position = [300, 500]; radius = 8; retention = 1
        [[obstacle]]; segment = [300, 300, 550, 300]; turn = { speed = 180, about = [300, 300] }";
    let (sine, spin) = (0.05_f64, TAU / 2.0);
    let normal = DVec2::from_angle(TAU / 2.0 - sine.asin());
    for mut sim in with_and_without_contacts(STILL_AIR, rest) {
        let velocity = after(&mut sim, 35)[0].velocity.as_dvec2();
        assert_near(velocity.distance(normal * 2.0 * spin * 200.0 * sine.asin().cos()), 0, 10.0);
    }
}

#[test]
fn a_turning_ring_carries_a_ball_up_to_where_friction_just_holds_it() {
    let rest = "[[ball]]; position = [300, 540]; radius = 8; retention = 0; friction = 300
        [[obstacle]]; ring = [300, 300, 250]; turn = { speed = 5 }";
    let [mut sim, _] = with_and_without_contacts("size = [600, 600]; gravity = [0, 1000]", rest);
    let climbed = |ball: Ball| (ball.position - MIDDLE).to_angle().to_degrees() - 90.0;
    assert_near(climbed(after(&mut sim, 120)[0]), 10, 0.5);
    assert_near(climbed(after(&mut sim, 300)[0]), 0.3_f64.asin().to_degrees(), 3.0);
}

#[test]
fn a_shaking_table_carries_a_ball_until_it_outruns_gravity() {
    // The table's greatest acceleration is 4 x (2π x frequency)² px/s².
    for (frequency, is_carried) in [(2.0, true), (6.0, false)] {
        let rest = format!(
            "[[ball]]; position = [300, 390]; velocity = [0, {}]; radius = 10; retention = 0
            [[obstacle]]; box = [100, 400, 400, 50]; shake = {{ by = [0, 4], frequency = {frequency} }}",
            4.0 * TAU * frequency
        );
        for mut sim in with_and_without_contacts("size = [600, 600]; gravity = [0, 1000]", &rest) {
            let gaps = Vec::from_iter((1..60).map(|tick| {
                390.0 + 4.0 * (TAU * frequency * f64::from(tick) / 60.0).sin() - after(&mut sim, 1)[0].position.y
            }));
            assert!(gaps.iter().all(|&gap| gap > -0.5), "{gaps:?}");
            assert_eq!(largest(&gaps) < 0.5, is_carried, "{gaps:?}");
        }
    }
}

#[test]
fn a_path_is_segments_that_turn_about_its_middle() {
    let path = "[[obstacle]]; path = [[100, 100], [300, 100], [300, 200]]; closed = true; angle = 180; turn.speed = 9";
    let obstacles = colliding_scene("", path).obstacles;
    let corners = [[300.0, 200.0], [100.0, 200.0], [100.0, 100.0], [300.0, 200.0]].map(DVec2::from);
    assert_eq!(obstacles.len(), 3);
    for (obstacle, wanted) in obstacles.iter().zip(corners.array_windows::<2>()) {
        let Outline::Segment { ends, .. } = obstacle.outline else { panic!("{obstacle:?}") };
        assert!(ends.iter().zip(wanted).all(|(end, wanted)| end.distance(*wanted) < 1e-9), "{ends:?}");
        assert_eq!(obstacle.pivot(), DVec2::new(200.0, 150.0));
    }
}

#[test]
fn wrong_keys_are_refused_by_name() {
    for (keys, parts) in [
        ("ring = [1, 2, 3]; box = [1, 2, 3, 4]", &["one of"][..]),
        ("circle = [1, 2, 3]; arc = [0, 90]", &["no `arc`", "only a ring"]),
        ("segment = [1, 2, 3, 4]; closed = true", &["no `closed`", "only a path"]),
        ("path = [[1, 2]]", &["two or more points"]),
        ("path = [1, 2, 3, 4]", &["two or more points"]),
        ("path = [[1, 2], [nan, 4]]", &["path"]),
        ("path = [[1, 2], [3, 4]]; falls = true", &["no `falls`"]),
        ("box = [1, 2, 3, 4]; falls = true; turn.speed = 1", &["falls", "no `turn`"]),
        ("box = [1, 2, 3, 4]; falls = true; patrol.by = [5, 5]", &["falls", "up or down"]),
        ("ring = [1, 2, -3]", &["ring", "-3"]),
        ("ring = [1, 2, 3]; arc = [0, inf]", &["arc"]),
        ("box = [1, 2, 3, 4]; angle = nan", &["angle"]),
        ("box = [1, 2, 3, 4]; turn = { speed = 1e9 }", &["turn", "36000"]),
        ("box = [1, 2, 3, 4]; turn = { speed = 1, about = [1e9, 0] }", &["turn"]),
        ("box = [1, 2, 3, 4]; shake = { by = [0, 1] }", &["frequency"]),
        ("box = [1, 2, 3, 4]; shake = { by = [0, 1], frequency = 1e5 }", &["shake", "1920"]),
    ] {
        let text = format!("[[obstacle]]\n{}", keys.replace("; ", "\n"));
        assert_mentions(SceneFile::parse("test.toml", &text, &[]).unwrap_err(), parts);
    }
}

#[test]
fn a_machine_resumes_exactly_from_a_checkpoint_and_goes_on_through_an_edit() {
    let rest = "[[swarm]]; count = 200; region = [200, 200, 200, 200]
        [[obstacle]]; ring = [300, 300, 200]; arc = [20, 340]; turn.speed = -70; shake = { by = [3, 0], frequency = 5 }
        [[obstacle]]; box = [280, 420, 40, 20]; angle = 10; turn = { speed = 100, about = [300, 300] }
        [[obstacle]]; circle = [20, 20, 15]; falls = true; patrol.by = [30, 0]";
    for mut sim in with_and_without_contacts("size = [600, 600]", rest) {
        sim.advance(25).unwrap();
        let checkpoint = sim.checkpoint().unwrap();
        let mut other = start(&Scene::default());
        other.restore(&checkpoint).unwrap();
        let expected = checksum_after(&mut sim, 20);
        assert_eq!(checksum_after(&mut other, 20), expected);

        sim.restore(&checkpoint).unwrap();
        sim.apply(Edit::Obstacles(sim.obstacles().to_vec())).unwrap();
        assert_eq!(checksum_after(&mut sim, 20), expected);
    }
}

/// The middle of the red obstacle, from a picture.
fn middle_of_red(sim: &Simulation) -> DVec2 {
    let picture = draw(sim, 1.0);
    let pixels = (0..picture.size.y).flat_map(|y| (0..picture.size.x).map(move |x| (x, y)));
    let red = Vec::from_iter(pixels.filter(|&(x, y)| matches!(picture.pixel(x, y), [150..=255, 0..60, 0..60])));
    red.iter().map(|&(x, y)| DVec2::new(x.into(), y.into()) + 0.5).sum::<DVec2>() / red.len() as f64
}

#[test]
fn an_obstacle_falls_as_the_closed_form_says_and_walks_on_what_it_lands_on() {
    // It lands on a thin ledge, walks up a slope of 1 in 2 from x = 200, and drops off its end at x = 300.
    let rest = "[[ball]]; position = [5, 590]; [[obstacle]]; path = [[0, 400], [200, 400], [300, 350]]; thickness = 0
        [[obstacle]]; box = [40, 40, 20, 20]; color = 'red'; falls = true; patrol = { by = [500, 0], speed = 60 }";
    for mut sim in with_and_without_contacts("size = [600, 600]; gravity = [0, 1000]", rest) {
        for (tick, y) in [(30, 175.0), (60, 390.0), (200, 360.0), (330, 590.0)] {
            sim.advance(tick - sim.tick() as u32).unwrap();
            let middle = middle_of_red(&sim);
            assert!(middle.distance(DVec2::new(50.0 + f64::from(tick), y)) < 1.0, "{middle} at tick {tick}");
        }
    }
}

#[test]
fn falling_obstacles_stack_and_bear_balls() {
    let rest = "[[ball]]; position = [300, 20]; radius = 5; retention = 0
        [[obstacle]]; box = [250, 100, 100, 30]; falls = true; [[obstacle]]; circle = [300, 300, 20]; falls = true";
    for mut sim in with_and_without_contacts("size = [600, 600]", rest) {
        assert_near(after(&mut sim, 120)[0].position.y, 600 - 40 - 30 - 5, 0.3);
    }
}

#[test]
fn joined_segments_look_like_one() {
    let picture = |path| {
        draw(&start(&colliding_scene("size = [100, 40]", &format!("[[obstacle]]; thickness = 16; path = {path}"))), 2.0)
    };
    let [whole, joined] = ["[[20, 20], [80, 20]]", "[[20, 20], [45, 20], [50, 20], [80, 20]]"].map(picture);
    // Only the smoothing of the outermost pixels may differ, where it is applied twice.
    let inner = |picture: &ballstorm::files::Picture| picture.pixels[25 * 200..55 * 200].to_vec();
    let apart = inner(&whole).iter().zip(inner(&joined)).filter(|(a, b)| a[2].abs_diff(b[2]) > 2).count();
    assert_eq!(apart, 0);
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn the_drum_holds_its_balls_for_a_minute() {
    let mut sim = start(&SceneRequest::named("drum").load().unwrap());
    for _ in 0..12 {
        let all = after(&mut sim, 300);
        assert_eq!(all.iter().filter(|ball| ball.position.distance(DVec2::new(640.0, 480.0)) < 432.0).count(), 5000);
        assert!(deepest_inside(&sim, &all) < MAX_OVERLAP, "{} at {}", deepest_inside(&sim, &all), sim.tick());
    }
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn no_ball_leaves_a_closed_vessel_however_it_moves(
        collisions: bool,
        is_ring: bool,
        thickness in 0.0..10.0,
        speed in -400.0..400.0,
        off_centre in 0.0..30.0,
        shake in (0.0..6.0, 0.0..12.0),
        scale in prop::sample::select(vec![0.001, 1.0, 20.0]),
    ) {
        let px = |length: f64| length * scale;
        let [low, high] = [px(170.0), px(430.0)];
        let outline = match is_ring {
            true => format!("ring = [{0}, {0}, {1}]", px(300.0), px(150.0)),
            false => format!("path = [[{low}, {low}], [{high}, {low}], [{high}, {high}], [{low}, {high}]]; closed = true"),
        };
        let world = format!("size = [{0}, {0}]; gravity = [0, {1}]; collisions = {collisions}", px(600.0), px(1200.0));
        let swarm = format!(
            "[[swarm]]; count = 150; region = [{0}, {0}, {1}, {1}]; speed = [0, {2}]; radius = [{3}, {4}]; retention = [0, 0.9]",
            px(210.0), px(180.0), px(2500.0), px(2.0), px(5.0),
        );
        let mut scene = colliding_scene(&world, &format!("{swarm}; [[obstacle]]; {outline}; thickness = {}", px(thickness)));
        for obstacle in &mut scene.obstacles {
            obstacle.turn = Some(Turn { speed, about: Some((MIDDLE + DVec2::X * off_centre) * scale) });
            obstacle.shake = Some(Shake { by: DVec2::Y * px(shake.0), frequency: shake.1 });
        }
        let mut sim = start(&scene);
        for _ in 0..8 {
            let all = after(&mut sim, 11);
            let walls = Vec::from_iter(scene.obstacles.iter().map(|it| it.at_tick(sim.tick()).outline.middle()));
            let centre = walls.iter().sum::<DVec2>() / walls.len() as f64;
            let is_inside = |point: DVec2| match is_ring {
                true => point.distance(centre) < px(150.0),
                false => walls.iter().all(|wall| (point - *wall).dot(*wall - centre) < 0.0),
            };
            prop_assert!(all.iter().all(|ball| is_inside(ball.position)), "at tick {}", sim.tick());
            prop_assert!(deepest_inside(&sim, &all) < MAX_OVERLAP, "{} at {}", deepest_inside(&sim, &all), sim.tick());
        }
    }
}
