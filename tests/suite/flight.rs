//! Free flight and the walls, against closed forms.

use ballstorm::glam::{DVec2, Vec2};
use ballstorm::runner::SceneRequest;
use ballstorm::scene::{Ball, Ceiling, Floor, Scene, Span, Swarm, World};
use ballstorm::sim::{Change, Edit, Simulation};
use proptest::prelude::*;

use crate::support::*;

const TICK: f64 = 1.0 / 60.0;

fn one_ball(world: &str, ball: &str) -> Simulation {
    start(&free_scene(world, &format!("[[ball]]\n{}", ball.replace(';', "\n"))))
}

/// Returns the height above the floor that the ball's energy can lift it to.
fn apex(ball: &Ball, world: &World) -> f64 {
    let speed = f64::from(ball.velocity.y);
    world.size.y - f64::from(ball.radius) - ball.position.y + speed * speed / (2.0 * f64::from(world.gravity.y))
}

#[test]
fn flight_is_the_exact_parabola_all_over_the_largest_exact_world() {
    for gravity in ["[0, 1800]", "[-977.3, 431.7]", "[0.3, -0.1]", "[0, 0]"] {
        let swarm = "[[swarm]]\ncount = 2000\nregion = [3600, 3600, 9000, 9000]\nspeed = [0, 2600]";
        let mut sim = start(&free_scene(&format!("size = [16384, 16384]; gravity = {gravity}"), swarm));
        let gravity = sim.world().gravity.as_dvec2();
        for (before, now) in balls(&sim).iter().zip(after(&mut sim, 60)) {
            assert_near(now.position.distance(before.position + before.velocity.as_dvec2() + gravity / 2.0), 0, 0.01);
        }
    }
}

#[test]
fn drag_follows_its_exponential() {
    for drag in [0.001, 0.7, 30.0_f64] {
        let mut sim =
            one_ball(&format!("size = [9000, 9000]; drag = {drag}"), "position = [100, 1000]; velocity = [900, -400]");
        let (terminal, decay) = (DVec2::new(0.0, 1800.0) / drag, (-drag).exp());
        let excess = DVec2::new(900.0, -400.0) - terminal;
        let ball = after(&mut sim, 60)[0];
        assert_near(
            ball.position.distance(DVec2::new(100.0, 1000.0) + terminal + excess * (1.0 - decay) / drag),
            0,
            0.01,
        );
        assert_near(ball.velocity.as_dvec2().distance(terminal + excess * decay), 0, 0.01);
    }
}

#[test]
fn a_bounce_happens_at_its_moment_inside_the_tick() {
    let mut sim = one_ball("", "position = [500, 970]; radius = 10; retention = 0.5");
    let impact = (2.0_f64 * 100.0 / 1800.0).sqrt();
    let (since, rebound) = (25.0 * TICK - impact, 0.5 * 1800.0 * impact);
    let ball = after(&mut sim, 25)[0];
    assert_near(ball.position.y, 1070.0 - rebound * since + 900.0 * since * since, 1e-3);
    assert_near(ball.velocity.y, 1800.0 * since - rebound, 1e-2);
}

#[test]
fn a_ball_that_would_graze_the_ceiling_within_one_tick_bounces() {
    // Unhindered, it would rise 0.0625 px and be back where it began when the tick ends.
    let mut sim =
        one_ball("bounce_stop = 0", "position = [500, 10.03]; radius = 10; velocity = [0, -15]; retention = 0");
    let impact = (15.0 - (225.0_f64 - 2.0 * 1800.0 * 0.03).sqrt()) / 1800.0;
    assert_near(after(&mut sim, 1)[0].velocity.y, 1800.0 * (TICK - impact), 0.01);
}

#[test]
fn each_apex_is_retention_squared_times_the_last() {
    for (drop, retention) in [(10.0, 0.9), (13.7, 0.5), (700.0, 0.8), (16_000.0, 0.7), (55.5, 0.99_f64)] {
        let ball = format!("position = [50, {}]; radius = 4; retention = {retention}", 16_380.0 - drop);
        let mut sim = one_ball("size = [16384, 16384]", &ball);
        let (mut expected, mut bounces, mut falling) = (drop, 0, true);
        while bounces < 2 {
            let ball = after(&mut sim, 1)[0];
            if falling && ball.velocity.y < 0.0 {
                expected *= retention * retention;
                bounces += 1;
            }
            falling = ball.velocity.y >= 0.0;
            assert_near(apex(&ball, sim.world()) / expected, 1, 0.005);
        }
    }
}

#[test]
fn at_retention_one_every_ball_keeps_its_energy_for_6000_ticks() {
    for (gravity, region) in
        [(1800.0, "[0, 16300, 16384, 74]"), (981.7, "[0, 16360, 16384, 14]"), (1800.0, "[0, 0, 16384, 16374]")]
    {
        let swarm = format!(
            "[[swarm]]\ncount = 1000\nregion = {region}\nradius = [2, 4]\nretention = 1\nvelocity = [[-900, 900], 0]"
        );
        let mut scene = free_scene(&format!("size = [16384, 16384]; gravity = [0, {gravity}]"), &swarm);
        scene.balls.push(Ball { retention: 1.0, ..Ball::new(&scene.world, 0, DVec2::new(9.0, 16_371.0), 3.0) });
        let mut sim = start(&scene);
        for (before, now) in balls(&sim).iter().zip(after(&mut sim, 6000)) {
            assert_near(apex(&now, &scene.world) / apex(before, &scene.world), 1, 0.001);
            assert_eq!(now.velocity.x.abs(), before.velocity.x.abs());
        }
    }
}

#[test]
fn below_retention_one_every_ball_comes_to_rest_exactly() {
    for world in ["", "bounce_stop = 0", "drag = 0.5", "size = [16384, 1080]; ceiling = 'open'"] {
        let mut sim = start(&free_scene(
            world,
            "[[swarm]]\ncount = 2000\nspeed = [0, 900]\nradius = [0.5, 40]\nretention = [0, 0.95]",
        ));
        let rested = after(&mut sim, 4200);
        for ball in &rested {
            assert_eq!(ball.velocity, Vec2::ZERO, "{world}: {ball:?}");
            assert_near(ball.position.y, 1080.0 - f64::from(ball.radius), 1e-4);
        }
        assert_eq!(after(&mut sim, 100), rested);
    }
}

#[test]
fn balls_rest_on_whichever_walls_gravity_points_at() {
    let mut sim = start(&free_scene(
        "gravity = [-1500, -900]",
        "[[swarm]]\ncount = 300\nspeed = [0, 500]\nradius = 5\nretention = 0.6",
    ));
    assert!(after(&mut sim, 1500).iter().all(|ball| (ball.position, ball.velocity) == (DVec2::splat(5.0), Vec2::ZERO)));
}

#[test]
fn friction_stops_a_rolling_ball_after_v_squared_over_2f_and_never_reverses_it() {
    for (speed, friction) in [(300.0, 72.0), (-41.0, 360.0), (2.0, 500.0), (1200.0_f64, 400.0)] {
        let ball = format!("position = [8000, 1070]; radius = 10; velocity = [{speed}, 0]; friction = {friction}");
        let mut sim = one_ball("size = [16384, 1080]", &ball);
        for _ in 0..260 {
            assert!(f64::from(after(&mut sim, 1)[0].velocity.x) * speed >= 0.0);
        }
        let ball = balls(&sim)[0];
        assert_eq!(ball.velocity, Vec2::ZERO);
        assert_near((ball.position.x - 8000.0) / (speed * speed.abs() / (2.0 * friction)), 1, 0.01);
    }
}

#[test]
fn each_ball_rolls_by_its_own_friction_however_it_came_by_it() {
    let ball = "position = [100, 1077]; velocity = [300, 0]; friction = 60";
    let rolling = |more: &str| one_ball("", &format!("{ball}; {more}"));
    let mut sims = [
        "",
        "",
        "[[swarm]]; count = 1; friction = 120",
        "[[emitter]]; position = [900, 1070]; rate = 60; total = 1; retention = 0; friction = 120",
    ]
    .map(rolling);
    let rough = Ball { friction: 120.0, ..balls(&sims[0])[0] };
    sims[0].apply(Edit::Add(vec![rough])).unwrap();
    let smooth = sims[1].checkpoint().unwrap();
    sims[1].apply(Edit::Change(0..1, Change { friction: Some(120.0), ..Change::default() })).unwrap();
    let mut restored = start(&free_scene("", "[[swarm]]\ncount = 1\nfriction = 7"));
    restored.restore(&smooth).unwrap();
    let from_a_file = reopened(&mut sims[0]);

    for mut sim in sims.into_iter().chain([restored, from_a_file]) {
        sim.advance(30).unwrap();
        let floor = Change { position: Some(rough.position), velocity: Some(rough.velocity), ..Change::default() };
        sim.apply(Edit::Change(0..sim.count(), floor)).unwrap();
        after(&mut sim, 60).iter().for_each(|ball| assert_near(ball.velocity.x, 300.0 - ball.friction, 0.01));
    }
}

#[test]
fn friction_holds_a_ball_on_a_gentle_slope_and_slows_it_on_a_steep_one() {
    for (sideways, distance) in [(60, 0), (172, 50)] {
        let mut sim = one_ball(&format!("gravity = [{sideways}, 1800]"), "position = [100, 1077]; friction = 72");
        assert_near(after(&mut sim, 60)[0].position.x - 100.0, distance, 0.01);
    }
}

#[test]
fn a_slow_impact_does_not_rebound_except_at_retention_one() {
    for (speed, retention, rebound) in [(17, 0.9, 0.0), (20, 0.5, -10.0), (5, 1.0, -5.0)] {
        let ball = format!("position = [1915, 500]; velocity = [{speed}, 0]; retention = {retention}");
        assert_near(after(&mut one_ball("gravity = [0, 0]; bounce_stop = 18", &ball), 60)[0].velocity.x, rebound, 1e-5);
    }
}

#[test]
fn a_ball_that_crosses_the_world_several_times_in_a_tick_is_where_mirrors_put_it() {
    let mut sim =
        one_ball("size = [106, 100]; gravity = [0, 0]", "position = [3, 50]; velocity = [32_400, 0]; retention = 1");
    let ball = after(&mut sim, 1)[0];
    assert_near(ball.position.x, 63, 1e-3);
    assert_eq!(ball.velocity.x, -32_400.0);
}

#[test]
fn a_ball_that_rattles_between_two_walls_still_falls_at_g() {
    let mut sim = one_ball("size = [6, 2000]", "position = [3, 50]; velocity = [100, 0]; retention = 1");
    assert_near(after(&mut sim, 60)[0].position.y, 950, 0.01);
}

#[test]
fn a_ball_leaves_through_an_open_ceiling_and_falls_back() {
    let mut sim = one_ball("ceiling = 'open'", "position = [500, 500]; velocity = [0, -3600]");
    assert_near(after(&mut sim, 120)[0].position.y, -3100, 0.01);
    assert_near(after(&mut sim, 120)[0].position.y, 500, 0.01);
}

#[test]
fn a_ball_that_falls_out_re_enters_at_the_top_at_its_x_and_at_rest() {
    let mut sim = one_ball("floor = 'respawn'", "position = [500, 1000]; radius = 10; velocity = [100, 10]");
    assert!(after(&mut sim, 18)[0].position.y > 1080.0);
    let fell_out_at = ((100.0_f64 + 2.0 * 1800.0 * 90.0).sqrt() - 10.0) / 1800.0;
    let ball = after(&mut sim, 1)[0];
    assert_near(ball.position.distance(DVec2::new(500.0 + 100.0 * fell_out_at, 10.0)), 0, 0.01);
    assert_eq!(ball.velocity, Vec2::ZERO);
}

#[test]
fn a_ball_that_starts_in_a_wall_is_moved_inside() {
    assert_eq!(balls(&one_ball("", "position = [-1e9, 1079]; radius = 10"))[0].position, DVec2::new(10.0, 1070.0));
}

#[test]
fn the_checksum_depends_on_the_seed_and_not_on_batching_limits_or_a_restart() {
    let mut scene = SceneRequest { balls: Some(30_000), ..SceneRequest::named("storm") }.load().unwrap();
    let checksum = |sim: &mut Simulation, batches: &[u32]| {
        batches.iter().for_each(|&ticks| sim.advance(ticks).unwrap());
        sim.measure().unwrap().checksum
    };
    let mut sim = start(&scene);
    let whole = checksum(&mut sim, &[300]);
    assert_ne!(whole, checksum(&mut sim, &[1]));
    sim.restart(&scene).unwrap();
    assert_eq!(whole, checksum(&mut sim, &[1, 0, 7, 291, 1]));
    assert_eq!(whole, checksum(&mut Simulation::new(&PORTABLE, &scene).unwrap(), &[300]));
    scene.world.seed += 1;
    assert_ne!(whole, checksum(&mut start(&scene), &[300]));
}

#[test]
fn totals_match_a_sum_over_the_balls() {
    let mut sim = start(&free_scene(
        "gravity = [-300, 1800]",
        "[[swarm]]\ncount = 70001\nvelocity = [90, -40]\nspeed = [0, 300]\nradius = [1, 9]",
    ));
    let all = after(&mut sim, 3);
    let sum = |term: &dyn Fn(&Ball) -> f64| all.iter().map(|ball| f64::from(ball.mass) * term(ball)).sum::<f64>();
    let totals = sim.measure().unwrap();
    assert_near(totals.kinetic / sum(&|ball| ball.velocity.as_dvec2().length_squared() / 2.0), 1, 1e-6);
    assert_near(totals.potential / sum(&|ball| 300.0 * ball.position.x + 1800.0 * (1080.0 - ball.position.y)), 1, 1e-6);
    assert_near(totals.momentum.x / sum(&|ball| ball.velocity.x.into()), 1, 1e-6);
}

#[test]
fn a_swarm_fills_its_ranges_evenly() {
    let swarm = "[[swarm]]\ncount = 40000\nregion = [1000, 2000, 12000, 400]\nradius = [2, 4]\nspeed = 50\n\
                 velocity = [[-180, 180], 7]\ncolor = ['red', 'blue']\nshape = ['square', 'triangle']";
    let all = balls(&start(&free_scene("size = [16384, 16384]", swarm)));
    let share = |test: &dyn Fn(&Ball) -> bool| all.iter().filter(|ball| test(ball)).count() as f64 / all.len() as f64;
    let in_region = |ball: &Ball| (ball.position - DVec2::new(7000.0, 2200.0)).abs() + f64::from(ball.radius) - 1e-4;
    assert_eq!(
        share(&|ball| in_region(ball).cmple(DVec2::new(6000.0, 200.0)).all() && ball.mass == ball.radius.powi(2)),
        1.0
    );
    assert_near(share(&|ball| ball.position.x < 4000.0), 0.25, 0.01);
    assert_near(share(&|ball| ball.radius < 2.5 && ball.position.y < 2200.0), 0.125, 0.01);
    assert_near(share(&|ball| ball.velocity.y > 7.0 + 25.0), 1.0 / 3.0, 0.01);
    assert_near(
        share(&|ball| ball.color.0 == [255, 0, 0] && ball.shape == ballstorm::scene::Shape::Square),
        0.25,
        0.01,
    );
}

/// Draws a number between `low` and `high` whose logarithm is uniform.
fn any_magnitude(low: f32, high: f32) -> impl Strategy<Value = f32> {
    (low.ln()..high.ln()).prop_map(f32::exp)
}

prop_compose! {
    fn any_scene()(
        size in [any_magnitude(1.0, 1.6e7), any_magnitude(1.0, 1.6e7)],
        (pull, angle) in (any_magnitude(1e-3, 1e7), 0.0..6.3_f32),
        drag in prop_oneof![Just(0.0), any_magnitude(1e-3, 1e3)],
        (open, respawn, seed) in any::<(bool, bool, u64)>(),
        speed in any_magnitude(1.0, 1e8),
        girth in any_magnitude(0.003, 1.0),
    ) -> Scene {
        let world = World {
            size: Vec2::from(size).as_dvec2(),
            ceiling: if open { Ceiling::Open } else { Ceiling::Wall },
            floor: if respawn { Floor::Respawn } else { Floor::Wall },
            collisions: false,
            drag,
            seed,
            ..World::with_gravity(pull * Vec2::from_angle(angle))
        };
        let radius = Span::new(0.001, (girth * size[0].min(size[1]) / 2.0).min(1e6));
        let (speed, retention) = (Span::new(0.0, speed), Span::new(0.0, 1.0));
        let swarm = Swarm { speed, radius, retention, ..Swarm::new(&world, 300) };
        let elastic = Swarm { retention: 1.0.into(), ..swarm.clone() };
        Scene { world, swarms: vec![swarm, elastic], ..Scene::default() }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn no_ball_passes_a_wall_or_gains_energy_at_any_speed(scene in any_scene()) {
        let mut sim = start(&scene);
        let world = &scene.world;
        let energy_before = sim.measure().unwrap().energy();
        for ball in after(&mut sim, 40) {
            // A position is rounded to a unit of 2⁻³⁰ of the reach, and a radius to single precision.
            let extent = f64::from(ball.radius * (1.0 - f32::EPSILON)) - world.reach() / 2_f64.powi(30);
            let below = if world.floor == Floor::Respawn { 2.0 * f64::from(ball.radius) } else { 0.0 };
            prop_assert!(ball.velocity.is_finite());
            prop_assert!(ball.position.cmpge(extent - DVec2::Y * world.sky()).all(), "{ball:?}");
            prop_assert!(ball.position.cmple(world.size - extent + DVec2::Y * below).all(), "{ball:?}");
        }
        let totals = sim.measure().unwrap();
        prop_assert_eq!(totals.invalid, 0);
        prop_assert!(world.floor == Floor::Respawn || totals.energy() <= energy_before * 1.001);
    }
}

#[test]
fn ticks_that_are_fused_give_the_same_bits_as_one_pass_a_tick() {
    let pegs = "[[obstacle]]; circle = [150, 200, 20]; [[obstacle]]; segment = [20, 120, 110, 170]";
    // The larger count gives each invocation several balls on a software driver.
    for (count, world, obstacles) in [
        (40_000, "bounce_stop = 60", ""),
        (500, "gravity = [-300, 900]; drag = 0.7", ""),
        (500, "floor = 'respawn'", pegs),
    ] {
        let swarm = format!("[[swarm]]; count = {count}; speed = [0, 900]; retention = [0, 1]; {obstacles}");
        let scene = free_scene(&format!("size = [300, 300]; {world}"), &swarm.replace(';', "\n"));
        let (mut fused, mut single) = (start(&scene), start(&scene));
        for ticks in [1, 44, 107] {
            single.advance_tick_by_tick(ticks).unwrap();
            assert_eq!(checksum_after(&mut fused, ticks), checksum_after(&mut single, 0), "{world}");
        }
    }
}
