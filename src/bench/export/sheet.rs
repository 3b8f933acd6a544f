//! Reports as CSV: one row for each result, trial or timeline point, with the same figures as the JSON.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};

use crate::bench::Comparison;
use crate::bench::report::{Body, Report};

/// Rows of JSON, and the fields that become their columns.
#[derive(Debug)]
pub struct Sheet {
    /// Each column is a path of JSON keys, joined by dots.
    columns: Vec<&'static str>,
    rows: Vec<Value>,
}

/// Adds to `row` the fields of `whole` that it lacks, except arrays.
fn within(whole: &Value, row: impl Serialize) -> Value {
    let mut row = json!(row);
    for (key, value) in whole.as_object().into_iter().flatten().filter(|(_, value)| !value.is_array()) {
        row.as_object_mut().map(|row| row.entry(key).or_insert_with(|| value.clone()));
    }
    row
}

pub fn of_report(report: &Report) -> Sheet {
    let whole = json!(report);
    let (own, rows): (&str, Vec<Value>) = match &report.body {
        Body::Bench(found) => (
            "suite quick score workload balls status reason core median_ms spread balls_per_second \
             ball_ticks_per_second gigabytes_per_second share_of_copy substeps samples_ms",
            Vec::from_iter(found.adapters.iter().flat_map(|scored| {
                found
                    .on(&scored.adapter)
                    .map(|result| within(&whole, within(&json!(scored), result)))
                    .collect::<Vec<_>>()
            })),
        ),
        Body::Stress(found) => (
            "conditions.scene conditions.fps max_balls limited_by balls failed_by frames median_ms percentile_ms \
             set_aside",
            found.trials.iter().map(|trial| within(&whole, trial)).collect(),
        ),
        Body::Soak(_) | Body::Soaks { .. } => (
            "scene balls verdict throttled seconds errors ball_ticks_per_second celsius watts clock_mhz",
            Vec::from_iter(report.body.soaks().iter().flat_map(|found| {
                // Each GPU's last row is its whole soak.
                let soak = within(&whole, found);
                let moments: Vec<Value> = found.timeline.iter().map(|moment| within(&soak, moment)).collect();
                moments.into_iter().chain([soak])
            })),
        ),
    };
    let shared = "label version adapter.index adapter.name adapter.backend".split(' ');
    Sheet { columns: shared.chain(own.split(' ')).collect(), rows }
}

pub fn of_comparison(comparison: &Comparison) -> Sheet {
    let rows = comparison.devices.iter().zip(1..).flat_map(|(device, rank)| {
        let whole = json!({ "rank": rank, "device": device.name, "baseline": comparison.baseline });
        let overall = within(
            &json!({ "name": "overall", "value": device.score }),
            json!(device.overall).as_object().cloned().unwrap_or_default(),
        );
        let results = device.results.iter().map(|entry| json!(entry));
        std::iter::once(overall).chain(results).map(move |row| within(&whole, row))
    });
    Sheet {
        columns: "rank device baseline name value ratio uncertainty verdict".split(' ').collect(),
        rows: rows.collect(),
    }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        // A spreadsheet would run these as formulas, and takes the apostrophe to mean text.
        Value::String(text)
            if text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(char::is_control) =>
        {
            format!("'{text}")
        }
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

impl Sheet {
    pub(super) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", self.columns.join(",").replace("conditions.", "").replace('.', "_"))?;
        // Text is always quoted, so that it stays in one cell where a spreadsheet splits at semicolons too.
        let mut writer = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(out);
        for row in &self.rows {
            writer.write_record(
                self.columns.iter().map(|path| cell(path.split('.').fold(row, |value, key| &value[key]))),
            )?;
        }
        writer.flush()
    }
}
