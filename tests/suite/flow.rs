//! Emitters and sinks, with collisions off and on.

use std::collections::BTreeSet;

use ballstorm::glam::{DVec2, Vec2};
use ballstorm::scene::{Color, Emitter, Scene, SceneFile, Sink};
use ballstorm::sim::{Change, Edit, Field, Simulation};

use crate::support::*;

/// A stream that takes half a second to reach a sink, past ball 0, which lies still beside it.
const STREAM: &str = "[[ball]]; position = [10, 10]; radius = 4
    [[emitter]]; position = [300, 10]; rate = 3000; velocity = [0, 600]; radius = [1.5, 2]
    [[sink]]; box = [0, 310, 600, 290]";
const STILL_AIR: &str = "size = [600, 600]; gravity = [0, 0]";

fn both_ways(world: &str, rest: &str) -> [Simulation; 2] {
    [false, true].map(|collisions| start(&colliding_scene(&format!("{world}; collisions = {collisions}"), rest)))
}

fn count(sim: &mut Simulation) -> u32 {
    let totals = sim.measure().unwrap();
    totals.check().unwrap();
    totals.count
}

fn sunk(sim: &Simulation) -> Vec<u64> {
    sim.sink_counts().wait().unwrap()
}

#[test]
fn an_emitter_keeps_its_rate_from_its_start_to_its_total() {
    for velocity in ["[0, 0]", "[400, 0]", "[[-20, 20], -500]"] {
        let emitter = format!(
            "[[emitter]]; position = [300, 300]; rate = 450; total = 200; start = 0.5; radius = [2, 3]; velocity = {velocity}"
        );
        for mut sim in both_ways("size = [900, 900]", &emitter) {
            let counts = [30, 20, 40].map(|ticks| sim.advance(ticks).map(|()| count(&mut sim)).unwrap());
            // The last of the first 50 ticks starts 19 ticks after the first ball is due.
            assert_eq!(counts, [0, 1 + 19 * 450 / 60, 200], "at {velocity}");
        }
    }
}

#[test]
fn emitters_that_share_a_mouth_never_make_balls_on_each_other() {
    let emitter =
        |radius| format!("[[emitter]]; position = [300, 50]; rate = 300; velocity = [0, 300]; radius = {radius}");
    let [mut free, mut colliding] = both_ways(STILL_AIR, &[2, 3, 30].map(emitter).join(";"));
    let all = after(&mut colliding, 40);
    assert!(all.len() > 200 && overlaps(&all).is_empty(), "{} with {:?}", all.len(), overlaps(&all));
    assert_eq!(after(&mut free, 40).iter().filter(|ball| ball.radius < 30.0).count(), 2 * (1 + 39 * 5));
}

#[test]
fn an_emitter_waits_while_its_mouth_is_blocked_and_still_makes_its_total() {
    let rest = "[[emitter]]; position = [30, 40]; rate = 900; width = 50; total = 330; retention = 0; radius = 3
        [[obstacle]]; box = [0, 90, 60, 10]";
    let [_, mut sim] = both_ways("size = [60, 400]", rest);
    let full = after(&mut sim, 120);
    assert!((80..170).contains(&full.len()), "{}", full.len());
    assert!(largest(&overlaps(&full)) < MAX_OVERLAP && top_speed(&full) < 100.0, "{}", top_speed(&full));
    sim.apply(Edit::Obstacles(Vec::new())).unwrap();
    // From rest, its eight lanes clear once in six ticks.
    sim.advance(6 * (330 - 80) / 8 + 16).unwrap();
    assert_eq!(count(&mut sim), 330);
}

#[test]
fn a_sink_takes_a_ball_at_any_speed_and_only_one_that_enters() {
    let rest = "[[ball]]; position = [100, 100]; velocity = [9000, 0]; [[ball]]; position = [100, 200]; velocity = [9000, 0]
        [[ball]]; position = [300, 140]; radius = 1; [[ball]]; position = [100, 500]; velocity = [9000, 0]; retention = 0
        [[sink]]; box = [300, 50, 0.01, 140]; [[sink]]; box = [320, 400, 200, 200]; [[obstacle]]; segment = [318, 400, 318, 600]";
    for mut sim in both_ways(STILL_AIR, rest) {
        sim.advance(3).unwrap();
        assert_eq!((Vec::from_iter(by_id(&mut sim).into_keys()), sunk(&sim)), (vec![1, 3], vec![2, 0]));
    }
}

#[test]
fn a_sink_that_only_counts_counts_each_entry_once() {
    // Each ball crosses the box once a second, and is inside it for a third of that.
    let ball =
        |y| format!("[[ball]]; position = [10, {y}]; velocity = [580, 0]; radius = 10; retention = 1; friction = 0");
    let rest = format!("{}; {}; [[sink]]; box = [200, 0, 200, 600]; remove = false", ball(100), ball(200));
    for mut sim in both_ways(STILL_AIR, &rest) {
        sim.advance(180).unwrap();
        assert_eq!((count(&mut sim), sunk(&sim)), (2, vec![6]));
    }
}

#[test]
fn a_stream_runs_in_flat_memory_and_no_id_comes_back() {
    for mut sim in both_ways(STILL_AIR, STREAM) {
        let (mut gone, mut last) = (BTreeSet::new(), by_id(&mut sim));
        for _ in 0..24 {
            sim.advance(13).unwrap();
            let now = by_id(&mut sim);
            gone.extend(last.keys().copied().filter(|id| !now.contains_key(id)));
            for (id, ball) in &now {
                assert!(!gone.contains(id), "{id} came back");
                assert!(last.get(id).is_none_or(|was| (was.radius, was.position.x) == (ball.radius, ball.position.x)));
            }
            assert_eq!(now.len() as u64 + sunk(&sim)[0], u64::from(sim.next_id()));
            last = now;
        }
        assert_eq!(sim.next_id(), 2 + 311 * 50);
        assert_near(count(&mut sim), 1500, 60.0);
        assert_eq!(sim.buffers(Field::Radius).map(|(_, buffer)| buffer.size() / 4).sum::<u64>(), 4096);
    }
}

#[test]
fn every_use_of_an_id_finds_its_ball_after_the_store_is_compacted() {
    for mut sim in both_ways(STILL_AIR, STREAM) {
        sim.advance(100).unwrap();
        let (id, ball) = by_id(&mut sim).into_iter().nth(1300).unwrap();
        assert!(sim.slot_of(id).unwrap() < id && sim.slot_of(1).is_none());
        assert_eq!(pick(&mut sim, ball.position, 0.0), Some(id));
        assert_eq!(sim.watch(Some(id)).wait().unwrap().ball, Some(ball));
        assert_eq!((sim.read(id..id + 1).unwrap(), sim.read(1..100).unwrap()), (vec![ball], vec![]));

        let color = Color([1, 2, 3]);
        sim.apply(Edit::Change(id..id + 1, Change { color: Some(color), ..Change::default() })).unwrap();
        sim.apply(Edit::Remove(id + 1..id + 2)).unwrap();
        assert!(!by_id(&mut sim).contains_key(&(id + 1)));
        let target = DVec2::new(590.0, 10.0);
        sim.hold(id, target).unwrap();
        sim.advance(70).unwrap();
        let held = by_id(&mut sim)[&id];
        assert!(sim.held() == Some(id) && held.color == color && held.position.distance(target) < 0.01, "{held:?}");
        sim.release(Vec2::Y * 900.0).unwrap();
        sim.advance(30).unwrap();
        assert!(!by_id(&mut sim).contains_key(&id) && count(&mut sim) > 1000);
    }
}

#[test]
fn a_flow_repeats_however_it_is_cut_and_resumes_from_a_snapshot() {
    let rest = format!("{STREAM}; [[obstacle]]; ring = [300, 100, 40]; arc = [0, 180]");
    for (mut sim, mut whole) in
        both_ways("size = [600, 600]", &rest).into_iter().zip(both_ways("size = [600, 600]", &rest))
    {
        for ticks in [1, 40, 7, 27] {
            checksum_after(&mut sim, ticks);
        }
        let mut resumed = reopened(&mut sim);
        let expected = (checksum_after(&mut whole, 110), by_id(&mut whole), sunk(&whole));
        for sim in [&mut sim, &mut resumed] {
            assert!((checksum_after(sim, 35), by_id(sim), sunk(sim)) == expected);
        }
    }
}

#[test]
fn emitters_and_sinks_come_change_and_go_while_the_balls_fly_on() {
    let Scene { emitters, sinks, .. } = colliding_scene(STILL_AIR, STREAM);
    for mut sim in both_ways(STILL_AIR, "[[swarm]]; count = 5; region = [0, 0, 100, 100]; radius = 2") {
        let first = by_id(&mut sim);
        sim.advance(5).unwrap();
        sim.apply(Edit::Flow(emitters.clone(), sinks.clone())).unwrap();
        sim.advance(101).unwrap();
        let (flying, taken) = (by_id(&mut sim), sunk(&sim)[0]);
        assert_eq!((flying.len() as u64 + taken, sim.next_id()), (5 + 101 * 50, 5 + 101 * 50));

        // A counter is put before the sink, which is then moved.
        let counter = Sink { remove: false, ..sinks[0].clone() };
        let mut both = vec![counter, sinks[0].clone()];
        sim.apply(Edit::Flow(emitters.clone(), both.clone())).unwrap();
        both[1].region.corner.y += 50.0;
        sim.apply(Edit::Flow(emitters.clone(), both.clone())).unwrap();
        assert!(by_id(&mut sim) == flying && sunk(&sim) == [0, taken]);
        sim.advance(4).unwrap();
        assert_eq!(sunk(&sim), [4 * 50, taken]);

        let astray = Emitter { position: DVec2::splat(1e4), ..emitters[0].clone() };
        assert_mentions(sim.apply(Edit::Flow(vec![astray], Vec::new())).unwrap_err(), &["emitter 0", "position"]);
        assert_eq!((sim.emitters(), sim.sinks()), (&emitters[..], &both[..]));

        let (flying, next_id) = (by_id(&mut sim), sim.next_id());
        sim.apply(Edit::Flow(Vec::new(), Vec::new())).unwrap();
        assert!(sim.slot_of(next_id - 1) < Some(next_id - 1), "the store has been compacted");
        let mut resumed = reopened(&mut sim);
        assert!(by_id(&mut resumed) == flying && first.iter().all(|(id, ball)| flying[id] == *ball));
        let [own, other] = [&mut sim, &mut resumed].map(|sim| {
            sim.advance(3).unwrap();
            sim.apply(Edit::Flow(emitters.clone(), Vec::new())).unwrap();
            (checksum_after(sim, 2), by_id(sim))
        });
        assert!(own == other && own.1.keys().copied().eq(flying.into_keys().chain(next_id..next_id + 100)));
    }
}

#[test]
fn an_emitter_that_is_moved_still_stops_at_its_total() {
    let rest = "[[emitter]]; position = [100, 10]; rate = 600; total = 100; velocity = [0, 300]; radius = 2";
    for mut sim in both_ways(STILL_AIR, rest) {
        sim.advance(6).unwrap();
        let moved = Emitter { position: DVec2::new(400.0, 10.0), ..sim.emitters()[0].clone() };
        sim.apply(Edit::Flow(vec![moved], Vec::new())).unwrap();
        let all = after(&mut sim, 20);
        assert_eq!((all.len(), all.iter().filter(|ball| ball.position.x > 250.0).count()), (100, 49));
    }
}

#[test]
fn a_pile_drains_through_a_sink_and_no_erased_ball_holds_it_up() {
    let rest = "[[swarm]]; count = 500; region = [0, 0, 200, 250]; radius = [2.5, 4]; retention = 0.2
        [[sink]]; box = [0, 290, 200, 60]";
    let scene = colliding_scene("size = [200, 350]", rest);
    let [mut colliding, mut free] = [true, false].map(|collisions| {
        let mut placed = Scene { balls: balls(&start(&scene)), swarms: Vec::new(), ..scene.clone() };
        placed.world.collisions = collisions;
        start(&placed)
    });
    // Balls that fall together never meet, unless something stops the lowest.
    for _ in 0..12 {
        let [with, without] = [&mut colliding, &mut free].map(|sim| sim.advance(3).map(|()| count(sim)).unwrap());
        assert_near(with, without, 1.0);
    }
    assert_eq!((count(&mut colliding), sunk(&colliding)), (0, vec![500]));
}

#[test]
fn wrong_keys_are_refused_by_name() {
    for (text, parts) in [
        ("[[emitter]]; rate = 5", &["position"][..]),
        ("[[emitter]]; position = [5, 5]", &["rate"]),
        ("[[emitter]]; position = [5, 5]; rate = 1e9", &["rate", "240000"]),
        ("[[emitter]]; position = [5000, 5]; rate = 1", &["position", "outside"]),
        ("[[emitter]]; position = [5, 5]; rate = 1; count = 3", &["count"]),
        ("[[emitter]]; position = [5, 5]; rate = 1; width = nan", &["width"]),
        ("[[sink]]; box = [0, 0, -1, 1]", &["box"]),
        ("[[sink]]; box = [0, 0, 1, 1]; name = '=1+1'", &["name", "letter"]),
        ("[[sink]]; box = [0, 0, 1, 1]; name = 'a'; [[sink]]; box = [0, 0, 1, 1]; name = 'a'", &["another sink"]),
    ] {
        assert_mentions(SceneFile::parse("test.toml", &text.replace("; ", "\n"), &[]).unwrap_err(), parts);
    }
}

#[test]
fn a_store_of_several_buffers_is_fed_drained_and_compacted_as_one_is() {
    let rest = format!("{STREAM}; [[swarm]]; count = 20000; speed = [100, 400]; radius = 1");
    let scene = colliding_scene(&format!("{STILL_AIR}; collisions = false"), &rest);
    let [mut whole, mut split] = [start(&scene), Simulation::new(&crate::scale::small_device(), &scene).unwrap()];
    for _ in 0..3 {
        let [whole, split] = [&mut whole, &mut split].map(|sim| (checksum_after(sim, 20), by_id(sim), sunk(sim)));
        assert!(whole == split && whole.2[0] > 10_000, "{:?} and {:?}", whole.2, split.2);
    }
}
