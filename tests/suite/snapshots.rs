//! `.snap` and `.gif`.

use std::fs;

use assert_cmd::assert::OutputAssertExt;
use ballstorm::Error;
use ballstorm::glam::DVec2;
use ballstorm::gpu::Gpu;
use ballstorm::runner::{Outputs, SceneRequest, Snapshot};
use ballstorm::sim::Simulation;
use tempfile::tempdir;

use crate::commands::{command, files_in, json, stderr};
use crate::support::*;

/// A snapshot in format 1 of `run platformer --balls 20 --grow none --ticks 90`.
const STORED: &[u8] = include_bytes!("../fixtures/platformer-1.snap");
const STORED_BALLS: &str = include_str!("../fixtures/platformer-1.csv");
/// 300 balls that have come to rest on a shelf, held by friction, in formats 1 and 2.
const HEAPS: [(&[u8], &str); 2] = [
    (include_bytes!("../fixtures/heap-1.snap"), include_str!("../fixtures/heap-1.csv")),
    (include_bytes!("../fixtures/heap-2.snap"), include_str!("../fixtures/heap-2.csv")),
];

#[test]
fn saving_and_loading_halfway_changes_nothing() {
    let folder = tempdir().unwrap();
    let pile = "world.size = [120, 400]\nswarm = [{ count = 500, radius = [2, 4], retention = 0.3 }]";
    fs::write(folder.path().join("pile.toml"), pile).unwrap();
    for scene in ["pile.toml", "platformer --balls 60 --grow none", "jump --collisions off", "storm --balls 0"] {
        let whole = json(folder.path(), &format!("run {scene} --ticks 200 --json --out whole.snap"));
        command(folder.path(), &format!("run {scene} --ticks 100 --out half.snap")).assert().success();
        let resumed = json(folder.path(), "run half.snap --ticks 100 --json --out half.snap --limits portable");
        assert_eq!((&resumed["checksum"], &resumed["tick"]), (&whole["checksum"], &200.into()), "{scene}");
    }
}

#[test]
fn a_stored_snapshot_opens_whole_on_every_adapter() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("old.snap");
    fs::write(&path, STORED).unwrap();
    for adapter in json(folder.path(), "adapters --json").as_array().unwrap() {
        command(folder.path(), &format!("run old.snap --ticks 0 --out a.csv --adapter {}", adapter["index"]))
            .assert()
            .success();
        assert_eq!(fs::read_to_string(folder.path().join("a.csv")).unwrap(), STORED_BALLS);
    }
    let mut sim: Simulation = SceneRequest::named(&path).start().unwrap().build(&GPU).unwrap();
    let player = sim.watch(None).wait().unwrap().player.unwrap();
    assert_eq!((sim.tick(), sim.obstacles().len(), player.health, player.on_ground), (90, 10, 10.0, true));
    assert_near(player.position.distance(DVec2::new(96.0, 564.0)), 0, 0.01);
    checksum_after(&mut sim, 30);
}

#[test]
fn a_stored_heap_of_any_format_opens_whole_and_stays_at_rest() {
    let folder = tempdir().unwrap();
    for (stored, stored_balls) in HEAPS {
        fs::write(folder.path().join("heap.snap"), stored).unwrap();
        command(folder.path(), "run heap.snap --ticks 0 --out a.csv").assert().success();
        assert_eq!(fs::read_to_string(folder.path().join("a.csv")).unwrap(), stored_balls);

        let mut sim = SceneRequest::named(folder.path().join("heap.snap")).start().unwrap().build(&GPU).unwrap();
        let before = balls(&sim);
        for _ in 0..20 {
            let now = after(&mut sim, 3);
            let ways: Vec<f64> = before.iter().zip(&now).map(|(a, b)| a.position.distance(b.position)).collect();
            assert!(rms_speed(&now) < 1.0 && largest(&ways) < 0.3, "{} px/s, {} px", rms_speed(&now), largest(&ways));
        }
    }
}

#[test]
fn a_section_from_a_later_version_is_refused_by_name() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("later.snap");
    let mut bytes = HEAPS[1].0.to_vec();
    let name = bytes.windows(10).position(|bytes| bytes == b"balls.look").unwrap();
    bytes[name..name + 10].copy_from_slice(b"balls.heat");
    fs::write(&path, with_checksum(bytes)).unwrap();
    assert_mentions(Snapshot::open(&path).unwrap_err(), &["balls.heat", "update ballstorm"]);
}

#[test]
fn only_the_worlds_live_keys_can_be_overridden() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("old.snap"), STORED).unwrap();
    for option in ["--seed 2", "--balls 5", "--set size=[9,9]", "--set swarm.radius=2"] {
        assert_mentions(
            stderr(command(folder.path(), &format!("run old.snap {option}")).assert().code(2)),
            &[&option[..5], "snapshot"],
        );
    }
    let free =
        json(folder.path(), "run old.snap --ticks 60 --collisions off --set gravity=[0,-2000] --json --out a.csv");
    assert_eq!(free["substeps"], 1.0);
    assert!(mean(&column(&fs::read_to_string(folder.path().join("a.csv")).unwrap(), "y")) < 400.0);
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 4);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

#[test]
fn a_truncated_damaged_or_newer_file_is_refused_with_the_cause_and_without_a_gpu() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("bad.snap");
    let refusal = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        Snapshot::open(&path).unwrap_err()
    };
    let changed = |at: usize, byte: u8| [&STORED[..at], &[byte], &STORED[at + 1..]].concat();
    for len in [0, 5, 31, 200, STORED.len() - 1] {
        assert_mentions(refusal(&STORED[..len]), &["bad.snap", "truncated"]);
    }
    for at in (32..STORED.len()).step_by(97) {
        assert_mentions(refusal(&changed(at, STORED[at] ^ 4)), &["checksum"]);
    }
    assert_mentions(refusal(b"x,y\n1,2"), &["not a ballstorm snapshot"]);
    assert_mentions(refusal(&changed(12, 3)), &["format 3", "update ballstorm"]);
    assert_mentions(refusal(&changed(31, 0x7f)), &["truncated"]);
    assert_mentions(refusal(&[STORED, b"more"].concat()), &["damaged"]);
    let next_id = STORED.windows(10).position(|bytes| bytes == b"\"next_id\":").unwrap() + 10;
    assert_mentions(refusal(&with_checksum(changed(next_id, b'9'))), &["header does not match"]);
}

#[test]
fn a_write_that_fails_halfway_leaves_the_old_file_whole_and_nothing_else() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("old.snap");
    fs::write(&path, STORED).unwrap();
    // Without contacts the header needs no readback, so it is written before the body fails.
    let scene = free_scene("", "[[swarm]]\ncount = 9");
    let mut sim = Simulation::new(&Gpu::open(&Default::default()).unwrap(), &scene).unwrap();
    let outputs = Outputs::check(std::slice::from_ref(&path), None).unwrap();
    sim.gpu().device.destroy();
    std::assert_matches!(outputs.write(&mut sim), Err(Error::Device(_)));
    assert_eq!((fs::read(&path).unwrap(), files_in(folder.path()).len()), (STORED.to_vec(), 1));
}

#[test]
fn a_gif_shows_the_run_in_real_time_and_ends_as_the_picture_does() {
    let folder = tempdir().unwrap();
    command(folder.path(), "run shapes --ticks 58 --size 200x150 --out a.gif --out a.png").assert().success();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let (mut shown, mut delays) = (vec![0_u8; 200 * 150 * 3], Vec::new());
    for frame in options.read_info(fs::File::open(folder.path().join("a.gif")).unwrap()).unwrap() {
        let frame = frame.unwrap();
        delays.push(frame.delay);
        for (old, new) in shown.chunks_mut(3).zip(frame.buffer.chunks(4)).filter(|(_, new)| new[3] > 0) {
            old.copy_from_slice(&new[..3]);
        }
    }
    assert_eq!((delays.len(), delays.iter().sum::<u16>()), (30, 100));
    let mut exact = vec![0; shown.len()];
    let png = png::Decoder::new(std::io::Cursor::new(fs::read(folder.path().join("a.png")).unwrap()));
    png.read_info().unwrap().next_frame(&mut exact).unwrap();
    let errors: Vec<f64> = shown.iter().zip(&exact).map(|(a, b)| a.abs_diff(*b).into()).collect();
    assert!(mean(&errors) < 1.5 && largest(&errors) < 45.0, "{} {}", mean(&errors), largest(&errors));
}
