//! Picking, holding and throwing, through the library.

use ballstorm::glam::{DVec2, Vec2};
use ballstorm::sim::{Picked, Probe};

use crate::support::*;

#[test]
fn a_pick_agrees_with_brute_force() {
    const REACH: f64 = 8.0;
    let mut sim = start(&free_scene("size = [900, 600]", "[[swarm]]\ncount = 1500\nradius = [0.5, 14]"));
    let all = balls(&sim);
    let mut outcomes = [0; 3];
    for step in 0..300 {
        let point = DVec2::new(f64::from(step) * 3.1 - 15.0, f64::from(step * 37 % 600));
        let gap = |id: u32| all[id as usize].position.distance(point) - f64::from(all[id as usize].radius);
        let nearest = (0..1500).map(gap).fold(f64::MAX, f64::min);
        let picked = pick(&mut sim, point, REACH as f32);
        if let Some(topmost) = (0..1500).rfind(|&id| gap(id) <= 0.0) {
            assert_eq!(picked, Some(topmost));
            outcomes[0] += 1;
        } else if nearest <= REACH {
            assert_near(gap(picked.unwrap()), nearest, REACH / 500.0);
            outcomes[1] += 1;
        } else {
            assert_eq!(picked, None);
            outcomes[2] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 5), "{outcomes:?}");
}

#[test]
fn the_corner_of_a_balls_box_is_not_the_ball() {
    let mut sim = start(&free_scene("", "[[ball]]\nposition = [500, 500]\nradius = 100"));
    assert_eq!([570.0, 590.0].map(|at| pick(&mut sim, DVec2::splat(at), 8.0)), [Some(0), None]);
    assert_eq!(pick(&mut sim, DVec2::new(1e7, 500.0), 8.0), None);
}

#[test]
fn a_large_ball_wins_over_the_dust_that_it_hides() {
    let mut sim = start(&free_scene(
        "",
        "[[ball]]\nposition = [500, 500]\nradius = 50\n[[ball]]\nposition = [510, 500]\nradius = 0.3",
    ));
    let picked = pick_with(&mut sim, Probe { point: DVec2::new(510.0, 500.0), reach: 8.0, solid_radius: 0.56 });
    assert_eq!(picked, Some(Picked { id: 0, position: DVec2::splat(500.0) }));
}

#[test]
fn each_pick_has_its_own_answer_about_the_moment_that_it_was_made() {
    let mut sim = start(&free_scene("", "[[ball]]\nposition = [100, 100]\n[[ball]]\nposition = [200, 200]"));
    let [first, second] = [100.0, 200.0].map(|at| sim.pick(Probe { point: DVec2::splat(at), ..Probe::default() }));
    sim.advance(30).unwrap();
    assert_eq!(second.wait().unwrap(), Some(Picked { id: 1, position: DVec2::splat(200.0) }));
    assert_eq!(first.wait().unwrap(), Some(Picked { id: 0, position: DVec2::splat(100.0) }));
}

#[test]
fn a_held_ball_ignores_gravity_stays_inside_and_flies_when_thrown() {
    let mut sim = start(&free_scene("floor = 'respawn'", "[[ball]]\nposition = [100, 100]\nradius = 10"));
    sim.hold(0, DVec2::new(5000.0, 5000.0)).unwrap();
    assert_eq!(after(&mut sim, 30)[0].position, DVec2::new(1910.0, 1070.0));
    sim.hold(0, DVec2::new(300.0, 600.0)).unwrap();
    assert_eq!(after(&mut sim, 30)[0].position, DVec2::new(300.0, 600.0));
    sim.release(Vec2::new(400.0, -900.0)).unwrap();
    assert_near(after(&mut sim, 60)[0].position.distance(DVec2::new(700.0, 600.0)), 0, 0.01);
    assert_eq!(sim.held(), None);
}

#[test]
fn a_missing_ball_or_a_throw_that_is_not_a_number_is_refused() {
    let mut sim = start(&free_scene("", "[[ball]]\nposition = [100, 100]"));
    assert_mentions(sim.hold(1, DVec2::ZERO).unwrap_err(), &["no ball 1"]);
    assert_mentions(sim.release(Vec2::NAN).unwrap_err(), &["NaN"]);
}
