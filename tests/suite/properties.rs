//! What holds for any valid scene, and for any bytes. `PROPTEST_CASES` runs more cases than the quick default.

use std::fs;

use ballstorm::bench::report::Report;
use ballstorm::bench::{Comparison, terminal_text};
use ballstorm::files::{Destination, parse_csv};
use ballstorm::runner::{Outputs, SceneRequest, Snapshot, parse_ids, write_state};
use ballstorm::scene::{BUILT_IN, Grow, SceneFile, World, parse_count};
use ballstorm::sim::Simulation;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use tempfile::tempdir;

use crate::support::*;

const TOKENS: &[&str] = &[
    "nan",
    "inf",
    "-",
    "1e308",
    "1e-320",
    "0",
    "-0",
    "99999999999999999999",
    "4294967295",
    ".",
    ",",
    ";",
    "\"",
    "[",
    "]",
    "{",
    "}",
    "=",
    "\n",
    "\r",
    "\t",
    "é",
    "\u{2212}",
    "\u{feff}",
    "null",
    "[[ball]]",
    "[[obstacle]]",
    "k",
    "#",
    " (m)",
    "x",
];

type Damage = Vec<(Index, usize, &'static str)>;

/// At each place, some bytes give way to a token.
fn damage() -> impl Strategy<Value = Damage> {
    prop::collection::vec((any::<Index>(), 0..5_usize, select(TOKENS)), 1..4)
}

fn damaged(text: &str, damage: &Damage) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for (place, len, token) in damage {
        let at = place.index(bytes.len());
        bytes.splice(at..(at + len).min(bytes.len()), token.bytes());
    }
    String::from_utf8_lossy(&bytes).into()
}

fn valid_scenes() -> impl Strategy<Value = String> {
    let world = (60..3000, 60..3000, -4000..4000, -4000..4000, 0.0..3.0, any::<[bool; 3]>());
    let swarm = (0..40, 0.5..3.0, 1.0..2.0, 0.0..4.0, 0.0..=1.0);
    let fixtures = (0.0..60.0, 0.0..60.0, -200..200, 0..900, any::<bool>());
    (world, swarm, fixtures).prop_map(|(world, (count, radius, ratio, speed, retention), (x, y, by, pace, plays))| {
        let (width, height, across, down, drag, [open, respawns, collides]) = world;
        let (ceiling, floor) = (if open { "open" } else { "wall" }, if respawns { "respawn" } else { "wall" });
        format!(
            "world = {{ size = [{width}, {height}], gravity = [{across}, {down}], drag = {drag}, ceiling = '{ceiling}', \
             floor = '{floor}', collisions = {collides} }}
            ball = [{{ position = [{y}, {x}], radius = {} }}]
            swarm = [{{ count = {}, radius = [{radius}, {}], speed = {}, retention = {retention} }}]
            obstacle = [{{ circle = [{x}, {y}, 6], patrol = {{ by = [{by}, 9], speed = {pace} }} }}]
            {}",
            radius * 3.0,
            count / 2,
            radius * ratio,
            10_f64.powf(speed),
            if plays { "player = { position = [30, 30], size = [8, 12] }" } else { "" },
        )
    })
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn any_valid_scene_stays_whole_and_goes_through_both_kinds_of_file(text in valid_scenes()) {
        let (folder, scene) = (tempdir().unwrap(), scene(&text));
        let mut sim = start(&scene);
        checksum_after(&mut sim, 25);
        prop_assert_eq!(balls(&sim).len() as u64, scene.count());

        let paths = ["a.snap", "a.csv"].map(|name| folder.path().join(name));
        Outputs::check(&paths, None).unwrap().write(&mut sim).unwrap();
        let mut listed = Vec::new();
        parse_csv("a.csv", &fs::read_to_string(&paths[1]).unwrap(), &scene.world, &mut listed).unwrap();
        prop_assert_eq!(listed, balls(&sim));
        let mut loaded = SceneRequest::named(&paths[0]).start().unwrap().build(&GPU).unwrap();
        prop_assert_eq!(checksum_after(&mut loaded, 10), checksum_after(&mut sim, 10));
        prop_assert_eq!(loaded.player_state().unwrap(), sim.player_state().unwrap());
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_damaged_scene_is_refused_or_valid(scene in select(BUILT_IN), damage in damage(), count: u32) {
        if let Ok(SceneFile { mut scene, .. }) = SceneFile::parse("s.toml", &damaged(scene.toml, &damage), &[]) {
            prop_assert!(scene.validate().is_ok());
            scene.set_count(count.into(), Grow::Both);
            prop_assert!(scene.count() >= count.into());
        }
    }

    #[test]
    fn a_damaged_csv_is_refused_or_valid(damage in damage(), delimiter in select(&[",", ";", "\t", " "][..])) {
        let text = "title\nx,y,vx,radius,color,shape\n1.5,2,-3e2,4,red,square\n\"5\",6,,1,#fff,\n".replace(',', delimiter);
        let (world, mut balls) = (World::default(), Vec::new());
        if parse_csv("a.csv", &damaged(&text, &damage), &world, &mut balls).is_ok() {
            prop_assert!(balls.iter().all(|ball| ball.check(&world).is_ok()));
        }
    }

    #[test]
    fn counts_and_ids_that_are_taken_read_back_the_same(text in select(&["2.5M", "1,000", "0,5-9"][..]), damage in damage()) {
        let text = damaged(text, &damage);
        if let Ok(count) = parse_count(&text) {
            prop_assert_eq!(parse_count(&count.to_string()), Ok(count));
        }
        prop_assert!(parse_ids(&text).unwrap_or_default().is_sorted_by(|a, b| a.end < b.start));
    }

    #[test]
    fn a_damaged_report_is_refused_or_compared(damage in damage()) {
        const STORED: &str = include_str!("../fixtures/bench-1.json");
        let folder = tempdir().unwrap();
        let read = |text: &str| {
            fs::write(folder.path().join("r.json"), text).unwrap();
            Report::read(&folder.path().join("r.json")).map(|report| ("r.json".to_owned(), report))
        };
        if let Ok(compared) = read(&damaged(STORED, &damage)).and_then(|new| Comparison::of(&[read(STORED)?, new], None)) {
            prop_assert!(terminal_text(&compared).contains("baseline"));
        }
    }

    #[test]
    fn a_snapshot_with_a_forged_header_is_refused_or_runs(damage in damage()) {
        let folder = tempdir().unwrap();
        let path = folder.path().join("forged.snap");
        let stored = include_bytes!("../fixtures/platformer-1.snap");
        let (header, body) = stored[32..stored.len() - 4].split_at(u16::from_le_bytes([stored[16], stored[17]]).into());
        let header = damaged(str::from_utf8(header).unwrap(), &damage);
        let mut bytes = [&stored[..16], &(header.len() as u64).to_le_bytes(), &stored[24..32], header.as_bytes(), body].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        fs::write(&path, bytes).unwrap();

        let mut sim = Simulation::new(&GPU, &Default::default()).unwrap();
        if Snapshot::open(&path).and_then(|snapshot| snapshot.load_into(&mut sim)).is_ok() {
            sim.advance(1).unwrap();
            write_state(&sim.state().unwrap(), &mut Destination::check(&path).unwrap().draft().unwrap()).unwrap();
            prop_assert_eq!(sim.count(), 20);
        }
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let refusal =
        |text: String| SceneFile::parse("s.toml", &text, &[]).and_then(|file| file.scene.validate()).unwrap_err();
    assert_mentions(refusal(format!("world.size = {}", "[".repeat(100_000))), &["line 1", "recursion"]);
    assert_mentions(refusal(format!("{} = 1", ["a"; 100_000].join("."))), &["recursion"]);
    assert_mentions(refusal("[[obstacle]]\ncircle = [0, 0, 1]\n".repeat(100_001)), &["at most 100000"]);
}
