//! The measured results that ship with the program, so that a score has something to stand beside.

use include_dir::{Dir, include_dir};

use super::SUITE;
use super::report::{Body, Report};

static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/references");

/// One adapter's score in a shipped report.
#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    /// The report's label.
    pub name: String,
    /// The adapter, its driver and the CPU.
    pub hardware: String,
    /// The version of ballstorm, and the day.
    pub measured: String,
    pub score: f64,
    pub quick: bool,
}

/// The shipped references of the current suite. A test ensures that no file is left out for being unfit.
pub fn shipped() -> Vec<Reference> {
    files().filter_map(|(_, text)| references_in(text).ok()).flatten().collect()
}

/// The name and the text of each report in the folder.
fn files() -> impl Iterator<Item = (&'static std::path::Path, &'static str)> {
    let reports = FOLDER.files().filter(|file| file.path().extension().is_some_and(|extension| extension == "json"));
    reports.map(|file| (file.path(), file.contents_utf8().unwrap_or_default()))
}

/// The scores of a report, or why it cannot serve as a reference.
fn references_in(text: &str) -> Result<Vec<Reference>, String> {
    let report = Report::parse(text)?;
    let Body::Bench(found) = &report.body else { return Err("it is not from `ballstorm bench`".into()) };
    (found.suite == SUITE).ok_or_else(|| format!("it is of suite {}, and the current one is {SUITE}", found.suite))?;
    (!report.debug_build).ok_or("it is from a debug build")?;
    let name = report.label.as_ref().ok_or("it has no label to name its hardware")?;
    let scored = found.adapters.iter().filter_map(|scored| {
        let (adapter, cpu) = (&scored.adapter, report.machine.cpu.as_deref().unwrap_or("an unknown CPU"));
        let limits = if adapter.limits.portable { ", portable limits" } else { "" };
        Some(Reference {
            name: if found.adapters.len() > 1 { format!("{name}, {}", adapter.id) } else { name.clone() },
            hardware: format!("{} on {}{limits}, {}, with {cpu}", adapter.id.name, adapter.id.backend, adapter.driver),
            measured: format!("{}, {}", report.version, report.created.split('T').next().unwrap_or_default()),
            score: scored.score.filter(|&score| score > 0.0)?,
            quick: scored.quick,
        })
    });
    Some(scored.collect::<Vec<_>>()).filter(|all| !all.is_empty()).ok_or("it has no score".into())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn a_reference_is_a_labelled_score_of_this_suite_and_every_shipped_file_is_one() {
        let mut fit: Value = serde_json::from_str(include_str!("../../tests/fixtures/bench-1.json")).unwrap();
        (fit["suite"], fit["label"], fit["debug_build"]) = (SUITE.into(), "desk".into(), false.into());
        let [found] = &references_in(&fit.to_string()).unwrap()[..] else { panic!("{fit}") };
        assert!(found.name == "desk" && found.quick && fit["adapters"][0]["score"] == found.score);
        assert!(
            found.hardware.contains("llvmpipe") && found.hardware.contains(fit["machine"]["cpu"].as_str().unwrap())
        );

        let flaws = [
            ("/suite", json!(1), "suite 1"),
            ("/label", Value::Null, "label"),
            ("/debug_build", json!(true), "debug"),
            ("/adapters/0/score", Value::Null, "no score"),
            ("/results", Value::Null, "damaged"),
        ];
        for (place, value, reason) in flaws {
            let mut unfit = fit.clone();
            *unfit.pointer_mut(place).unwrap() = value;
            assert!(references_in(&unfit.to_string()).unwrap_err().contains(reason), "{place}");
        }
        for (path, text) in files() {
            assert_eq!(references_in(text).err(), None, "references/{}", path.display());
        }
    }
}
