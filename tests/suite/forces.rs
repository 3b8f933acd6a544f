//! The forces on walls and named obstacles, against Newton's laws and those of gases.

use std::f64::consts::PI;
use std::fs;

use assert_cmd::assert::OutputAssertExt;
use ballstorm::glam::DVec2;
use ballstorm::scene::{Ball, Obstacle, SceneFile};
use ballstorm::sim::{Edit, Forces, Simulation};
use tempfile::tempdir;

use crate::commands::{command, json};
use crate::support::*;

/// The mean forces over the next `ticks`.
pub fn forces_over(sim: &mut Simulation, ticks: u32) -> Forces {
    sim.forces().wait().unwrap();
    sim.advance(ticks).unwrap();
    sim.forces().wait().unwrap()
}

pub fn weight(sim: &mut Simulation) -> f64 {
    sim.measure().unwrap().mass * f64::from(sim.world().gravity.length())
}

#[test]
fn the_floor_bears_the_weight_of_a_frictionless_pile() {
    let swarm = "[[swarm]]; count = 500; radius = [2, 4]; retention = 0.3; friction = 0";
    let mut sim = start(&colliding_scene("size = [150, 260]; contact_friction = 0", swarm));
    sim.advance(240).unwrap();
    let forces = forces_over(&mut sim, 60);
    assert_near(forces.floor / weight(&mut sim), 1, 0.01);
    assert_near(forces.left / forces.right, 1, 0.01);
    assert_eq!((forces.ticks, forces.ceiling), (60, 0.0));
}

#[test]
fn a_dilute_gas_obeys_the_ideal_gas_law_at_any_scale() {
    for (scale, mass, collisions) in [(1.0_f64, 1.0, false), (1.0, 1e11, true), (1e-4, 1e-12, true)] {
        let (side, speed) = (500.0 * scale, 400.0 * scale);
        let world = format!("size = [{side}, {side}]; gravity = [0, 0]; collisions = {collisions}");
        let swarm =
            format!("[[swarm]]; count = 800; radius = {scale}; mass = {mass:e}; speed = {speed}; retention = 1");
        let mut sim = start(&colliding_scene(&world, &swarm));
        let forces = forces_over(&mut sim, 300);
        // In a plane, pressure x area is the kinetic energy. Hard discs add twice the share of it that they cover.
        let room = side - 2.0 * scale;
        let cover = if collisions { 800.0 * PI * (scale / room).powi(2) } else { 0.0 };
        let expected = sim.measure().unwrap().kinetic / room * (1.0 + 2.0 * cover);
        let walls = forces.walls().map(|(_, force)| force / expected);
        assert_near(mean(&walls), 1, 0.015);
        walls.into_iter().for_each(|share| assert_near(share, 1, 0.06));
    }
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn a_resting_ball_presses_on_each_side_of_a_notch_and_a_rolling_one_drags_its_slope() {
    let rest = "[[ball]]; position = [600, 568]; radius = 20; mass = 2; retention = 0; friction = 0
        [[ball]]; position = [1121.2, 388.4]; radius = 20; mass = 3; retention = 0; friction = 0
        [[obstacle]]; segment = [400, 400, 600, 600]; name = 'a'; [[obstacle]]; segment = [600, 600, 800, 400]; name = 'b'
        [[obstacle]]; segment = [1100, 400, 1900, 1000]; name = 'slope'";
    for (world, share) in [("", 1.0), ("spin = true; contact_friction = 0.3", 2.0 / 3.0)] {
        for mut sim in with_and_without_contacts(world, rest) {
            sim.advance(15).unwrap();
            let Forces { obstacles, .. } = forces_over(&mut sim, 30);
            // What the slope does not bear speeds the ball up.
            let on_slope = 3.0 * 1800.0 * (DVec2::Y - share * 0.6 * DVec2::new(0.8, 0.6));
            let expected = [("a", DVec2::new(-1800.0, 1800.0)), ("b", DVec2::splat(1800.0)), ("slope", on_slope)];
            assert_eq!(obstacles.len(), 3);
            for ((name, force), (own_name, own_force)) in obstacles.into_iter().zip(expected) {
                assert!(name.as_str() == own_name && force.distance(own_force) < 5.0, "{world}: {name} has {force}");
            }
        }
    }
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn the_forces_account_for_the_momentum_of_a_stirred_crash() {
    // Named boxes stand in for the walls, whose friction is not reported.
    let rest =
        "[[obstacle]]; path = [[5, 5], [195, 5], [195, 295], [5, 295]]; closed = true; thickness = 10; name = 'bin'
        [[obstacle]]; segment = [64, 250, 136, 250]; turn = { speed = 120 }; name = 'paddle'
        [[swarm]]; count = 400; radius = [2, 4]; region = [12, 12, 176, 200]; velocity = [300, 0]; retention = 0.5";
    for world in ["collisions = false", "spin = true"] {
        let mut sim = start(&colliding_scene(&format!("size = [200, 300]; {world}"), rest));
        for _ in 0..3 {
            let before = sim.measure().unwrap().momentum;
            let forces = forces_over(&mut sim, 30);
            let borne = weight(&mut sim) * DVec2::Y - (sim.measure().unwrap().momentum - before) / 0.5;
            let [(_, bin), (_, paddle)] = forces.obstacles[..] else { panic!("{forces:?}") };
            assert!((bin + paddle).distance(borne) < 0.005 * weight(&mut sim), "{world}: {bin} + {paddle}, {borne}");
            assert!(paddle.length() > 0.01 * weight(&mut sim) && forces.floor == 0.0, "{forces:?}");
        }
    }
}

#[test]
fn a_ball_that_meets_a_dozen_named_obstacles_in_a_tick_pushes_on_each() {
    // It starts at the middle of a side, and goes round by the middles of the others, 20 px apart.
    let corner = |at: i32| DVec2::splat(300.0) + 42.0 * DVec2::from_angle(f64::from(2 * at - 1) * PI / 12.0);
    let sides = String::from_iter((0..12).map(|at| {
        let ([x, y], [to_x, to_y]) = (corner(at).to_array(), corner(at + 1).to_array());
        format!("[[obstacle]]; segment = [{x}, {y}, {to_x}, {to_y}]; thickness = 2; name = 'side{at}'\n")
    }));
    let velocity = 18_000.0 * DVec2::from_angle(PI * 7.0 / 12.0);
    let ball = format!("[[ball]]; position = [338.5, 300]; velocity = {velocity}; radius = 1; mass = 1; retention = 1");
    let mut sim = start(&colliding_scene("gravity = [0, 0]; collisions = false", &(sides + &ball)));
    let Forces { obstacles, .. } = forces_over(&mut sim, 1);
    assert!(obstacles.iter().all(|(_, force)| force.length() > 1e5), "{obstacles:?}");
    let total: DVec2 = obstacles.iter().map(|(_, force)| force).sum();
    assert_near((total / 60.0).distance(velocity - sim.measure().unwrap().momentum), 0, 1.0);
}

#[test]
fn stats_give_the_same_forces_each_time_and_leave_the_run_as_it_is() {
    let folder = tempdir().unwrap();
    let scene = "world.size = [120, 300]\nswarm = [{ count = 300, radius = [2, 4], retention = 0.3 }]
        obstacle = [{ box = [0, 280, 60, 20], name = 'step' }, { circle = [90, 200, 5] }]";
    fs::write(folder.path().join("pile.toml"), scene).unwrap();
    for run in ["run pile.toml --ticks 60 --json", "run pile.toml --ticks 60 --json --collisions off"] {
        let [stats, again] = [(); 2].map(|()| {
            let end = json(folder.path(), &format!("{run} --stats s.csv --every 20"));
            (end["checksum"].clone(), fs::read_to_string(folder.path().join("s.csv")).unwrap())
        });
        assert_eq!((&stats, &stats.0), (&again, &json(folder.path(), run)["checksum"]));
        assert_mentions(&stats.1, &[",overlap,step_fx,step_fy,force_left,force_right,force_ceiling,force_floor\n"]);
        for name in ["step_fy", "force_floor"] {
            assert!(matches!(column(&stats.1, name)[..], [0.0, _, _, last] if last > 1e6), "{}", stats.1);
        }
    }
    command(folder.path(), "run pile.toml --ticks 0 --out a.snap").assert().success();
    command(folder.path(), "run a.snap --ticks 0 --out a.toml").assert().success();
    assert_mentions(fs::read_to_string(folder.path().join("a.toml")).unwrap(), &["name = \"step\""]);
}

#[test]
fn a_mean_outlasts_new_balls_and_starts_afresh_with_new_names() {
    let scene = colliding_scene("", "[[ball]]; position = [9, 1077]; [[obstacle]]; box = [99, 99, 9, 9]; name = 'a'");
    let mut sim = start(&scene);
    assert_eq!(sim.forces().wait().unwrap().ticks, 0);
    // The second ball starts the contact solver, and the third makes it grow.
    for x in [30.0, 60.0, 90.0] {
        sim.advance(10).unwrap();
        sim.apply(Edit::Add(vec![Ball::new(&scene.world, 0, DVec2::new(x, 1077.0), 3.0)])).unwrap();
    }
    assert_near(sim.forces().wait().unwrap().floor / (2.0 * 9.0 * 1800.0), 1, 1e-3);
    sim.advance(10).unwrap();
    sim.apply(Edit::Obstacles(vec![Obstacle { name: "b".parse().ok(), ..scene.obstacles[0] }])).unwrap();
    sim.advance(5).unwrap();
    let forces = sim.forces().wait().unwrap();
    assert_eq!((forces.ticks, forces.obstacles[0].0.as_str()), (5, "b"));
    assert_near(forces.floor / weight(&mut sim), 1, 1e-3);
}

#[test]
fn a_bad_name_for_an_obstacle_is_refused() {
    let named = |name: &str| format!("[[obstacle]]\ncircle = [9, 9, 9]\nname = '{name}'\n");
    for (name, problem) in [("=a,b", "use a letter"), ("", "use a letter"), (&"é".repeat(17), "at most 32")] {
        assert_mentions(SceneFile::parse("a.toml", &named(name), &[]).unwrap_err(), &["a.toml", "name", problem]);
    }
    let crowded = scene(&String::from_iter((0..61).map(|number| named(&format!("n{number}")))));
    assert_mentions(crowded.validate().unwrap_err(), &["too many names", "60"]);
}
