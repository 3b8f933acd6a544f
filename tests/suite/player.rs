//! The player, steered through the library.

use ballstorm::glam::{DVec2, Vec2};
use ballstorm::sim::{PlayerState, Simulation, Steering};

use crate::support::*;

const STILL: Steering = Steering { direction: Vec2::ZERO, jump: false };
const RIGHT: Steering = Steering { direction: Vec2::X, jump: false };
const JUMP: Steering = Steering { jump: true, ..STILL };

fn playing(world: &str, player: &str, rest: &str) -> Simulation {
    start(&colliding_scene(&format!("size = [1000, 600]; {world}"), &format!("[player]; {player}; {rest}")))
}

fn steered(sim: &mut Simulation, steering: Steering, ticks: u32) -> PlayerState {
    sim.steer(steering);
    sim.advance(ticks).unwrap();
    sim.watch(None).wait().unwrap().player.unwrap()
}

#[track_caller]
fn assert_at(player: PlayerState, x: f64, y: f64) {
    assert!(player.position.distance(DVec2::new(x, y)) < 0.05, "{player:?} is not at {x}, {y}");
}

#[test]
fn it_walks_over_tiles_faces_its_way_passes_what_is_not_solid_and_stops_at_what_is() {
    let tiles: String = (0..14).map(|tile| format!("[[obstacle]]; box = [{}, 500, 64, 64];", 64 * tile)).collect();
    let rest = format!(
        "{tiles} [[obstacle]]; box = [200, 400, 50, 100]; solid = false; [[obstacle]]; segment = [702, 0, 702, 500]"
    );
    for shape in ["square", "circle"] {
        let mut sim = playing("", &format!("position = [100, 300]; shape = '{shape}'"), &rest);
        assert_at(steered(&mut sim, STILL, 60), 100.0, 480.0);
        assert_at(steered(&mut sim, RIGHT, 60), 400.0, 480.0);
        assert_at(steered(&mut sim, RIGHT, 120), 680.0, 480.0);
        steered(&mut sim, Steering { direction: Vec2::NEG_X, jump: false }, 6);
        let rested = steered(&mut sim, STILL, 30);
        assert_at(rested, 650.0, 480.0);
        assert!(rested.on_ground && rested.facing == Vec2::NEG_X);
    }
}

#[test]
fn it_jumps_as_high_as_the_closed_form_says_and_only_from_the_ground() {
    let mut sim = playing("", "position = [100, 100]", "");
    assert_at(steered(&mut sim, JUMP, 20), 100.0, 200.0);
    assert!(steered(&mut sim, STILL, 60).on_ground);
    let top = steered(&mut sim, JUMP, 20);
    assert_at(top, 100.0, 580.0 - 600.0 * 600.0 / 3600.0);
    assert!(!top.on_ground);
    assert_at(steered(&mut sim, JUMP, 10), 100.0, 505.0);
}

#[test]
fn it_rides_a_platform_however_many_substeps_the_balls_take() {
    let platform = "[[obstacle]]; box = [50, 300, 200, 20]; patrol = { by = [400, 300], speed = 250 }";
    for balls in ["", "[[swarm]]; count = 20; region = [900, 500, 100, 100]"] {
        let mut sim = playing("", "position = [100, 280]", &format!("{platform}; {balls}"));
        let landed = steered(&mut sim, STILL, 30).position;
        // In this half second, the platform carries the player 100 px to the right and 75 px down.
        assert_at(steered(&mut sim, STILL, 30), landed.x + 100.0, 430.0);
    }
}

#[test]
fn a_free_one_ignores_gravity_slides_along_a_solid_and_pushes_a_ball() {
    let rest = "[[obstacle]]; box = [0, 320, 400, 20]; [[ball]]; position = [500, 300]; radius = 10; retention = 0";
    let mut sim = playing("gravity = [0, 0]", "position = [100, 290]; moves = 'free'", rest);
    let slant = 300.0 / 2_f64.sqrt();
    assert_at(steered(&mut sim, Steering { direction: Vec2::ONE, jump: false }, 60), 100.0 + slant, 300.0);
    steered(&mut sim, RIGHT, 60);
    assert_near(balls(&sim)[0].position.x, 430.0 + slant, 0.05);
    assert_at(steered(&mut playing("", "position = [100, 290]; moves = 'free'", ""), STILL, 30), 100.0, 290.0);
}

#[test]
fn it_loses_health_once_for_each_touch_and_starts_again_at_zero() {
    let rest = "[[obstacle]]; box = [200, 500, 100, 100]; damage = 2; solid = false
                [[obstacle]]; box = [500, 500, 50, 100]; damage = 1";
    let mut sim = playing("", "position = [100, 580]; health = 4", rest);
    assert_eq!(steered(&mut sim, RIGHT, 60).health, 2.0);
    assert_eq!(steered(&mut sim, RIGHT, 90).health, 1.0);
    steered(&mut sim, Steering { direction: Vec2::NEG_X, jump: false }, 5);
    let again = steered(&mut sim, RIGHT, 5);
    assert_at(again, 100.0, 580.0);
    assert_eq!((again.health, again.restarts), (4.0, 1));
}

#[test]
fn it_starts_again_when_it_falls_out() {
    let mut sim = playing("floor = 'respawn'", "position = [100, 480]", "[[obstacle]]; box = [0, 500, 200, 20]");
    steered(&mut sim, RIGHT, 30);
    let again = steered(&mut sim, STILL, 60);
    assert_at(again, 100.0, 480.0);
    assert_eq!(again.restarts, 1);
}

#[test]
fn a_change_to_other_obstacles_is_no_new_touch_of_a_hazard() {
    let hazard = "[[obstacle]]; box = [50, 500, 100, 100]; damage = 1; solid = false";
    let mut sim = playing("", "position = [100, 580]; health = 4", hazard);
    assert_eq!(steered(&mut sim, STILL, 5).health, 3.0);
    let wall = ballstorm::scene::Obstacle { damage: 0.0, ..sim.obstacles()[0] };
    for obstacles in [vec![sim.obstacles()[0], wall], vec![wall, wall, sim.obstacles()[0]]] {
        sim.apply(ballstorm::sim::Edit::Obstacles(obstacles)).unwrap();
        assert_eq!(steered(&mut sim, STILL, 5).health, 3.0);
    }
}
