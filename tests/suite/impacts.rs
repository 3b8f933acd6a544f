//! Balls that hit each other, against closed forms and kinetic theory.

use std::f64::consts::PI;

use ballstorm::glam::{DVec2, Vec2};
use ballstorm::runner::SceneRequest;
use ballstorm::scene::{Ball, Scene};

use crate::support::*;

fn ball(scene: &Scene, position: DVec2, velocity: DVec2, radius: f32) -> Ball {
    Ball { velocity: velocity.as_vec2(), retention: 1.0, ..Ball::new(&scene.world, 0, position, radius) }
}

fn momentum(balls: &[Ball]) -> DVec2 {
    balls.iter().map(|ball| ball.velocity.as_dvec2() * f64::from(ball.mass)).sum()
}

#[test]
fn pairs_leave_as_the_closed_form_says() {
    let sizes = [
        (2.0, 2.0, 1.0),
        (2.0, 2.0, 100.0),
        (2.0, 20.0, 100.0),
        (3.0, 9.0, 9.0),
        (30.0, 2.0, 0.5),
        (4.0, 2.0, 0.01_f32),
    ];
    for (closing, gravity) in [(50.0, 0), (333.0, 1800), (3000.0, 0_u32)] {
        let mut scene = colliding_scene(&format!("size = [16000, 16000]; gravity = [0, {gravity}]"), "");
        let mut expected = Vec::new();
        for (radius, other_radius, mass_ratio) in sizes {
            for (glance, retention) in [(0.0, 1.0), (0.5, 0.3), (-0.8, 0.0), (0.97, 0.8_f64)] {
                // These are the seconds until the pair touches. The shortest is within the first tick.
                for time in [0.002, 0.041, 0.1] {
                    let pair = expected.len() / 2;
                    let site = DVec2::new((pair % 9) as f64, (pair / 9) as f64) * 1600.0 + 1200.0;
                    let heading = DVec2::from_angle(pair as f64);
                    let normal = heading.rotate(DVec2::from_angle(f64::asin(glance)));
                    let velocities = [heading * closing * 0.7, heading * closing * -0.3];
                    let touching = [site, site + normal * f64::from(radius + other_radius)];
                    let [a, b] = [(0, radius), (1, other_radius)]
                        .map(|(i, radius)| ball(&scene, touching[i] - velocities[i] * time, velocities[i], radius));
                    scene
                        .balls
                        .extend([Ball { mass: 1.0, retention: retention as f32, ..a }, Ball { mass: mass_ratio, ..b }]);

                    let (ratio, speed) = (f64::from(mass_ratio), closing * heading.dot(normal));
                    let impulse = normal * (1.0 + retention) * speed * ratio / (1.0 + ratio);
                    expected.extend([velocities[0] - impulse, velocities[1] + impulse / ratio]);
                }
            }
        }
        let fallen = DVec2::Y * f64::from(gravity) * 0.2;
        let now = after(&mut start(&scene), 12);
        for (id, (ball, expected)) in now.iter().zip(expected).enumerate() {
            let error = ball.velocity.as_dvec2().distance(expected + fallen) / closing;
            assert!(error < 0.01, "at {closing} px/s, ball {id} is out by {error}");
        }
        for (before, now) in scene.balls.chunks(2).zip(now.chunks(2)) {
            let mass = f64::from(now[0].mass + now[1].mass);
            assert_near((momentum(now) - momentum(before)).distance(fallen * mass) / mass / closing, 0, 1e-4);
        }
    }
}

#[test]
fn an_impact_slower_than_the_bounce_stop_does_not_rebound() {
    let pair = "[[ball]]; position = [500, 500]; velocity = [10, 0]; [[ball]]; position = [507, 500]";
    for ball in after(&mut start(&colliding_scene("gravity = [0, 0]; bounce_stop = 18", pair)), 30) {
        assert_near(ball.velocity.x, 5, 0.1);
    }
}

#[test]
fn a_row_passes_a_blow_along() {
    for (gap, speed, radius) in [(5.0, 200.0, 10.0), (0.5, 3000.0, 2.0), (0.01, 400.0, 40.0), (0.0, 900.0, 6.0)] {
        let mut scene = colliding_scene("size = [16000, 200]; gravity = [0, 0]", "");
        let place = |index: u32| DVec2::new(500.0 + f64::from(index) * (2.0 * f64::from(radius) + gap), 100.0);
        scene.balls = (0..8).map(|index| ball(&scene, place(index), DVec2::ZERO, radius)).collect();
        scene.balls[0] = ball(&scene, place(0) - DVec2::X * 11.3, DVec2::X * speed, radius);
        for (id, ball) in after(&mut start(&scene), 60).iter().enumerate() {
            assert_near(f64::from(ball.velocity.x) / speed, u8::from(id == 7), 0.01);
        }
    }
}

#[test]
fn in_the_cradle_as_many_balls_leave_as_arrived() {
    let now = after(&mut start(&SceneRequest::named("cradle").load().unwrap()), 55);
    for (row, arrived) in now.chunks(6).zip(1..) {
        for (place, ball) in row.iter().enumerate() {
            assert_near(ball.velocity.distance(Vec2::X * if place >= 6 - arrived { 400.0 } else { 0.0 }), 0, 4.0);
        }
    }
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn an_elastic_gas_keeps_its_energy_with_and_without_friction() {
    // 3,000 balls cover 30% of the world.
    let gas = "[[swarm]]; count = 3000; radius = [2, 4]; retention = 1; speed = [60, 170]";
    let scenes = [0.0, 0.2].map(|friction| {
        colliding_scene(&format!("size = [541, 541]; gravity = [0, 0]; contact_friction = {friction}"), gas)
    });
    for scene in
        scenes.into_iter().chain([SceneRequest { balls: Some(3000), ..SceneRequest::named("gas") }.load().unwrap()])
    {
        let mut sim = start(&scene);
        let before = sim.measure().unwrap().kinetic;
        sim.advance(600).unwrap();
        assert_near(sim.measure().unwrap().kinetic / before, 1, 0.001);
    }
}

#[test]
fn a_few_elastic_balls_keep_bouncing_under_gravity() {
    let mut sim = start(&colliding_scene(
        "size = [800, 600]",
        "[[swarm]]; count = 15; radius = [10, 30]; retention = 1; speed = [0, 300]",
    ));
    let before = sim.measure().unwrap().energy();
    sim.advance(1200).unwrap();
    assert_near(sim.measure().unwrap().energy() / before, 1, 0.01);
}

#[test]
fn an_inelastic_gas_cools_by_haffs_law() {
    let (count, side, diameter, retention) = (8000.0, 1500.0, 6.0, 0.9_f64);
    let gas = format!("[[swarm]]; count = {count}; retention = {retention}; speed = [0, 250]");
    let mut sim = start(&colliding_scene(&format!("size = [{side}, {side}]; gravity = [0, 0]"), &gas));
    // The first 30 ticks give each ball a few collisions, which make the speeds Maxwellian, as the law assumes.
    let before = rms_speed(&after(&mut sim, 30));
    let now = rms_speed(&after(&mut sim, 120));

    let density = count / (side * side);
    let cover = density * PI * diameter * diameter / 4.0;
    // This is Enskog's collision rate for discs, with Henderson's pair correlation. On average, a collision takes an
    // energy of (1 - e²) T, where e is the retention and T the temperature.
    let correlation = (1.0 - 7.0 * cover / 16.0) / (1.0 - cover).powi(2);
    let rate = 2.0 * density * diameter * correlation * (PI / 2.0).sqrt() * before;
    let haff = (1.0 - retention * retention) / 4.0 * rate * 2.0;
    assert_near((before / now - 1.0) / haff, 1, 0.08);
}

#[test]
fn contacts_of_every_kind_conserve_momentum() {
    let clouds = "[[swarm]]; count = 900; region = [3600, 3850, 300, 300]; radius = [2, 4]; velocity = [500, 0]
                  retention = 0.3
                  [[swarm]]; count = 60; region = [3950, 3800, 400, 400]; radius = [3, 22]; velocity = [-100, 40]
                  retention = 0.6";
    let mut sim = start(&colliding_scene("size = [8000, 8000]; gravity = [0, 0]", clouds));
    let before = balls(&sim);
    let now = after(&mut sim, 120);
    let scale: f64 = before.iter().map(|ball| f64::from(ball.mass * ball.velocity.length())).sum();
    assert!(rms_speed(&now) < 0.8 * rms_speed(&before));
    assert_near(momentum(&now).distance(momentum(&before)) / scale, 0, 1e-4);
}

#[test]
fn balls_that_meet_nothing_fly_as_they_do_without_contacts() {
    let two =
        "[[ball]]; position = [300, 200]; velocity = [977, -1500]; [[ball]]; position = [9000, 16370]; retention = 1";
    let mut sim = start(&colliding_scene("size = [16384, 16384]; gravity = [0, 981.7]; ceiling = 'open'", two));
    assert_near(after(&mut sim, 60)[0].position.distance(DVec2::new(1277.0, -1300.0 + 981.7 / 2.0)), 0, 0.01);
    let bouncer = after(&mut sim, 1200)[1];
    assert_near(
        (16_381.0 - bouncer.position.y + f64::from(bouncer.velocity.y).powi(2) / (2.0 * 981.7)) / 11.0,
        1,
        0.001,
    );
}

#[test]
fn balls_collide_above_an_open_ceiling_and_after_respawning() {
    let above = "[[ball]]; position = [500, 100]; velocity = [50, -3000]; retention = 1
                 [[ball]]; position = [606, 100]; velocity = [-50, -3000]; retention = 1";
    let now = after(&mut start(&colliding_scene("ceiling = 'open'", above)), 90);
    assert!(now[0].position.y < -2000.0);
    assert_near(now[0].velocity.x, -50, 0.5);

    let below = "[[ball]]; position = [500, 1070]; velocity = [0, 200]
                 [[ball]]; position = [400, 3]; velocity = [100, 0]; retention = 1";
    let now = after(&mut start(&colliding_scene("floor = 'respawn'; gravity = [0, 0]", below)), 90);
    assert_near(now[0].velocity.x, 90, 0.5);
}
