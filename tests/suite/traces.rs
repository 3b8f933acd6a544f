//! `--trace` with every ball. python/tests reads the same files with ASE.

use std::fs;

use assert_cmd::assert::OutputAssertExt;
use tempfile::tempdir;

use crate::commands::command;
use crate::support::*;

/// It starts empty, and erases enough balls for the store to be compacted.
const STREAM: &str = "
world = { size = [400, 200], collisions = false }
emitter = { position = [200, 20], width = 300, rate = 3000, radius = [1, 2], velocity = [[-50, 50], 200] }
sink = { box = [0, 150, 400, 50] }";

/// Each frame's comment line and the cells of its balls. It fails if a frame has fewer lines than its count says.
fn frames(xyz: &str) -> Vec<(&str, Vec<Vec<&str>>)> {
    let mut lines = xyz.lines();
    Vec::from_iter(std::iter::from_fn(|| {
        let count: usize = lines.next()?.parse().unwrap();
        Some((lines.next().unwrap(), (0..count).map(|_| lines.next().unwrap().split(' ').collect()).collect()))
    }))
}

fn run_stream<const N: usize>(arguments: &str, files: [&str; N]) -> [String; N] {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("stream.toml"), STREAM).unwrap();
    command(folder.path(), &format!("run stream.toml --ticks 70 --every 7 {arguments}")).assert().success();
    files.map(|name| fs::read_to_string(folder.path().join(name)).unwrap())
}

#[test]
fn each_frame_has_the_balls_that_exist_at_its_tick() {
    let [xyz, stats] = run_stream("--trace t.xyz --ids all --stats s.csv", ["t.xyz", "s.csv"]);
    let frames = frames(&xyz);
    assert_eq!(Vec::from_iter(frames.iter().map(|(_, balls)| balls.len() as f64)), column(&stats, "balls"));
    assert!(frames[0].1.is_empty() && frames[10].1[0][4].parse::<u32>().unwrap() > 2000);
    assert_mentions(frames[3].0, &[r#"Lattice="400 0 0 0 200 0 0 0 1""#, "Time=0.35 Timestep=21"]);
}

#[test]
fn the_last_frame_has_the_numbers_of_an_export() {
    let [xyz, export] = run_stream("--trace t.xyz --ids all --out end.csv", ["t.xyz", "end.csv"]);
    let (_, last) = frames(&xyz).pop().unwrap();
    for (name, index) in [("x", 1), ("y", 2), ("id", 4), ("radius", 5), ("vx", 6), ("vy", 7)] {
        let traced = Vec::from_iter(last.iter().map(|cells| cells[index].parse::<f64>().unwrap()));
        assert_eq!(traced, column(&export, name), "{name}");
    }
}

#[test]
fn listed_ids_appear_while_their_balls_exist_in_both_formats() {
    let [all, stats] = run_stream("--trace t.csv --ids all --stats s.csv", ["t.csv", "s.csv"]);
    let mut expected = column(&all, "id");
    assert_eq!(expected.len() as f64, column(&stats, "balls").iter().sum::<f64>());
    expected.retain(|&id| id == 5.0 || (1500.0..=1600.0).contains(&id));

    let [xyz] = run_stream("--trace t.xyz --ids 1500-1600,5,900000", ["t.xyz"]);
    let listed = frames(&xyz).into_iter().flat_map(|(_, balls)| balls).map(|cells| cells[4].parse::<f64>().unwrap());
    assert!(expected.len() > 200);
    assert_eq!(Vec::from_iter(listed), expected);
}
