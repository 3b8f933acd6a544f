//! Balls among obstacles, against closed forms and against the walls, with collisions off and on.

use ballstorm::glam::{DVec2, Vec2};
use ballstorm::scene::{Ball, Grow, Obstacle, Outline, Patrol, Region, Scene, SceneFile};
use ballstorm::sim::Simulation;
use proptest::prelude::*;

use crate::support::*;

/// The gap, in px, under which docs/physics.md counts a ball as touching an obstacle.
const SKIN: f64 = 0.002;
/// How far a ball may reach into an obstacle, in px: the skin, and one position unit of rounding along each axis.
const MAX_DEPTH: f64 = SKIN + std::f64::consts::SQRT_2 / 65_536.0;

/// Returns how far, in px, any ball reaches into a solid obstacle that does not move.
fn deepest_inside(sim: &Simulation) -> f64 {
    let fixed = || sim.obstacles().iter().filter(|obstacle| obstacle.solid && obstacle.patrol.is_none());
    let depth = |ball: &Ball| {
        largest(&Vec::from_iter(fixed().map(|it| f64::from(ball.radius) - it.outline.distance_to(ball.position))))
    };
    largest(&Vec::from_iter(balls(sim).iter().map(depth)))
}

#[test]
fn a_ball_bounces_rolls_and_rests_on_a_box_or_a_segment_as_on_the_floor() {
    let ball = "[[ball]]; position = [100, 300]; velocity = [240, 0]; radius = 5; retention = 0.7; friction = 150";
    let mut on_floor = start(&colliding_scene("size = [1200, 500]", ball));
    let mut on_obstacles: Vec<Simulation> = ["box = [0, 500, 1100, 40]", "segment = [0, 502, 1100, 502]"]
        .into_iter()
        .flat_map(|obstacle| {
            with_and_without_contacts("size = [1200, 900]", &format!("{ball}; [[obstacle]]; {obstacle}"))
        })
        .collect();
    for _ in 0..30 {
        let expected = after(&mut on_floor, 10)[0];
        on_obstacles
            .iter_mut()
            .for_each(|sim| assert_near(after(sim, 10)[0].position.distance(expected.position), 0, 0.1));
    }
    for sim in &mut on_obstacles {
        let (rested, later) = (balls(sim)[0], after(sim, 60)[0]);
        assert_eq!((later.velocity, later.position), (Vec2::ZERO, rested.position));
        assert_near(later.position.y, 495, SKIN);
    }
}

#[test]
fn a_circle_reflects_a_ball_as_the_closed_form_says_and_one_that_is_not_solid_does_not() {
    let rest = "[[ball]]; position = [100, 270]; velocity = [3000, 0]; radius = 10; retention = 0.5
        [[obstacle]]; circle = [300, 300, 40]; [[obstacle]]; box = [150, 0, 20, 900]; solid = false";
    for mut sim in with_and_without_contacts("size = [900, 900]; gravity = [0, 0]", rest) {
        let normal = DVec2::new(-0.8, -0.6);
        let velocity = DVec2::X * 3000.0 + normal * 1.5 * 2400.0;
        let ball = after(&mut sim, 6)[0];
        assert_near(ball.velocity.as_dvec2().distance(velocity), 0, 1.0);
        assert_near(ball.position.distance(DVec2::new(260.0, 270.0) + velocity * (0.1 - 160.0 / 3000.0)), 0, 0.05);
    }
}

#[test]
fn on_a_slope_a_ball_gains_what_friction_leaves_or_stays() {
    for (friction, acceleration) in [(80.0, 1000.0), (1100.0, 0.0)] {
        // The slope is 3 in 4, and the ball starts on it.
        let rest = format!(
            "[[ball]]; position = [106, 67]; radius = 8; friction = {friction}
             [[obstacle]]; segment = [0, 0, 800, 600]"
        );
        for mut sim in with_and_without_contacts("size = [900, 900]", &rest) {
            let way = after(&mut sim, 30)[0].position - DVec2::new(106.0, 67.0);
            assert_near(way.distance(DVec2::new(0.8, 0.6) * acceleration / 8.0), 0, 0.02);
        }
    }
}

#[test]
fn a_ball_comes_to_rest_exactly_in_any_joint() {
    for rise in [20, 200, 600] {
        let rest = format!(
            "[[ball]]; position = [420, 60]; radius = 6; retention = 0.5; [[obstacle]]; segment = [250, {top}, 400, 700]
            [[obstacle]]; segment = [400, 700, 550, {top}]",
            top = 700 - rise
        );
        for mut sim in with_and_without_contacts("size = [900, 900]; drag = 1", &rest) {
            let (rested, later) = (after(&mut sim, 600)[0], after(&mut sim, 30)[0]);
            assert_eq!((later.velocity, later.position), (Vec2::ZERO, rested.position), "rising {rise}");
            // The centre rests 8 px from both segments' axes, which puts it 8 px times this secant above their joint.
            let secant = f64::from(rise).hypot(150.0) / 150.0;
            assert_near(later.position.distance(DVec2::new(400.0, 700.0 - 8.0 * secant)), 0, SKIN * secant);
        }
    }
}

#[test]
fn a_ball_rolls_over_the_seams_of_tiles_without_a_bump() {
    let tiles: String = (0..14).map(|tile| format!("[[obstacle]]; box = [{}, 500, 64, 64];", 64 * tile)).collect();
    let rest = format!("{tiles} [[ball]]; position = [20, 497]; velocity = [800, 0]; retention = 1; friction = 0");
    for mut sim in with_and_without_contacts("size = [1000, 900]", &rest) {
        let ball = after(&mut sim, 60)[0];
        assert_near(ball.position.distance(DVec2::new(820.0, 497.0)), 0, 0.01);
        assert_eq!(ball.velocity, Vec2::new(800.0, 0.0));
    }
}

#[test]
fn elastic_balls_keep_their_energy_among_pegs() {
    let mut scene =
        free_scene("size = [600, 600]", "[[swarm]]\ncount = 500\nspeed = [0, 500]\nretention = 1\nfriction = 0");
    let peg =
        |at: u32| Outline::Circle { centre: DVec2::new((at % 9).into(), (at / 9).into()) * 60.0 + 50.0, radius: 12.0 };
    scene.obstacles = (0..81).map(peg).map(Obstacle::new).collect();
    let mut sim = start(&scene);
    assert_eq!(deepest_inside(&sim), 0.0);
    let before = sim.measure().unwrap().energy();
    sim.advance(600).unwrap();
    assert_near(sim.measure().unwrap().energy() / before, 1, 0.001);
}

#[test]
fn no_ball_passes_a_thin_segment_at_10000_px_a_second() {
    let rest = "[[swarm]]; count = 150; region = [0, 0, 280, 400]; speed = 10000; radius = [2, 6]; retention = 1
        [[obstacle]]; segment = [300, -10, 380, 410]; thickness = 2";
    for collisions in [false, true] {
        let mut sim = start(&colliding_scene(&format!("size = [800, 400]; collisions = {collisions}"), rest));
        for _ in 0..4 {
            assert!(
                after(&mut sim, 5).iter().all(|ball| ball.position.x < 300.0 + (ball.position.y + 10.0) * 80.0 / 420.0)
            );
        }
        assert!(rms_speed(&balls(&sim)) > 5000.0);
    }
}

#[test]
fn a_pile_settles_in_a_funnel_and_none_leaks_through_its_joint() {
    let rest = "[[swarm]]; count = 600; region = [40, 0, 220, 200]; radius = [2, 4]; retention = 0.3
        [[obstacle]]; segment = [0, 200, 150, 500]; thickness = 2
        [[obstacle]]; segment = [150, 500, 300, 200]; thickness = 2";
    let mut sim = start(&colliding_scene("size = [300, 560]", rest));
    let pile = after(&mut sim, 400);
    assert!(pile.iter().all(|ball| ball.position.y < 500.0 - 2.0 * (ball.position.x - 150.0).abs()));
    assert!(
        rms_speed(&pile) < SETTLED_SPEED && deepest_inside(&sim) < MAX_DEPTH,
        "{} {}",
        rms_speed(&pile),
        deepest_inside(&sim)
    );
    assert!(mean(&overlaps(&pile)) <= MAX_MEAN_OVERLAP);
}

#[test]
fn a_patrol_bats_a_ball_away_and_carries_one_that_lies_on_it() {
    let bat = "[[ball]]; position = [200, 100]; radius = 5; retention = 0.5
        [[obstacle]]; box = [60, 50, 40, 100]; patrol = { by = [120, 0], speed = 240 }";
    for mut sim in with_and_without_contacts("size = [900, 900]; gravity = [0, 0]", bat) {
        let ball = after(&mut sim, 60)[0];
        assert_near(ball.velocity.x, 360, 0.1);
        assert_near(ball.position.x, 200.0 + 360.0 * (1.0 - 95.0 / 240.0), 0.1);
    }
    let lift = "[[ball]]; position = [200, 495]; radius = 5; retention = 0; friction = 1e5
        [[obstacle]]; box = [100, 500, 200, 20]; patrol = { by = [400, -300], speed = 100 }";
    for mut sim in with_and_without_contacts("size = [900, 900]", lift) {
        assert_near(after(&mut sim, 240)[0].position.distance(DVec2::new(520.0, 255.0)), 0, 0.1);
        // When the lift turns back, the ball flies on for 2/15 s, and moves along the lift at 160 px/s meanwhile.
        assert_near(after(&mut sim, 120)[0].position.distance(DVec2::new(520.0 + 160.0 * 2.0 / 15.0, 255.0)), 0, 0.1);
    }
}

#[test]
fn a_patrol_pushes_a_ball_along_the_floor_against_its_friction() {
    let rest = "[[ball]]; position = [120, 895]; radius = 5; retention = 0.4; friction = 300
        [[obstacle]]; box = [60, 860, 40, 40]; patrol = { by = [600, 0], speed = 160 }";
    for mut sim in with_and_without_contacts("size = [900, 900]", rest) {
        assert_near(after(&mut sim, 180)[0].position.distance(DVec2::new(585.0, 895.0)), 0, 0.01);
    }
}

#[test]
fn a_patrol_cannot_crush_a_ball_through_a_segment() {
    let rest = "[[swarm]]; count = 40; region = [120, 60, 70, 80]; retention = 0.8
        [[obstacle]]; box = [20, 0, 80, 200]; patrol = { by = [150, 0], speed = 400 }
        [[obstacle]]; segment = [200, 0, 200, 200]; thickness = 2";
    for collisions in [false, true] {
        let mut sim = start(&colliding_scene(&format!("size = [400, 200]; collisions = {collisions}"), rest));
        for _ in 0..24 {
            let now = after(&mut sim, 3);
            assert!(now.iter().all(|ball| ball.position.x < 196.01) && top_speed(&now) < 3000.0, "{}", top_speed(&now));
        }
    }
}

#[test]
fn a_ball_that_starts_inside_comes_out_calmly() {
    for mut sim in with_and_without_contacts(
        "size = [900, 900]",
        "[[ball]]; position = [300, 520]; [[obstacle]]; box = [100, 500, 400, 100]",
    ) {
        let fastest = (0..12).map(|_| after(&mut sim, 10)[0].velocity.length()).fold(0.0, f32::max);
        assert!(fastest <= 120.0, "{fastest} px/s");
        assert_near(balls(&sim)[0].position.distance(DVec2::new(300.0, 497.0)), 0, 2.0 * SKIN);
    }
}

#[test]
fn obstacles_and_the_player_are_read_checked_and_grown() {
    let text = "world.size = [400, 400]\nswarm = [{ count = 10 }]\nplayer = { position = [10, 20], moves = 'free' }
        obstacle = [{ box = [1, 2, 3, 4], patrol = { by = [30, 0], speed = 5 }, damage = 2 }]";
    let mut grown = scene(text);
    grown.set_count(40, Grow::Both);
    let outline = Outline::Box(Region { corner: DVec2::new(2.0, 4.0), size: DVec2::new(6.0, 8.0) });
    let patrol = Some(Patrol { by: DVec2::new(60.0, 0.0), speed: 10.0 });
    assert_eq!(grown.obstacles, [Obstacle { patrol, damage: 2.0, ..Obstacle::new(outline) }]);
    assert_eq!(grown.player.unwrap().position, DVec2::new(20.0, 40.0));

    let cases: &[(&str, &[&str])] = &[
        ("[[obstacle]]\ncolor = 'red'", &["line 1", "one of `box`"]),
        ("[[obstacle]]\nbox = [0, 0, 1, 1]\ncircle = [0, 0, 1]", &["one of `box`"]),
        ("[[obstacle]]\n\ncircle = [0, 0, -1]", &["line 3", "`circle` is -1"]),
        ("[[obstacle]]\nsegment = [0, nan, 1, 1]", &["`segment` is NaN"]),
        ("[[obstacle]]\nbox = [1e8, 0, 1, 1]", &["`box`", "16384"]),
        ("[[obstacle]]\nbox = [0, 0, 1, 1]\npatrol = { by = [1, 0], sped = 2 }", &["`speed`"]),
        ("[player]\nspeed = 3", &["`position` is missing"]),
        ("[player]\nposition = [1, 1]\nsize = [5000, 5]", &["line 3", "`size`"]),
    ];
    for (text, parts) in cases {
        assert_mentions(SceneFile::parse("s.toml", text, &[]).unwrap_err(), parts);
    }
}

fn outlines() -> impl Strategy<Value = Outline> {
    let point = || (-20.0..420.0, -20.0..420.0).prop_map(DVec2::from);
    prop_oneof![
        (point(), 0.0..60.0, 0.0..60.0)
            .prop_map(|(corner, x, y)| Outline::Box(Region { corner, size: DVec2::new(x, y) })),
        (point(), 0.0..40.0).prop_map(|(centre, radius)| Outline::Circle { centre, radius }),
        (point(), point(), 0.0..8.0).prop_map(|(a, b, thickness)| Outline::Segment { ends: [a, b], thickness }),
    ]
}

proptest! {
    #![proptest_config(seeded(12))]

    /// An obstacle that lies on its twin is never alone, so the general integrator takes every ball beside it.
    #[test]
    fn a_lone_obstacle_acts_as_two_in_one_place(outlines in prop::collection::vec(outlines(), 3..9), drag in 0.0..2.0) {
        let swarm = "[[swarm]]; count = 3000; speed = [0, 250]; radius = [0.5, 3]; retention = [0, 1]";
        let obstacles = outlines.into_iter().map(Obstacle::new).collect();
        let lone = Scene { obstacles, ..colliding_scene(&format!("size = [400, 400]; collisions = false; drag = {drag}"), swarm) };
        let before = after(&mut start(&lone), 3);
        let [lone, twins] = [1, 2].map(|copies| {
            let obstacles = lone.obstacles.iter().cycle().take(copies * lone.obstacles.len()).cloned().collect();
            after(&mut start(&Scene { obstacles, balls: before.clone(), swarms: Vec::new(), ..lone.clone() }), 1)
        });
        for (lone, twin) in lone.iter().zip(&twins) {
            prop_assert!(lone.position.distance(twin.position) < 0.05, "{lone:?} and {twin:?}");
            prop_assert!(lone.velocity.distance(twin.velocity) < 3.0, "{lone:?} and {twin:?}");
        }
    }

    #[test]
    fn no_ball_ever_enters_a_fixed_obstacle(
        outlines in prop::collection::vec(outlines(), 1..14),
        collisions: bool,
        gravity in (-1500..1500, -1500..1500),
    ) {
        let world = format!("size = [400, 400]; collisions = {collisions}; gravity = [{}, {}]", gravity.0, gravity.1);
        let swarm = "[[swarm]]; count = 200; speed = [0, 1200]; radius = [2, 5]; retention = [0, 1]";
        let obstacles = outlines.into_iter().map(Obstacle::new).collect();
        let mut sim = start(&Scene { obstacles, ..colliding_scene(&world, swarm) });
        for _ in 0..8 {
            prop_assert!(deepest_inside(&sim) < MAX_DEPTH, "{} at tick {}", deepest_inside(&sim), sim.tick());
            checksum_after(&mut sim, 7);
        }
    }
}

#[test]
fn a_thin_lift_carries_a_pile_that_fell_on_it() {
    let rest = "[[swarm]]; count = 400; region = [0, 0, 100, 300]; radius = [2, 4]; retention = 0.3
        [[obstacle]]; segment = [0, 500, 100, 500]; thickness = 2; patrol = { by = [0, -200], speed = 100 }";
    let mut sim = start(&colliding_scene("size = [100, 600]", rest));
    assert!(after(&mut sim, 180).iter().all(|ball| ball.position.y + f64::from(ball.radius) < 399.1));
}

#[test]
fn a_short_patrol_hits_at_its_own_speed_however_often_it_turns() {
    for speed in [120.0, 240.0, 2000.0] {
        let rest = format!(
            "[[ball]]; position = [111, 300]; radius = 10; retention = 1
             [[obstacle]]; box = [50, 200, 50, 200]; patrol = {{ by = [2, 0], speed = {speed} }}"
        );
        for mut sim in with_and_without_contacts("size = [2000, 600]; gravity = [0, 0]", &rest) {
            assert_near(after(&mut sim, 4)[0].velocity.x / (2.0 * speed), 1, 0.01);
        }
    }
    let blur = colliding_scene("", "[[obstacle]]; box = [50, 200, 50, 200]; patrol = { by = [2, 0], speed = 9000 }");
    assert_mentions(Simulation::new(&GPU, &blur).unwrap_err(), &["obstacle 0", "1920 times a second"]);
}
