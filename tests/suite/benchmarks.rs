//! `bench`: what its reports hold. No test here depends on how long anything took.

use std::cell::RefCell;
use std::fs;
use std::path::Path;
use std::time::Duration;

use assert_cmd::assert::OutputAssertExt;
use ballstorm::bench::Ending;
use ballstorm::bench::report::{Body, Status};
use ballstorm::bench::{Bench, Effort, Observer, Plan, ReportFiles, Trials, WORKLOADS, Workload, stats};
use ballstorm::files::Picture;
use ballstorm::glam::UVec2;
use ballstorm::gpu::{self, Choice};
use ballstorm::wgpu;
use serde_json::Value;
use tempfile::tempdir;

use crate::commands::{command, files_in, json, stderr, stdout};
use crate::support::*;

pub fn read_json(path: impl AsRef<Path>) -> Value {
    serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

/// Counts the pictures of a page, and checks that it needs no other file.
pub fn pictures_in(html: &str) -> usize {
    // These digits are the start of every PNG.
    let pictures = html.matches("src=\"data:image/png;base64,iVBORw0KGg").count();
    assert!(html.matches("src=").count() == pictures && !html.contains("href="), "the page needs another file");
    pictures
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn a_quick_run_checks_every_workload_and_scores_the_core() {
    let folder = tempdir().unwrap();
    let printed = stdout(command(folder.path(), "bench --quick --label desk --out r.json --out r.html").assert());
    assert_mentions(printed, &["Quick score", "draw-small *"]);
    let report = read_json(folder.path().join("r.json"));
    assert_eq!((&report["schema"], &report["suite"], &report["label"]), (&1.into(), &2.into(), &"desk".into()));

    let results = report["results"].as_array().unwrap();
    assert!(results.iter().map(|result| result["workload"].as_str().unwrap()).eq(WORKLOADS.iter().map(Workload::name)));
    let mut core = Vec::new();
    for result in results {
        assert_eq!((&result["status"], &result["reason"]), (&"ok".into(), &Value::Null), "{result}");
        let samples: Vec<f64> = serde_json::from_value(result["samples_ms"].clone()).unwrap();
        let rate = result["balls"].as_f64().unwrap() / stats::median(&samples) * 1e3;
        assert!(samples.len() >= 8 && samples.len().is_multiple_of(8) && result["rounds"] == 8, "{result}");
        assert!(result["adapter"]["name"].is_string());
        let ticks = ["flight", "gas", "pile", "frame"].contains(&result["workload"].as_str().unwrap());
        assert_eq!(result["ball_ticks_per_second"].as_f64(), ticks.then_some(rate));
        core.extend((result["core"] == true).then_some(rate));
    }
    let adapter = &report["adapters"][0];
    assert_eq!((core.len(), &adapter["quick"]), (5, &true.into()));
    assert_near(adapter["score"].as_f64().unwrap() / core.iter().product::<f64>().powf(0.2) * 1e6, 1, 1e-9);
    assert_eq!(results[0]["share_of_copy"], 1.0);
    assert_eq!(report["warnings"].to_string().contains("software adapter"), adapter["kind"] == "software");
    assert_eq!(report["warnings"].to_string().contains("debug build"), cfg!(debug_assertions));

    let html = fs::read_to_string(folder.path().join("r.html")).unwrap();
    assert_eq!(pictures_in(&html), 5);
    assert!(html.len() < 1 << 20, "the page takes {} bytes", html.len());
    assert_mentions(stdout(command(folder.path(), "compare r.json r.html").assert()), &["1.00x", "no difference"]);
}

#[test]
fn a_scene_is_timed_on_every_adapter_over_the_ticks_that_run_times() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    fs::write(&path, "world.size = [200, 200]\nswarm = [{ count = 200, speed = [0, 300] }]").unwrap();
    let mut bench =
        command(folder.path(), "bench --quick --ticks 12 --adapter all --out r.json --out r.csv --out r.html --scene");
    bench.arg(&path).assert().success();
    let report = read_json(folder.path().join("r.json"));
    assert!(!report.to_string().contains(folder.path().file_name().unwrap().to_str().unwrap()), "it names a folder");
    let html = fs::read_to_string(folder.path().join("r.html")).unwrap();
    assert_eq!(pictures_in(&html), 1, "one picture serves every adapter");

    let adapters = json(folder.path(), "adapters --json");
    let results = report["results"].as_array().unwrap();
    assert_eq!(results.len(), adapters.as_array().unwrap().len());
    for (index, result) in results.iter().enumerate() {
        let run = json(folder.path(), &format!("run mine.toml --ticks 12 --json --adapter {index}"));
        assert_eq!((&result["substeps"], &result["repeats"]), (&run["substeps"], &run["ticks"]));
        assert_eq!(result["adapter"]["backend"], adapters[index]["backend"]);
        assert_eq!(report["adapters"][index]["score"], Value::Null);
    }
    let mut csv = csv::Reader::from_path(folder.path().join("r.csv")).unwrap();
    let balls = csv.headers().unwrap().iter().position(|name| name == "balls").unwrap();
    assert!(csv.records().map(|row| row.unwrap()[balls].to_owned()).eq(vec!["200"; results.len()]));
}

#[test]
fn where_nothing_fits_it_is_skipped_with_the_reason_and_an_old_report_stays() {
    let folder = tempdir().unwrap();
    let too_many = || command(folder.path(), "bench --scene storm --balls 900B --out r.json").assert().code(3);
    too_many();
    let result = &read_json(folder.path().join("r.json"))["results"][0];
    assert_eq!(
        [&result["status"], &result["samples_ms"], &result["median_ms"]],
        [&"skipped".into(), &Value::Null, &Value::Null]
    );
    assert_mentions(&result["reason"], &["the largest count that would"]);
    fs::write(folder.path().join("r.json"), "precious").unwrap();
    too_many();
    assert_eq!(fs::read_to_string(folder.path().join("r.json")).unwrap(), "precious");
}

/// Stops a benchmark once a progress message contains the text. The flag records that one did.
struct StopsAt(&'static str, bool);

impl Observer for StopsAt {
    fn progress(&mut self, _: Option<f64>, doing: &str) {
        self.1 |= doing.contains(self.0);
    }

    fn should_stop(&self) -> bool {
        self.1
    }
}

#[test]
fn an_interrupted_run_keeps_what_was_measured_and_has_no_score() {
    let adapters =
        Choice::default().all(&gpu::instance(wgpu::InstanceDescriptor::new_without_display_handle())).unwrap();
    let bench = Bench { plan: Plan::Workloads(WORKLOADS[1..].to_vec()), quick: true, portable: true, label: None };
    let (report, exit) = bench.run(&adapters, &ReportFiles::default(), &mut StopsAt("gas", false)).unwrap();
    let Body::Bench(found) = report.body else { panic!("{report:?}") };
    assert_eq!((exit, found.results[0].status, found.adapters[0].score), (Ending::Interrupted, Status::Ok, None));
    assert!(found.results[1..].iter().all(|result| result.reason.as_deref() == Some("interrupted")));
    let [flight] = &found.pictures[..] else { panic!("{} pictures", found.pictures.len()) };
    assert!(flight.scene == "flight" && flight.picture.pixels.iter().any(|&pixel| pixel != flight.picture.pixels[0]));
    assert_eq!(found.results[0].stages, None, "portable limits have no timestamps");
}

#[test]
fn a_wrong_result_is_no_timing() {
    let cooling = colliding_scene("size = [200, 200]; gravity = [0, 0]", "[[swarm]]; count = 400; speed = 200");
    let error = Trials::new(&GPU, Effort::QUICK, &mut ()).gas(&cooling, None).unwrap_err();
    assert_eq!(Ending::of(&error), Ending::CheckFailed);
    assert_mentions(error, &["energy changed"]);
}

#[test]
fn ticks_from_a_checkpoint_repeat_exactly_and_taking_it_changes_nothing() {
    let scene = colliding_scene("size = [120, 300]", "[[swarm]]; count = 400; radius = [2, 4]; retention = 0.3");
    let checksum = |sim: &mut ballstorm::sim::Simulation, ticks| {
        sim.advance(ticks).unwrap();
        (sim.tick(), sim.substeps(), sim.measure().unwrap().checksum)
    };
    let (mut sim, expected) = (start(&scene), checksum(&mut start(&scene), 90));
    sim.advance(50).unwrap();
    let checkpoint = sim.checkpoint().unwrap();
    for _ in 0..2 {
        assert_eq!(checksum(&mut sim, 40), expected);
        sim.restore(&checkpoint).unwrap();
    }
}

#[test]
fn options_that_cannot_apply_are_refused_before_any_work() {
    let folder = tempdir().unwrap();
    assert_mentions(stdout(command(folder.path(), "bench --list").assert()), &["pile", "16M*", "Suite 2"]);
    let cases: &[(&str, &[&str])] = &[
        ("bench --only flihgt", &["`flight`"]),
        ("bench --balls 5k", &["--scene"]),
        ("bench --scene gas --ticks 0", &["1 or more"]),
        ("bench --out r.png", &[".json, .csv, .md or .html"]),
        ("bench --out nowhere/r.json", &["nowhere"]),
        ("run --adapter all", &["only `bench`"]),
        ("stress --balls 5k", &["--soak"]),
        ("stress --fps 0", &["from 1"]),
        ("stress --memory 50%", &["--soak"]),
        ("stress --soak 1m --memory 0.5", &["% sign"]),
        ("stress --soak 1m --fps 30", &["--fps"]),
        ("stress --soak 10", &["10m"]),
    ];
    for (arguments, parts) in cases {
        assert_mentions(stderr(command(folder.path(), arguments).assert().code(2).stdout("")), parts);
    }
    assert!(files_in(folder.path()).is_empty());
}

#[test]
fn a_watcher_sees_the_balls_and_changes_none_of_the_work() {
    #[derive(Default)]
    struct Watcher(RefCell<Vec<(Option<Picture>, String)>>);

    impl Observer for Watcher {
        fn wants_picture(&self) -> Option<UVec2> {
            Some(UVec2::new(64, 48))
        }

        fn show(&self, picture: Option<Picture>, figures: &str) {
            self.0.borrow_mut().push((picture, figures.into()));
        }
    }

    let gas =
        colliding_scene("size = [200, 200]; gravity = [0, 0]", "[[swarm]]; count = 50; speed = 200; retention = 1");
    let hasty = Effort { warm_up: Duration::ZERO, budget: Duration::ZERO };
    let mut watcher = Watcher::default();
    let [watched, alone] = [&mut watcher as &mut dyn Observer, &mut ()]
        .map(|observer| Trials::new(&GPU, hasty, observer).gas(&gas, None).unwrap());
    assert_eq!((watched.quality, watched.substeps), (alone.quality, alone.substeps));
    let seen = watcher.0.into_inner();
    assert_eq!(seen.len(), watched.samples.ms.len());
    let (Some(picture), figures) = &seen[0] else { panic!("{seen:?}") };
    assert!(picture.size == UVec2::new(64, 48) && picture.pixels.iter().any(|&pixel| pixel != picture.pixels[0]));
    assert_mentions(figures, &["ms", "balls/s"]);
}

#[test]
#[cfg(target_os = "linux")]
fn watching_without_a_display_is_refused() {
    let folder = tempdir().unwrap();
    let refusal = stderr(command(folder.path(), "bench --quick --watch --out r.json").assert().code(3));
    assert_mentions(refusal, &["cannot open a window", "leave out --watch"]);
    assert!(files_in(folder.path()).is_empty());
}
