//! What holds for any valid scene, and for any bytes. `PROPTEST_CASES` runs more cases than the quick default.

use std::cell::Cell;
use std::fs;

use ballstorm::bench::report::Report;
use ballstorm::bench::{Comparison, terminal_text};
use ballstorm::files::parse_csv;
use ballstorm::runner::{Outputs, SceneRequest, Snapshot, parse_ids};
use ballstorm::scene::{BUILT_IN, Grow, SceneFile, World, parse_count};
use ballstorm::sim::Simulation;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestRunner;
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

#[derive(Clone, Debug)]
enum Damage {
    /// Each entry is a place in the text, a number of bytes to remove there, and a token to insert.
    Tokens(Vec<(Index, usize, &'static str)>),
    /// Replaces one digit by another. This keeps the syntax whole, so the text is often still accepted.
    Digit(Index, u8),
}

fn damage() -> impl Strategy<Value = Damage> {
    prop_oneof![
        prop::collection::vec((any::<Index>(), 0..5_usize, select(TOKENS)), 1..4).prop_map(Damage::Tokens),
        (any::<Index>(), b'0'..=b'9').prop_map(|(which, digit)| Damage::Digit(which, digit)),
    ]
}

fn damaged(text: &str, damage: &Damage) -> String {
    let mut bytes = text.as_bytes().to_vec();
    match damage {
        Damage::Tokens(changes) => {
            for (place, len, token) in changes {
                let at = place.index(bytes.len());
                bytes.splice(at..(at + len).min(bytes.len()), token.bytes());
            }
        }
        Damage::Digit(which, digit) => {
            let digits: Vec<usize> = (0..bytes.len()).filter(|&at| bytes[at].is_ascii_digit()).collect();
            bytes[*which.get(&digits)] = *digit;
        }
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
            "world = {{ size = [{width}, {height}], gravity = [{across}, {down}], drag = {drag}, \
             ceiling = '{ceiling}', floor = '{floor}', collisions = {collides} }}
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
        prop_assert_eq!(loaded.watch(None).wait().unwrap().player, sim.watch(None).wait().unwrap().player);
    }
}

/// Runs a property of damaged inputs, which returns whether the library accepted the input. Only an accepted input
/// reaches the property's assertions, so at least one in ten must be accepted.
#[track_caller]
fn check_accepted<S: Strategy>(inputs: S, property: impl Fn(S::Value) -> Result<bool, TestCaseError>) {
    let config = seeded(600);
    let (cases, accepted) = (config.cases, Cell::new(0));
    let outcome = TestRunner::new(config).run(&inputs, |input| {
        accepted.set(accepted.get() + u32::from(property(input)?));
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(accepted.get() >= cases / 10, "only {} of {cases} inputs were accepted", accepted.get());
}

#[test]
fn a_damaged_scene_is_refused_or_valid() {
    check_accepted((select(BUILT_IN), damage(), any::<u32>()), |(built_in, damage, count)| {
        let Ok(SceneFile { mut scene, .. }) = SceneFile::parse("s.toml", &damaged(built_in.toml, &damage), &[]) else {
            return Ok(false);
        };
        prop_assert!(scene.validate().is_ok());
        scene.set_count(count.into(), Grow::Both);
        prop_assert!(scene.count() >= count.into());
        Ok(true)
    });
}

#[test]
fn a_damaged_csv_is_refused_or_valid() {
    const CSV: &str = "title\nx,y,vx,radius,color,shape\n1.5,2,-3e2,4,red,square\n\"5\",6,,1,#fff,\n";
    check_accepted((damage(), select(&[",", ";", "\t", " "][..])), |(damage, delimiter)| {
        let (world, mut balls) = (World::default(), Vec::new());
        if parse_csv("a.csv", &damaged(&CSV.replace(',', delimiter), &damage), &world, &mut balls).is_err() {
            return Ok(false);
        }
        prop_assert!(balls.iter().all(|ball| ball.check(&world).is_ok()));
        Ok(!balls.is_empty())
    });
}

#[test]
fn a_damaged_count_is_refused_or_reads_back_the_same() {
    check_accepted((select(&["2.5M", "1,000", "0,5-9"][..]), damage()), |(text, damage)| {
        let Ok(count) = parse_count(&damaged(text, &damage)) else { return Ok(false) };
        prop_assert_eq!(parse_count(&count.to_string()).ok(), Some(count));
        Ok(true)
    });
}

#[test]
fn damaged_ids_are_refused_or_sorted_and_apart() {
    check_accepted((select(&["2.5M", "1,000", "0,5-9", "12-40,7"][..]), damage()), |(text, damage)| {
        let Ok(ids) = parse_ids(&damaged(text, &damage)) else { return Ok(false) };
        prop_assert!(ids.is_sorted_by(|a, b| a.end < b.start));
        Ok(true)
    });
}

#[test]
fn a_damaged_report_is_refused_or_compared() {
    const STORED: &str = include_str!("../fixtures/bench-1.json");
    check_accepted(damage(), |damage| {
        let folder = tempdir().unwrap();
        let read = |text: &str| {
            fs::write(folder.path().join("r.json"), text).unwrap();
            Report::read(&folder.path().join("r.json")).map(|report| ("r.json".to_owned(), report))
        };
        let compared = read(&damaged(STORED, &damage)).and_then(|new| Comparison::of(&[read(STORED)?, new], None));
        let Ok(compared) = compared else { return Ok(false) };
        prop_assert!(terminal_text(&compared).contains("baseline"));
        Ok(true)
    });
}

#[test]
fn a_snapshot_with_a_forged_header_is_refused_or_runs() {
    check_accepted(damage(), |damage| {
        let folder = tempdir().unwrap();
        let path = folder.path().join("forged.snap");
        let stored = include_bytes!("../fixtures/platformer-1.snap");
        let (header, body) = stored[32..stored.len() - 4].split_at(u16::from_le_bytes([stored[16], stored[17]]).into());
        let header = damaged(str::from_utf8(header).unwrap(), &damage);
        let mut bytes =
            [&stored[..16], &(header.len() as u64).to_le_bytes(), &stored[24..32], header.as_bytes(), body].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        fs::write(&path, bytes).unwrap();

        let mut sim = Simulation::new(&GPU, &Default::default()).unwrap();
        if Snapshot::open(&path).and_then(|snapshot| snapshot.load_into(&mut sim)).is_err() {
            return Ok(false);
        }
        sim.advance(1).unwrap();
        Outputs::check(std::slice::from_ref(&path), None).unwrap().write(&mut sim).unwrap();
        prop_assert_eq!(sim.count(), 20);
        Ok(true)
    });
}

#[test]
fn input_past_a_limit_is_refused() {
    let refusal =
        |text: String| SceneFile::parse("s.toml", &text, &[]).and_then(|file| file.scene.validate()).unwrap_err();
    assert_mentions(refusal(format!("world.size = {}", "[".repeat(100_000))), &["line 1", "recursion"]);
    assert_mentions(refusal(format!("{} = 1", ["a"; 100_000].join("."))), &["recursion"]);
    assert_mentions(refusal("[[obstacle]]\ncircle = [0, 0, 1]\n".repeat(100_001)), &["at most 100000"]);
}
