//! `stress`: the search, and soaks with faults injected through the library.

use std::fs;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use assert_cmd::assert::OutputAssertExt;
use ballstorm::bench::Ending;
use ballstorm::bench::report::{Adapter, Body};
use ballstorm::bench::{Load, Observer, ReportFiles, Soak, soak_together};
use ballstorm::gpu::Gpu;
use ballstorm::scene::Grow;
use ballstorm::sim::{Field, Simulation};
use serde_json::Value;
use tempfile::tempdir;

use crate::benchmarks::{pictures_in, read_json};
use crate::commands::{command, stdout};
use crate::support::*;

/// Calls `harm` at the start of round `harms_in`, and stops the soak at the start of round `stops_in`.
struct Saboteur {
    harm: fn(&Simulation),
    harms_in: u64,
    stops_in: u64,
    round: u64,
    file: PathBuf,
    /// The report as it stood on disk when the last round began.
    on_disk: Option<Value>,
}

impl Observer for Saboteur {
    fn round_started(&mut self, round: u64, sim: &Simulation) {
        (self.round, self.on_disk) = (round, self.file.exists().then(|| read_json(&self.file)));
        if round == self.harms_in {
            (self.harm)(sim);
        }
    }

    fn should_stop(&self) -> bool {
        self.round >= self.stops_in
    }
}

/// Runs a soak that `harm` damages in round `harms_in`. Returns its ending, the final report, and the report that
/// was on disk before the last round.
fn soak(harm: fn(&Simulation), harms_in: u64, stop_on_error: bool) -> (Ending, Value, Option<Value>) {
    let folder = tempdir().unwrap();
    let file = folder.path().join("soak.json");
    let mut scene = Soak::flight(&[]).unwrap();
    scene.set_count(200_000, Grow::None);
    let duration = Duration::from_secs(3600);
    let soak =
        Soak { name: "flight".into(), start: scene.into(), duration, stop_on_error, label: None, memory_share: None };
    let files = ReportFiles::check(std::slice::from_ref(&file)).unwrap();
    let mut saboteur = Saboteur { harm, harms_in, stops_in: 3, round: 0, file, on_disk: None };
    let gpu = Gpu::open(&Default::default()).unwrap();
    let (_, ending) = soak.run(&gpu, Adapter::default(), &files, &mut saboteur).unwrap();
    (ending, read_json(&saboteur.file), saboteur.on_disk)
}

fn flip_a_bit(sim: &Simulation) {
    let (_, masses) = sim.buffers(Field::Mass).next().unwrap();
    let flipped = sim.read(777..778).unwrap()[0].mass.to_bits() ^ 1;
    sim.gpu().queue.write_buffer(masses, 4 * 777, &flipped.to_le_bytes());
}

#[test]
fn a_flipped_bit_fails_the_soak_and_is_on_disk_at_once() {
    let (ending, report, earlier) = soak(flip_a_bit, 2, false);
    assert_eq!((ending, &report["errors"], &report["verdict"]), (Ending::CheckFailed, &1.into(), &"fail".into()));
    assert_eq!(report["faults"][0]["round"], 2);
    assert_eq!(earlier.unwrap()["verdict"], "fail");
}

#[test]
fn rounds_that_agree_but_are_not_where_their_ticks_lead_fail() {
    /// Stops every ball, which is how they would end if no tick ran.
    struct Brake;

    impl Observer for Brake {
        fn round_started(&mut self, _: u64, sim: &Simulation) {
            let (ids, motions) = sim.buffers(Field::Motion).next().unwrap();
            ids.for_each(|id| sim.gpu().queue.write_buffer(motions, 16 * u64::from(id) + 8, &[0; 8]));
        }
    }

    let mut scene = Soak::flight(&[]).unwrap();
    scene.set_count(100, Grow::None);
    let (name, duration) = ("flight".into(), Duration::from_millis(100));
    let soak = Soak { name, start: scene.into(), duration, stop_on_error: false, label: None, memory_share: None };
    let (report, ending) = soak.run(&GPU, Adapter::default(), &ReportFiles::default(), &mut Brake).unwrap();
    let Body::Soak(found) = report.body else { panic!("{report:?}") };
    assert_eq!((ending, found.errors), (Ending::CheckFailed, found.rounds));
    assert_mentions(&found.faults[0].what, &["not every tick ran"]);
}

#[test]
fn a_soak_in_which_nothing_moves_does_not_pass() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("still.toml"), "world.gravity = [0, 0]\nswarm = [{ count = 1 }]").unwrap();
    let soak = command(folder.path(), "stress still.toml --collisions off --balls 9 --soak 1s").assert().code(2);
    assert_mentions(String::from_utf8_lossy(&soak.get_output().stdout), &["Incomplete", "no ball moved"]);
}

#[test]
fn stop_on_error_ends_it_in_that_round() {
    let (ending, report, _) = soak(flip_a_bit, 1, true);
    assert_eq!((ending, &report["rounds"], &report["verdict"]), (Ending::CheckFailed, &2.into(), &"fail".into()));
}

#[test]
fn a_destroyed_device_ends_it_with_a_report() {
    let (ending, report, _) = soak(|sim| sim.gpu().device.destroy(), 1, false);
    assert_eq!((ending, &report["rounds"], &report["verdict"]), (Ending::DeviceFailed, &1.into(), &"fail".into()));
    assert_mentions(&report["reason"], &["lost"]);
}

#[test]
fn an_interrupted_soak_is_incomplete_and_keeps_its_rounds() {
    let (ending, report, _) = soak(|_| (), 0, false);
    assert_eq!((ending, &report["errors"], &report["verdict"]), (Ending::Interrupted, &0.into(), &"incomplete".into()));
    assert_eq!(report["rounds"], 3);
}

#[test]
fn a_sound_soak_passes_with_and_without_contacts() {
    let folder = tempdir().unwrap();
    for load in ["--memory 0.1% --adapter all", "gas --balls 2k"] {
        let soak = command(folder.path(), &format!("stress {load} --soak 1s --out s.json --out s.html")).assert();
        assert_mentions(stdout(soak), &["Pass: 0 errors"]);
        let report = read_json(folder.path().join("s.json"));
        // On a machine with several GPUs, the first load gives a soak for each.
        for soak in report["soaks"].as_array().map_or(std::slice::from_ref(&report), Vec::as_slice) {
            assert!(soak["verdict"] == "pass" && soak["rounds"].as_u64() >= Some(2), "{report}");
        }
        let html = fs::read_to_string(folder.path().join("s.html")).unwrap();
        assert!(html.contains("<svg") && pictures_in(&html) > 0);
    }
}

#[test]
fn the_search_names_its_limit_and_records_its_conditions() {
    let folder = tempdir().unwrap();
    // This world has room for three rows of three balls, and any device draws nine balls within a second.
    let scene = "world = { size = [60, 60], gravity = [0, 0] }\nswarm = [{ count = 1, radius = 10 }]";
    fs::write(folder.path().join("box.toml"), scene).unwrap();
    command(folder.path(), "stress box.toml --grow none --fps 1 --size 32x32 --out s.json --out s.html")
        .assert()
        .success();
    assert_eq!(pictures_in(&fs::read_to_string(folder.path().join("s.html")).unwrap()), 1);
    let report = read_json(folder.path().join("s.json"));
    assert_eq!((&report["max_balls"], &report["limited_by"]), (&9.into(), &"room".into()));
    assert_eq!((&report["conditions"]["size"][0], &report["conditions"]["percentile"]), (&32.into(), &99.into()));

    command(folder.path(), "stress classic --fps 1e6 --out s.json").assert().code(3);
    let report = read_json(folder.path().join("s.json"));
    assert_eq!((&report["max_balls"], &report["limited_by"]), (&0.into(), &"time".into()));
}

#[test]
fn gpus_that_are_soaked_together_run_at_once_and_each_gets_its_own_verdict() {
    /// In its first round, waits until the other GPU has begun one too, and then does its harm.
    struct Partner(Sender<()>, Receiver<()>, fn(&Simulation));

    impl Observer for Partner {
        fn round_started(&mut self, round: u64, sim: &Simulation) {
            if round == 0 {
                self.0.send(()).unwrap();
                self.1.recv_timeout(Duration::from_secs(300)).unwrap();
                self.2(sim);
            }
        }
    }

    let load = |index: usize, count: u64, observer: Box<dyn Observer + Send>| {
        let mut scene = Soak::flight(&[]).unwrap();
        scene.set_count(count, Grow::None);
        let (name, duration) = ("flight".into(), Duration::from_millis(100));
        let soak = Soak { name, start: scene.into(), duration, stop_on_error: true, label: None, memory_share: None };
        let mut adapter = Adapter::default();
        adapter.id.index = index;
        Load { soak, gpu: GPU.clone(), adapter, observer }
    };
    let ((to_first, first), (to_second, second)) = (channel(), channel());
    let loads = vec![
        load(0, 1000, Box::new(Partner(to_second, first, flip_a_bit))),
        load(1, 1000, Box::new(Partner(to_first, second, |_| ()))),
        load(2, 900_000_000_000, Box::new(())),
    ];
    let folder = tempdir().unwrap();
    let files = ReportFiles::check(&["s.json", "s.csv", "s.md"].map(|name| folder.path().join(name))).unwrap();
    assert_eq!(soak_together(loads, None, &files).1, Ending::CheckFailed);

    let report = read_json(folder.path().join("s.json"));
    assert_eq!([0, 1, 2].map(|at| &report["soaks"][at]["verdict"]), ["fail", "pass", "incomplete"]);
    assert_mentions(&report["soaks"][2]["reason"], &["the largest count that would"]);
    let [csv, markdown] = ["s.csv", "s.md"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
    assert_mentions(csv, &["fail", "pass", "incomplete"]);
    assert_mentions(markdown, &["FAIL: 1 error", "Pass: 0 errors", r"Not finished on \#2"]);
    fs::write(folder.path().join("old.json"), include_str!("../fixtures/soak-1.json")).unwrap();
    assert_mentions(stdout(command(folder.path(), "compare old.json s.json").assert()), &["soak of flight", "FAILED"]);
}
