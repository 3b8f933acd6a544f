//! The neighbour search and its limits: overlap, crowding, placement and repeatability.

use ballstorm::Error;
use ballstorm::glam::DVec2;
use ballstorm::runner::SceneRequest;
use ballstorm::scene::{Ball, Scene};
use ballstorm::sim::{BYTES_PER_COLLIDING_BALL, MAX_SUBSTEPS, Simulation, most_balls};
use proptest::prelude::*;

use crate::scale::small_device;
use crate::support::*;

/// Builds a scene with contacts whose balls may start inside each other, because they were placed with collisions off.
fn overlapping_scene(world: &str, swarms: &str) -> Scene {
    let free = free_scene(world, &swarms.replace(';', "\n"));
    Scene { balls: balls(&start(&free)), ..colliding_scene(world, "") }
}

/// Compares the overlaps that the GPU finds with a search of every pair. A pair that barely touches may be counted or
/// not, because the GPU works in single precision.
#[track_caller]
fn assert_finds_every_pair(sim: &mut Simulation) {
    const ROUNDING: f64 = 1e-4;
    let near = overlaps_within(&balls(sim), ROUNDING);
    let sure: Vec<f64> = near.iter().filter(|(depth, _)| *depth > ROUNDING).map(|(_, share)| *share).collect();
    let found = sim.overlap().wait().unwrap().unwrap();
    assert!(
        (sure.len()..=near.len()).contains(&(found.pairs as usize)),
        "{} pairs of {} at tick {}",
        found.pairs,
        sure.len(),
        sim.tick()
    );
    assert_near(found.mean * found.pairs as f64, sure.iter().sum::<f64>(), 1e-3 * (1.0 + sure.len() as f64));
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    #[ignore = "slow; scripts/test-slow runs it"]
    fn the_pairs_are_those_of_brute_force(
        seed: u32,
        side in 40.0..400.0,
        largest in 1.0..100.0_f64,
        corner in 0.0..15_000.0,
        speed in 0.0..300.0,
    ) {
        let region = format!("region = [{corner}, {corner}, {side}, {side}]; speed = [0, {speed}]");
        let swarms = format!(
            "[[swarm]]; count = 1200; radius = [1, 2.2]; {region}
             [[swarm]]; count = 25; radius = [1, {largest}]; {region}"
        );
        let world = format!("size = [16000, 16000]; gravity = [0, 0]; seed = {seed}");
        let mut sim = start(&overlapping_scene(&world, &swarms));
        for ticks in [0, 1, 5, 30] {
            sim.advance(ticks).unwrap();
            assert_finds_every_pair(&mut sim);
        }
        prop_assert_eq!(sim.measure().unwrap().invalid, 0);
    }
}

#[test]
fn no_pair_is_dropped_when_each_ball_overlaps_64() {
    let mut sim = start(&overlapping_scene("", "[[swarm]]; count = 2000; radius = 3; region = [500, 500, 62, 62]"));
    assert!(sim.overlap().wait().unwrap().unwrap().pairs > 2000 * 64 / 2);
    assert_finds_every_pair(&mut sim);
}

#[test]
fn no_pair_is_dropped_while_a_swarm_crashes_and_settles() {
    let mut sim =
        start(&colliding_scene("size = [300, 700]", "[[swarm]]; count = 2000; radius = [2, 4]; speed = [0, 300]"));
    for _ in 0..15 {
        sim.advance(13).unwrap();
        assert_finds_every_pair(&mut sim);
    }
}

#[test]
fn balls_that_start_inside_each_other_come_apart_calmly() {
    // By docs/contacts.md, two such balls part at four radii a second. The default radius is 3 px.
    const PARTING_SPEED: f32 = 4.0 * 3.0;
    for (count, spread) in [(2, 0), (2, 8), (7, 0), (60, 0), (300, 60)] {
        // The speeds add up along a line of contacts, and a clump is about the square root of its count across.
        let calm = PARTING_SPEED * (count as f32).sqrt();
        let mut sim = start(&overlapping_scene(
            "gravity = [0, 0]",
            &format!("[[swarm]]; count = {count}; region = [900, 500, {spread}, {spread}]"),
        ));
        let fastest = (0..36).map(|_| top_speed(&after(&mut sim, 5))).fold(0.0, f32::max);
        let left = largest(&overlaps(&balls(&sim)));
        assert!(fastest < calm && left < 0.05, "{count} balls: {fastest} px/s, overlap {left}");
        assert_eq!(sim.measure().unwrap().invalid, 0);
    }
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn a_crowd_on_the_floor_rises_against_its_weight() {
    let mut sim = start(&overlapping_scene(
        "size = [120, 900]",
        "[[swarm]]; count = 600; region = [0, 880, 120, 20]; retention = 0.3",
    ));
    let now = after(&mut sim, 600);
    assert!(
        mean(&overlaps(&now)) <= MAX_MEAN_OVERLAP && rms_speed(&now) < SETTLED_SPEED,
        "{} {}",
        mean(&overlaps(&now)),
        rms_speed(&now)
    );
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn ten_thousand_in_one_spot_stay_whole_and_repeatable() {
    let scene = overlapping_scene("", "[[swarm]]; count = 10000; region = [900, 500, 0, 0]");
    let [first, second] = [(); 2].map(|()| {
        let mut sim = start(&scene);
        sim.advance(6).unwrap();
        sim.measure().unwrap()
    });
    assert_eq!((first.invalid, first.checksum), (0, second.checksum));
}

#[test]
fn far_apart_clusters_in_a_huge_world_collide_as_one_alone_does() {
    let cluster = |corner: u32| {
        format!("[[swarm]]; count = 700; region = [{corner}, {corner}, 250, 250]; speed = 100; retention = 1;")
    };
    let mut sim = start(&colliding_scene("size = [1e6, 1e6]; gravity = [0, 0]", &(cluster(1000) + &cluster(998_000))));
    let before = balls(&sim);
    let turned: Vec<f64> = before
        .iter()
        .zip(after(&mut sim, 20))
        .map(|(before, now)| f64::from(before.velocity != now.velocity))
        .collect();
    assert!(turned.chunks(700).all(|cluster| mean(cluster) > 0.9));
}

#[test]
fn the_checksum_does_not_depend_on_batching_limits_measuring_or_a_restart() {
    let swarms = "[[swarm]]; count = 3000; radius = [2, 4]; speed = [0, 200]; [[swarm]]; count = 20; radius = [5, 25]";
    let scene = colliding_scene("size = [700, 600]", swarms);
    let checksum = |sim: &mut Simulation, batches: &[u32]| {
        for &ticks in batches {
            sim.advance(ticks).unwrap();
            sim.overlap().wait().unwrap();
        }
        sim.measure().unwrap().checksum
    };
    let mut sim = start(&scene);
    let whole = checksum(&mut sim, &[100]);
    sim.restart(&scene).unwrap();
    assert_eq!(whole, checksum(&mut sim, &[1, 0, 7, 91, 1]));
    assert_eq!(whole, checksum(&mut Simulation::new(&PORTABLE, &scene).unwrap(), &[100]));
}

#[test]
fn a_pile_settles_across_several_buffers_of_lists() {
    let scene = colliding_scene("size = [900, 350]", "[[swarm]]; count = 3000; radius = [2, 4]; retention = 0.3");
    let mut sim = Simulation::new(&small_device(), &scene).unwrap();
    let now = after(&mut sim, 300);
    assert!(mean(&overlaps(&now)) <= MAX_MEAN_OVERLAP && rms_speed(&now) < SETTLED_SPEED, "{} px/s", rms_speed(&now));
    assert_finds_every_pair(&mut sim);
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn a_violent_scene_gets_the_work_that_it_needs_and_does_not_explode() {
    for (world, swarm) in
        [("gravity = [0, 0]", "speed = 1e6"), ("gravity = [0, 1e7]", ""), ("substeps = 1", "speed = 900")]
    {
        let mut sim = start(&colliding_scene(
            &format!("size = [150, 300]; {world}"),
            &format!("[[swarm]]; count = 500; {swarm}"),
        ));
        let before = sim.measure().unwrap().energy();
        for _ in 0..6 {
            sim.advance(1).unwrap();
            let now = sim.measure().unwrap();
            assert!(now.invalid == 0 && now.energy() <= before * 1.01, "{world}: {}", now.energy() / before);
        }
        assert!(sim.substeps() <= 6 * u64::from(MAX_SUBSTEPS));
    }
}

#[test]
fn swarms_and_copies_start_clear_of_each_other_and_of_listed_balls() {
    let shared = "[[ball]]; position = [300, 200]; radius = 120; [[ball]]; position = [5, 395]; radius = 0.5
                  [[swarm]]; count = 1500; radius = [2, 4]; [[swarm]]; count = 12; radius = [10, 30]
                  [[swarm]]; count = 200; region = [100, 100, 450, 290]
                  [[swarm]]; count = 5; region = [0, 10, 700, 0]; radius = 5";
    let mut copies = SceneRequest { balls: Some(2000), ..SceneRequest::named("classic") }.load().unwrap();
    copies.world.collisions = true;
    for scene in [colliding_scene("size = [700, 400]", shared), copies] {
        let all = balls(&start(&scene));
        assert_eq!(all.len() as u64, scene.count());
        assert_near(largest(&overlaps(&all)), 0, 1e-4);
    }
}

#[test]
fn balls_that_cannot_fit_are_refused_with_the_count_that_would() {
    let swarm = |count| {
        colliding_scene(
            "",
            &format!(
                "[[ball]]; position = [40, 40]; radius = 20; [[swarm]]; count = {count}; region = [0, 0, 200, 100]"
            ),
        )
    };
    let Err(Error::DoesNotFit { largest, place, .. }) = Simulation::new(&GPU, &swarm(1000)) else {
        panic!("not refused")
    };
    assert_mentions(place, &["swarm 0", "turn collisions off"]);
    assert!(
        largest > 450
            && Simulation::new(&GPU, &swarm(largest)).is_ok()
            && Simulation::new(&GPU, &swarm(largest + 1)).is_err()
    );

    let mut listed = colliding_scene("size = [100, 100]", "");
    listed.balls = vec![Ball::new(&listed.world, 0, DVec2::splat(50.0), 10.0); 40];
    std::assert_matches!(Simulation::new(&GPU, &listed), Err(Error::DoesNotFit { largest: 28, .. }));
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn eight_million_balls_collide_under_portable_limits() {
    const { assert!(BYTES_PER_COLLIDING_BALL <= 256) };
    assert!(most_balls(&PORTABLE, true) >= 8_000_000);
    let dust = "[[swarm]]; count = 7999998; region = [0, 100, 24000, 23900]; radius = [2, 4]; speed = [0, 60]
                [[swarm]]; count = 1; region = [50, 50, 0, 0]; velocity = [60, 0]
                [[swarm]]; count = 1; region = [56.5, 50, 0, 0]";
    let mut sim =
        Simulation::new(&PORTABLE, &colliding_scene("size = [24000, 24000]; gravity = [0, 0]", dust)).unwrap();
    sim.advance(1).unwrap();
    assert_eq!(sim.measure().unwrap().invalid, 0);
    assert_near(sim.read(7_999_999..8_000_000).unwrap()[0].velocity.x, 54, 0.1);
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn a_long_thin_world_holds_as_many_upright_as_on_its_side() {
    for size in ["[6, 120000]", "[120000, 6]"] {
        let mut sim = start(&colliding_scene(&format!("size = {size}"), "[[swarm]]; count = 20000"));
        assert!(sim.overlap().wait().unwrap().unwrap().mean < 1e-3, "{size}");
    }
}

#[test]
fn a_thousand_swarms_start_mixed_and_without_overlap() {
    let swarm = |index: u32| {
        let region = if index.is_multiple_of(10) { [index, 100, 300, 300] } else { [0, 0, 1500, 1000] };
        format!("[[swarm]]; count = 3; radius = {}; region = {region:?};", 2.0 + f64::from(index % 7) / 2.0)
    };
    let all = balls(&start(&colliding_scene("size = [1500, 1000]", &(0..1000).map(swarm).collect::<String>())));
    assert_eq!((all.len(), overlaps(&all)), (3000, vec![]));
    let depths = [&all[..1500], &all[1500..]].map(|half| half.iter().map(|ball| ball.position.y).collect::<Vec<_>>());
    assert_near(mean(&depths[0]), mean(&depths[1]), 40.0);
}
