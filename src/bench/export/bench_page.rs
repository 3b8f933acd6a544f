//! The page of a benchmark.

use super::page::{ABSENT, Bar, Bars, Block, Lines, Page, Table, or_absent};
use crate::bench::report::{BenchResults, Outcome, Report, Scored, Status};
use crate::bench::{WORKLOADS, Workload};
use crate::units::{percent, short_count, si, three_digits};

pub fn page(report: &Report, found: &BenchResults) -> Page {
    let mut body = vec![Block::Explanation(format!(
        "Higher is faster. The score is the geometric mean of the core results, marked *, in millions of balls a \
         second. Scores compare within one suite, here suite {}, and quick ones only with each other. To rank this \
         machine against another, run: ballstorm compare this.html other.html",
        found.suite
    ))];
    let scored = found.adapters.iter().filter_map(|each| Some((each.adapter.id.to_string(), each.score?)));
    if scored.clone().count() > 1 {
        body.push(Block::Heading("Devices side by side".into()));
        body.push(Block::Bars(Bars::side_by_side(scored.map(|(name, score)| (name, score, three_digits(score))))));
    }
    body.extend([Block::Heading("The scenes".into()), Block::Pictures(found.pictures.clone())]);
    let charts: Vec<Lines> = WORKLOADS.iter().filter_map(|workload| against_count(found, workload)).collect();
    if !charts.is_empty() {
        body.push(Block::Heading("Throughput against count".into()));
        body.push(Block::Explanation(
            "Balls a second, on logarithmic axes. A line rises until there are enough balls to fill the device, and \
             may fall where they outgrow its caches."
                .into(),
        ));
        body.push(Block::Lines(charts));
    }
    for Scored { adapter, .. } in &found.adapters {
        body.push(Block::Heading(format!("Results of {}", adapter.id)));
        body.push(Block::Table(results(found.on(adapter))));
        body.push(Block::Heading(format!("Where the GPU's time goes on {}", adapter.id)));
        body.push(Block::Bars(stages(found.on(adapter))));
    }
    let known = WORKLOADS.iter().filter(|known| found.results.iter().any(|result| result.workload == known.name()));
    body.extend([
        Block::Heading("How to read the results".into()),
        Block::Explanation(
            "Time is the median wall time of one operation, with the GPU waited for. Spread is how much the samples \
             differed. GB/s counts the bytes that the operation must move, and is compared with the plain copy; a \
             small count can pass 100% from the caches. Every result was checked, and a wrong one is marked as failed."
                .into(),
        ),
        Block::Reference(Table::new(
            &["workload", "one operation is"],
            known.map(|workload| vec![workload.name().into(), workload.summary.into()]),
        )),
    ]);
    let adapters: Vec<_> = found.adapters.iter().map(|scored| &scored.adapter).collect();
    let headlines = found.adapters.iter().map(|scored| headline(found, scored)).collect();
    Page::of_report("bench", report, &adapters, headlines, body)
}

fn headline(found: &BenchResults, Scored { adapter, score, quick }: &Scored) -> Block {
    let failed = found.on(adapter).filter(|result| result.status == Status::Failed).count();
    let answer = match (score, failed) {
        (Some(score), _) => format!("{} {}", if *quick { "Quick score" } else { "Score" }, three_digits(*score)),
        (None, 0) => "No score, as not all of the core ran".into(),
        (None, _) => format!("No score: {failed} failed"),
    };
    Block::Headline(answer, adapter.id.to_string())
}

fn results<'a>(results: impl Iterator<Item = &'a Outcome>) -> Table {
    let row = |result: &Outcome| {
        let reason = result.reason.as_deref().unwrap_or(ABSENT);
        let note = match result.status {
            Status::Ok => String::new(),
            Status::Skipped => format!("skipped: {reason}"),
            Status::Failed => format!("FAILED: {reason}"),
        };
        vec![
            format!("{}{}", result.workload, if result.core { " *" } else { "" }),
            short_count(result.balls),
            or_absent(result.median_ms, three_digits),
            or_absent(result.spread, percent),
            or_absent(result.balls_per_second, si),
            or_absent(result.gigabytes_per_second, three_digits),
            or_absent(result.share_of_copy, percent),
            or_absent(result.substeps, |substeps| format!("{substeps:.1}")),
            note,
        ]
    };
    let headings = ["workload", ">balls", ">ms", ">spread", ">balls/s", ">GB/s", ">of copy", ">substeps", "note"];
    Table::new(&headings, results.map(row))
}

fn against_count(found: &BenchResults, workload: &Workload) -> Option<Lines> {
    let series = found.adapters.iter().map(|Scored { adapter, .. }| {
        let own = found.on(adapter).filter(|result| result.workload == workload.name());
        (
            adapter.id.to_string(),
            own.filter_map(|result| Some((result.balls as f64, result.rate()?))).collect::<Vec<_>>(),
        )
    });
    let lines =
        Lines { title: workload.name().into(), x_name: "balls", is_logarithmic: true, series: series.collect() };
    lines.series.iter().any(|(_, points)| points.len() > 1).then_some(lines)
}

/// A bar of stage times for each workload, at the largest count that has them.
fn stages<'a>(results: impl Iterator<Item = &'a Outcome>) -> Bars {
    let timed: Vec<_> = results.filter_map(|result| Some((result, result.stages.as_ref()?))).collect();
    let mut bars = Bars { legend: Vec::new(), rows: Vec::new() };
    for (result, stages) in timed.chunk_by(|a, b| a.0.workload == b.0.workload).filter_map(<[_]>::last) {
        let total: f64 = stages.iter().map(|stage| stage.ms).sum();
        let parts = stages.iter().map(|stage| {
            let place = bars.legend.iter().position(|name| *name == stage.name).unwrap_or_else(|| {
                bars.legend.push(stage.name.clone());
                bars.legend.len() - 1
            });
            (place, stage.ms / total)
        });
        let bar = Bar {
            name: result.title(),
            parts: parts.collect(),
            range: None,
            figure: format!("{} ms", three_digits(total)),
        };
        bars.rows.push(bar);
    }
    bars
}
