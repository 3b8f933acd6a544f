//! `compare`, on a stored report of schema 1 and on changed copies of it.

use std::fs;

use assert_cmd::assert::OutputAssertExt;
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::benchmarks::read_json;
use crate::commands::{command, stderr, stdout};
use crate::support::*;

const STORED: &str = include_str!("../fixtures/bench-1.json");

/// Returns the stored report with the samples of every result set to `ms`, 1% less and 1% more.
fn report_taking(ms: f64, label: &str) -> Value {
    let mut report: Value = serde_json::from_str(STORED).unwrap();
    report["label"] = label.into();
    for result in report["results"].as_array_mut().unwrap() {
        result["samples_ms"] = json!([0.99 * ms, ms, 1.01 * ms]);
    }
    report
}

/// Writes the reports to a new folder as 0.json, 1.json and so on.
fn saved(reports: &[Value]) -> TempDir {
    let folder = tempdir().unwrap();
    for (index, report) in reports.iter().enumerate() {
        fs::write(folder.path().join(format!("{index}.json")), report.to_string()).unwrap();
    }
    folder
}

#[test]
fn devices_are_ranked_with_ratios_and_noise_is_no_difference() {
    let folder = saved(&[
        report_taking(10.0, "old"),
        report_taking(20.0, "slow"),
        report_taking(10.3, "same"),
        report_taking(2.5, "fast"),
    ]);
    let ranking = |options: &str| {
        command(folder.path(), &format!("compare 0.json 1.json 2.json 3.json --out c.json {options}"))
            .assert()
            .success();
        let devices = read_json(folder.path().join("c.json"))["devices"].as_array().unwrap().clone();
        assert_near(
            devices[0]["overall"]["uncertainty"].as_f64().unwrap(),
            (2.0 * 0.014826 * 2_f64.sqrt()).exp_m1(),
            1e-6,
        );
        let line = |device: &Value| {
            let (name, overall) = (&device["name"], &device["overall"]);
            format!("{name} {:.2} {}", overall["ratio"].as_f64().unwrap(), overall["verdict"]).replace('"', "")
        };
        devices.iter().map(line).collect::<Vec<_>>()
    };
    assert_eq!(
        ranking(""),
        ["fast 4.00 faster", "old 1.00 no difference", "same 0.97 no difference", "slow 0.50 slower"]
    );
    for baseline in ["SLOW", "1.json", "slo"] {
        assert_eq!(ranking(&format!("--baseline {baseline}"))[0], "fast 8.00 faster");
    }
    let vague = command(folder.path(), "compare 0.json 1.json --baseline llvmpipe").assert().code(2);
    assert_mentions(stderr(vague), &["several", "old", "slow"]);
}

#[test]
fn the_gate_fails_what_is_slower_than_both_noise_and_allowance_or_wrong_or_missing() {
    let changed = |key: &str, value: Value| {
        let mut report = report_taking(10.0, "new");
        report["results"][2][key] = value;
        report
    };
    let cases = [
        (report_taking(10.3, "new"), "1%", 0),
        (report_taking(11.0, "new"), "15%", 0),
        (report_taking(5.0, "new"), "0%", 0),
        (report_taking(11.0, "new"), "5%", 1),
        (changed("samples_ms", json!([12.0, 12.1, 12.2])), "5%", 1),
        (changed("samples_ms", json!([8.0, 12.0, 16.0])), "5%", 0),
        (changed("status", "failed".into()), "5%", 1),
        (changed("status", "skipped".into()), "5%", 1),
    ];
    for (new, allowance, exit) in cases {
        let folder = saved(&[report_taking(10.0, "old"), new]);
        command(folder.path(), &format!("compare 0.json 1.json --fail-slower {allowance}")).assert().code(exit);
        command(folder.path(), "compare 0.json 1.json").assert().success();
    }
}

#[test]
fn the_gate_misses_no_core_result_of_a_baseline_without_a_score_or_of_another_size() {
    let of = |workloads: &[&str], label: &str, is_full: bool| {
        let mut report = report_taking(10.0, label);
        (report["adapters"][0]["score"], report["adapters"][0]["quick"]) = (Value::Null, (!is_full).into());
        let results = report["results"].as_array_mut().unwrap();
        results.retain(|result| workloads.iter().any(|name| result["workload"] == *name));
        for core in results.iter_mut().filter(|result| is_full && result["core"] == true) {
            core["balls"] = 16_000_000.into();
        }
        report
    };
    for is_full in [false, true] {
        let old = of(&["copy", "flight"], "old", is_full);
        let folder = saved(&[old, of(&["copy"], "new", false), of(&["copy", "flight"], "new", false)]);
        let gate = |new: &str| command(folder.path(), &format!("compare 0.json {new} --fail-slower 5%")).assert();
        assert_mentions(stderr(gate("1.json").code(1)), &["flight", "was not measured"]);
        gate("2.json").success();
    }
}

#[test]
fn other_suites_and_versions_are_pointed_out_and_equal_names_told_apart() {
    let mut other = report_taking(10.0, "twin");
    (other["suite"], other["version"]) = (2.into(), "9.9.9".into());
    let printed =
        stdout(command(saved(&[report_taking(10.0, "twin"), other]).path(), "compare 0.json 1.json").assert());
    assert_mentions(printed, &["different suites (1, 2)", "9.9.9", "twin, 0.json", "twin, 1.json"]);
}

#[test]
fn a_damaged_or_newer_report_is_refused_and_none_is_overwritten() {
    let folder = saved(&[report_taking(10.0, "good")]);
    let cases = [
        (STORED[..STORED.len() / 2].to_owned(), "damaged"),
        (String::new(), "damaged"),
        ("[1, 2]".into(), "schema"),
        (STORED.replace("\"results\"", "\"other\""), "results"),
        (report_taking(-1.0, "x").to_string(), "positive samples"),
        (STORED.replace("\"schema\": 1", "\"schema\": 2"), "update ballstorm"),
    ];
    for (text, cause) in cases {
        fs::write(folder.path().join("bad.json"), text).unwrap();
        assert_mentions(
            stderr(command(folder.path(), "compare 0.json bad.json").assert().code(2)),
            &["bad.json", cause],
        );
    }
    fs::write(folder.path().join("saved.json"), format!("\u{feff}{}", STORED.replace('\n', "\r\n"))).unwrap();
    command(folder.path(), "compare 0.json saved.json").assert().success();
    command(folder.path(), "compare 0.json saved.json --out ./0.json").assert().code(2);
    assert_eq!(read_json(folder.path().join("0.json"))["label"], "good");
}

#[test]
fn names_stay_text_in_every_format() {
    const NAME: &str = "=1+1|</script><img src=x> [a](b) *c*\n\u{1b}[2J";
    let folder = saved(&[report_taking(10.0, NAME), report_taking(10.0, "plain")]);
    let printed = stdout(command(folder.path(), "compare 0.json 1.json --out c.html --out c.md --out c.csv").assert());
    let [html, markdown, csv] =
        ["c.html", "c.md", "c.csv"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
    assert!(!printed.contains('\u{1b}') && !html.contains("<img") && html.matches("</script>").count() == 1);
    assert_mentions(markdown, &[r"\=1+1\|&lt;/script&gt;&lt;img src=x&gt; \[a\](b) \*c\*  \[2J |"]);
    let first = csv::Reader::from_reader(csv.as_bytes()).records().next().unwrap().unwrap();
    assert_eq!(&first[1], format!("'{NAME}"));
}

#[test]
fn stored_stress_reports_compare_only_with_their_own_kind() {
    let stored = [include_str!("../fixtures/stress-1.json"), include_str!("../fixtures/soak-1.json")];
    let [search, soak] = stored.map(|text| serde_json::from_str::<Value>(text).unwrap());
    let (mut doubled, mut other_rate) = (search.clone(), search.clone());
    doubled["max_balls"] = (2 * search["max_balls"].as_u64().unwrap()).into();
    other_rate["conditions"]["fps"] = 144.into();
    let folder = saved(&[search, doubled, other_rate, soak]);
    assert_mentions(stdout(command(folder.path(), "compare 0.json 1.json").assert()), &["2.00x", "faster"]);
    assert_mentions(stdout(command(folder.path(), "compare 3.json 3.json").assert()), &["soak of flight"]);
    assert_mentions(stderr(command(folder.path(), "compare 0.json 2.json").assert().code(2)), &["same scene, rate"]);
    assert_mentions(stderr(command(folder.path(), "compare 0.json 3.json").assert().code(2)), &["different kinds"]);
}

#[test]
fn a_run_that_was_busy_for_most_of_its_rounds_is_no_slower_and_keeps_its_warning() {
    let in_rounds = |label, ms: [f64; 8]| {
        let mut report = report_taking(10.0, label);
        for result in report["results"].as_array_mut().unwrap() {
            (result["samples_ms"], result["rounds"]) = (json!(ms), 8.into());
        }
        report
    };
    let mut idle = in_rounds("idle", [10.0; 8]);
    idle["warnings"] = json!([]);
    let folder = saved(&[idle, in_rounds("busy", [20.0, 20.0, 20.0, 10.0, 10.0, 20.0, 20.0, 20.0])]);
    let printed = stdout(command(folder.path(), "compare 0.json 1.json --fail-slower 5% --out c.html").assert());
    assert_mentions(
        &printed,
        &["0.500x (0.210 to 1.19), no difference", "1.json: On #0 llvmpipe", "spread by more than 10%"],
    );
    assert!(!printed.contains("slower") && !printed.contains("0.json:"), "{printed}");
    let html = fs::read_to_string(folder.path().join("c.html")).unwrap();
    assert_eq!(html.matches("class=\"error-bar\"").count(), 1 + 9, "one overall, and one for each result");
}
