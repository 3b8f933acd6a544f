//! Edits to a running simulation, against the same changes made to a list on the host.

use ballstorm::Error;
use ballstorm::glam::{DVec2, UVec2, Vec2};
use ballstorm::render::{Coloring, Offscreen, ramp_color};
use ballstorm::scene::{Ball, Color, Obstacle, Outline, World};
use ballstorm::sim::{Change, Edit, Simulation};
use proptest::prelude::*;

use crate::support::*;

const PILE: &str = "[[swarm]]; count = 400; radius = [2, 4]; retention = 0.3";

fn ball_at(x: f64, y: f64, radius: f32) -> Ball {
    Ball::new(&World::default(), 0, DVec2::new(x, y), radius)
}

#[test]
fn erasing_takes_what_the_stroke_touches_and_the_rest_keep_their_ids() {
    for collisions in [false, true] {
        let mut sim = start(&colliding_scene(&format!("size = [300, 300]; collisions = {collisions}"), PILE));
        sim.advance(30).unwrap();
        let stroke = [DVec2::new(50.0, 290.0), DVec2::new(150.0, 240.0)];
        let mut expected = by_id(&mut sim);
        let brush = Outline::Segment { ends: stroke, thickness: 40.0 };
        let gone: Vec<_> =
            expected.extract_if(.., |_, ball| brush.distance_to(ball.position) <= ball.radius.into()).collect();
        sim.apply(Edit::Erase { stroke, radius: 20.0 }).unwrap();
        assert_eq!((by_id(&mut sim), sim.count() as usize), (expected.clone(), 400 - gone.len()));
        assert!(gone.len() > 20 && gone.iter().all(|(id, ball)| pick(&mut sim, ball.position, 0.0) != Some(*id)));

        sim.apply(Edit::Add(vec![ball_at(150.0, 20.0, 3.5)])).unwrap();
        expected.insert(400, ball_at(150.0, 20.0, 3.5));
        checksum_after(&mut sim, 40);
        assert!(
            by_id(&mut sim)
                .iter()
                .map(|(id, ball)| (id, ball.radius))
                .eq(expected.iter().map(|(id, ball)| (id, ball.radius)))
        );
    }
}

#[test]
fn erasing_several_strokes_at_once_takes_the_same_balls_as_one_by_one() {
    let strokes = [[20.0, 290.0, 90.0, 280.0], [60.0, 285.0, 200.0, 270.0], [250.0, 295.0, 250.0, 295.0]]
        .map(|[x, y, to_x, to_y]| [DVec2::new(x, y), DVec2::new(to_x, to_y)]);
    let at_once = vec![Edit::EraseAll { strokes: strokes.to_vec(), radius: 8.0 }];
    let [at_once, one_by_one] =
        [at_once, strokes.map(|stroke| Edit::Erase { stroke, radius: 8.0 }).to_vec()].map(|edits| {
            let mut sim = start(&colliding_scene("size = [300, 300]", PILE));
            sim.advance(30).unwrap();
            edits.into_iter().for_each(|edit| sim.apply(edit).unwrap());
            let left = by_id(&mut sim);
            checksum_after(&mut sim, 5);
            (sim.count(), left)
        });
    assert!(at_once.0 < 370, "{}", at_once.0);
    assert_eq!(at_once, one_by_one);
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn a_pile_at_rest_stays_so_while_balls_come_and_go_elsewhere() {
    let rest = format!("{PILE}; region = [0, 0, 150, 300]; [[obstacle]]; box = [150, 0, 10, 300]");
    let mut sim = start(&colliding_scene("size = [400, 300]", &rest));
    let pile = after(&mut sim, 300);
    // These 500 balls are enough to make every buffer grow.
    let row = |y: u32| (0..25).map(move |x| ball_at(f64::from(175 + 9 * x), f64::from(10 + 9 * y), 3.0));
    sim.apply(Edit::Add((0..20).flat_map(row).collect())).unwrap();
    sim.advance(2).unwrap();
    sim.apply(Edit::Remove(400..800)).unwrap();
    let later = after(&mut sim, 2);
    assert_eq!(later.len(), 500);
    assert!(pile.iter().zip(&later).all(|(a, b)| a.position.distance(b.position) < 0.02));
}

#[test]
fn pouring_adds_only_the_balls_that_have_room() {
    let rest = "[[ball]]; position = [100, 100]; radius = 20; [[obstacle]]; circle = [200, 100, 20]";
    let poured = [110.0, 150.0, 190.0, 250.0].map(|x| ball_at(x, 100.0, 4.0));
    for (collisions, added) in [(true, vec![150.0, 250.0]), (false, vec![110.0, 150.0, 250.0])] {
        let mut sim = start(&colliding_scene(&format!("collisions = {collisions}"), rest));
        sim.apply(Edit::Pour(poured.into())).unwrap();
        assert_eq!(by_id(&mut sim).values().skip(1).map(|ball| ball.position.x).collect::<Vec<_>>(), added);
    }
}

#[test]
fn an_empty_world_can_be_filled_past_a_chunk_drawn_and_emptied_again() {
    let mut sim = Simulation::new(&PORTABLE, &free_scene("size = [100, 100]", "")).unwrap();
    let mut screen = Offscreen::new(&sim, UVec2::splat(100)).unwrap();
    let mut middle = |sim: &Simulation| {
        screen.draw(sim).unwrap();
        screen.read().wait().unwrap().pixel(50, 50)
    };
    let ground = middle(&sim);
    let red = Ball { color: Color([255, 0, 0]), ..ball_at(50.0, 50.0, 9.0) };
    sim.apply(Edit::Pour(vec![red])).unwrap();
    sim.settle().unwrap();
    assert_eq!(middle(&sim), [255, 0, 0]);
    sim.apply(Edit::Remove(0..1)).unwrap();
    assert_eq!((sim.measure().unwrap().invalid, sim.count(), middle(&sim)), (0, 0, ground));

    let almost_a_chunk = "[[swarm]]\ncount = 8388607\nregion = [0, 0, 20, 20]\nradius = 0.01";
    sim.restart(&free_scene("size = [100, 100]", almost_a_chunk)).unwrap();
    sim.apply(Edit::Add(vec![ball_at(80.0, 80.0, 2.0), ball_at(80.0, 20.0, 2.0), red])).unwrap();
    assert_eq!((middle(&sim), pick(&mut sim, red.position, 0.0)), ([255, 0, 0], Some(8_388_609)));
    assert_eq!(sim.measure().unwrap().invalid, 0);
}

#[test]
fn a_blast_pushes_out_and_fades_and_an_attraction_pulls_in() {
    let rest = "[[ball]]; position = [553, 500]; [[ball]]; position = [500, 400]; [[ball]]; position = [300, 500]";
    for (collisions, speed) in [(false, 400.0), (true, 400.0), (true, -400.0)] {
        let mut sim = start(&colliding_scene(&format!("gravity = [0, 0]; collisions = {collisions}"), rest));
        sim.apply(Edit::Blast { centre: DVec2::splat(500.0), radius: 100.0, speed }).unwrap();
        let expected = [Vec2::X * 0.75, Vec2::NEG_Y * (1.0 - 0.97 * 0.97), Vec2::ZERO];
        after(&mut sim, 1)
            .iter()
            .zip(expected)
            .for_each(|(ball, way)| assert_near(ball.velocity.distance(way * speed), 0, 0.01));
    }
}

#[test]
fn a_changed_mass_radius_and_retention_count_in_the_next_impact() {
    let rest = "[[ball]]; position = [100, 100]; velocity = [600, 0]; retention = 1; [[ball]]; position = [200, 100]";
    let mut sim = start(&colliding_scene("gravity = [0, 0]", rest));
    sim.advance(2).unwrap();
    sim.apply(Edit::Change(1..2, Change { radius: Some(17.0), ..Change::default() })).unwrap();
    sim.apply(Edit::Change(1..2, Change { mass: Some(27.0), retention: Some(1.0), ..Change::default() })).unwrap();
    let end = after(&mut sim, 18);
    assert_near(end[0].velocity.x, -300, 0.1);
    assert_near(end[1].position.x, 260, 0.05);
}

#[test]
fn gravity_collisions_and_walls_change_while_it_runs() {
    let mut sim = start(&colliding_scene("size = [200, 400]; gravity = [0, 0]; collisions = false", PILE));
    sim.apply(Edit::Remove(0..100)).unwrap();
    sim.apply(Edit::Obstacles(vec![Obstacle::new(Outline::Segment {
        ends: [DVec2::Y * 300.0, DVec2::new(200.0, 300.0)],
        thickness: 2.0,
    })]))
    .unwrap();
    let above = |balls: &[Ball]| balls.iter().map(|ball| ball.position.y < 300.0).collect::<Vec<_>>();
    let before = above(&balls(&sim));
    sim.apply(Edit::World(sim.world().with_live_keys(&World::default()))).unwrap();
    let pile = after(&mut sim, 240);
    assert_eq!((above(&pile), sim.world().size), (before, DVec2::new(200.0, 400.0)));
    assert!(
        rms_speed(&pile) < SETTLED_SPEED && mean(&overlaps(&pile)) <= MAX_MEAN_OVERLAP,
        "{} px/s",
        rms_speed(&pile)
    );
}

#[test]
fn a_refused_edit_names_the_cause_and_changes_nothing() {
    let crammed = free_scene("size = [50, 50]", "[[swarm]]\ncount = 1000");
    let (mut sim, expected) = (start(&crammed), checksum_after(&mut start(&crammed), 5));
    assert!(matches!(
        sim.apply(Edit::World(World { collisions: true, ..crammed.world.clone() })),
        Err(Error::DoesNotFit { wanted: 1000, largest: 80, .. })
    ));
    let cases = [
        (Edit::World(World { drag: -1.0, ..crammed.world.clone() }), "`drag`"),
        (Edit::World(World { seed: 7, ..crammed.world.clone() }), "`floor`, `sides`, `spin` and `seed`; restart"),
        (Edit::Add(vec![ball_at(1.0, 1.0, 3.0), ball_at(f64::NAN, 1.0, 3.0)]), "`position`"),
        (Edit::Change(0..1, Change { radius: Some(26.0), ..Change::default() }), "wider than"),
        (Edit::Remove(999..1001), "no ball 1000"),
        (Edit::Blast { centre: DVec2::ZERO, radius: 0.0, speed: 1.0 }, "`radius`"),
    ];
    for (edit, cause) in cases {
        assert_mentions(sim.apply(edit).unwrap_err(), &[cause]);
    }
    assert_eq!(checksum_after(&mut sim, 5), expected);
}

#[test]
fn colours_show_speed_and_pressure() {
    let column: String =
        (0..3).map(|at| format!("[[ball]]; position = [10, {}]; radius = 10; retention = 0;", 90 - 20 * at)).collect();
    let flier = "[[ball]]; position = [70, 90]; velocity = [0.001, 0]; radius = 10; friction = 0";
    let mut sim = start(&colliding_scene("size = [100, 100]", &format!("{column} {flier}")));
    sim.advance(120).unwrap();
    let mut screen = Offscreen::new(&sim, UVec2::splat(100)).unwrap();
    let mut shares = |coloring| {
        screen.renderer.style.coloring = coloring;
        screen.draw(&sim).unwrap();
        let picture = screen.read().wait().unwrap();
        let distance = |at: [u32; 2], step: &u32| {
            let (shown, Color(ramp)) = (picture.pixel(at[0], at[1]), ramp_color(f64::from(*step) / 12.0));
            (0..3).map(|channel| u32::from(shown[channel].abs_diff(ramp[channel]))).sum::<u32>()
        };
        [[10, 50], [10, 70], [10, 90], [70, 90]].map(|at| (0..=12).min_by_key(|step| distance(at, step)).unwrap())
    };
    assert_eq!(shares(Coloring::Speed(1000.0)), [0; 4]);
    assert_eq!(shares(Coloring::Speed(0.002))[3], 6);
    // From the top down, the forces from other balls add up to one, three and two times a ball's weight.
    assert_eq!(shares(Coloring::Pressure(4.0 * 100.0 * 1800.0 / (20.0 * std::f32::consts::PI))), [3, 9, 6, 0]);
}

fn edits() -> impl Strategy<Value = Edit> {
    let point = || (0.0..200.0, 0.0..200.0).prop_map(DVec2::from);
    let ball = (point(), 1.0_f32..12.0).prop_map(|(at, radius)| ball_at(at.x, at.y, radius));
    prop_oneof![
        prop::collection::vec(ball.clone(), 0..6).prop_map(Edit::Add),
        prop::collection::vec(ball, 0..6).prop_map(Edit::Pour),
        (point(), point(), 1.0_f32..150.0).prop_map(|(a, b, radius)| Edit::Erase { stroke: [a, b], radius }),
        (point(), -500.0_f32..500.0).prop_map(|(centre, speed)| Edit::Blast { centre, radius: 80.0, speed }),
        (0_u32..60, point())
            .prop_map(|(id, at)| Edit::Change(id..id + 1, Change { position: Some(at), ..Change::default() })),
        any::<bool>().prop_map(|collisions| Edit::World(World {
            collisions,
            size: DVec2::splat(200.0),
            ..World::default()
        })),
    ]
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    #[ignore = "slow; scripts/test-slow runs it"]
    fn after_any_edits_every_ball_is_valid_every_contact_is_found_and_a_checkpoint_repeats(
        edits in prop::collection::vec(edits(), 1..10),
    ) {
        let mut sim = start(&colliding_scene("size = [200, 200]", "[[swarm]]; count = 60; radius = [4, 8]"));
        for edit in edits {
            sim.apply(edit).unwrap();
            checksum_after(&mut sim, 3);
            let found = sim.overlap().wait().unwrap();
            prop_assert!(found.is_some() || !sim.world().collisions || sim.count() < 2);
            if let Some(found) = found {
                let [surely, maybe] = [-1e-3, 1e-3].map(|margin| overlaps_within(&balls(&sim), margin).len() as u64);
                prop_assert!((surely..=maybe).contains(&found.pairs));
            }
        }
        let mut other = start(&Default::default());
        other.restore(&sim.checkpoint().unwrap()).unwrap();
        prop_assert_eq!(checksum_after(&mut other, 10), checksum_after(&mut sim, 10));
    }
}

#[test]
fn balls_still_collide_after_the_radius_of_erased_ones_is_changed() {
    let mut sim = start(&colliding_scene("size = [200, 400]", "[[swarm]]; count = 100; radius = 6; retention = 0.3"));
    sim.apply(Edit::Remove(0..60)).unwrap();
    sim.apply(Edit::Change(0..50, Change { radius: Some(2.0), ..Change::default() })).unwrap();
    let pile = after(&mut sim, 240);
    assert!(pile.len() == 40 && largest(&overlaps(&pile)) < 0.2, "{}", largest(&overlaps(&pile)));
}

#[test]
fn brushes_far_outside_the_world_act_only_as_far_as_they_reach() {
    let three = "[[ball]]\nposition = [20, 500]\n[[ball]]\nposition = [16380, 500]\n[[ball]]\nposition = [900, 9000]";
    let mut sim = start(&free_scene("size = [16384, 16384]; gravity = [0, 0]", three));
    let (before, far) = (balls(&sim), DVec2::new(1e6, 500.0));
    sim.apply(Edit::Blast { centre: far, radius: 1e5, speed: 100.0 }).unwrap();
    sim.apply(Edit::Erase { stroke: [far; 2], radius: 1e5 }).unwrap();
    assert_eq!(after(&mut sim, 0), before);
    sim.apply(Edit::Blast { centre: far, radius: 9.9e5, speed: 100.0 }).unwrap();
    assert!(balls(&sim)[0].velocity == Vec2::ZERO && balls(&sim)[1].velocity.x < -1.0);
    sim.apply(Edit::Erase { stroke: [far * DVec2::new(-1.0, 1.0), far], radius: 1.0 }).unwrap();
    assert_eq!(after(&mut sim, 0), before[2..]);
}

#[test]
fn a_refused_restart_or_addition_loses_nothing() {
    let swarm = |region| colliding_scene("size = [200, 400]", &format!("{PILE}; region = {region}"));
    let mut sim = start(&swarm("[0, 0, 200, 400]"));
    let before = checksum_after(&mut sim, 20);
    std::assert_matches!(sim.restart(&swarm("[0, 0, 40, 40]")), Err(Error::DoesNotFit { .. }));
    assert_eq!((checksum_after(&mut sim, 0), sim.tick()), (before, 20));
    assert_eq!(checksum_after(&mut sim, 5), checksum_after(&mut start(&swarm("[0, 0, 200, 400]")), 25));

    let one = colliding_scene("", "[[ball]]; position = [50, 50]");
    let mut sim = Simulation::new(&crate::scale::small_device(), &one).unwrap();
    let too_many = Edit::Add(vec![ball_at(9.0, 9.0, 1.0); 9000]);
    std::assert_matches!(sim.apply(too_many), Err(Error::DoesNotFit { .. }));
    assert_eq!((sim.next_id(), balls(&sim)), (1, one.balls));
}

#[test]
fn polling_is_ready_finishes_a_pour_without_a_tick() {
    let mut sim = start(&colliding_scene("size = [200, 900]", &format!("{PILE}; region = [0, 500, 200, 400]")));
    // The second ball is of a new size class, so the solver restarts, which takes a second readback.
    for (x, radius, counts) in [(20.0, 3.0, [401, 401]), (120.0, 40.0, [402, 402])] {
        sim.apply(Edit::Pour(vec![ball_at(x, 100.0, radius)])).unwrap();
        while !sim.is_ready().unwrap() {}
        let when_ready = sim.count();
        sim.advance(1).unwrap();
        assert_eq!([when_ready, sim.count()], counts);
    }
}
