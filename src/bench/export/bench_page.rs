//! The page of a benchmark.

use super::page::{ABSENT, Bar, Bars, Block, Lines, Page, Table, or_absent};
use crate::bench::references::Reference;
use crate::bench::report::{BenchResults, Outcome, Report, Scored, Status};
use crate::bench::{SUITE, WORKLOADS, Workload};
use crate::units::{percent, short_count, si, three_digits};

pub fn page(report: &Report, found: &BenchResults, references: &[Reference]) -> Page {
    let mut body = vec![Block::Explanation(format!(
        "Higher is faster. The score is the geometric mean of the core results, marked *, in millions of balls a \
         second. Scores compare within one suite, here suite {}, and quick ones only with each other. To rank this \
         machine against another, run: ballstorm compare this.html other.html",
        found.suite
    ))];
    body.extend(side_by_side(found, references));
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

/// The scores of this run among the references that they compare with, highest first.
fn side_by_side(found: &BenchResults, references: &[Reference]) -> Vec<Block> {
    let own: Vec<(&Scored, f64)> = found.adapters.iter().filter_map(|each| Some((each, each.score?))).collect();
    let Some(&(first, first_score)) = own.first() else { return Vec::new() };
    let comparable = references.iter().filter(|reference| found.suite == SUITE && reference.quick == first.quick);
    let mut all: Vec<(String, f64, Option<&Reference>)> =
        own.iter().map(|(each, score)| (format!("this run, {}", each.adapter.id), *score, None)).collect();
    all.extend(comparable.map(|reference| (reference.name.clone(), reference.score, Some(reference))));
    if all.len() == 1 {
        return Vec::new();
    }
    all.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut bars = Bars::side_by_side(all.iter().map(|(name, score, _)| (name.clone(), *score, three_digits(*score))));
    for (bar, (.., reference)) in bars.rows.iter_mut().zip(&all) {
        // A reference takes the second colour, so that this run stands out.
        bar.parts[0].0 = usize::from(reference.is_some());
    }
    let rows = all.iter().map(|(name, score, reference)| {
        let (hardware, measured) = reference.map(|it| (it.hardware.clone(), it.measured.clone())).unwrap_or_default();
        vec![name.clone(), three_digits(*score), format!("{}x", three_digits(score / first_score)), hardware, measured]
    });
    let table = Table::new(&["device", ">score", ">ratio", "reference hardware", "measured with"], rows);
    vec![Block::Heading("Scores side by side".into()), Block::Bars(bars), Block::Table(table)]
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

#[cfg(test)]
mod tests {
    use super::super::text::terminal;
    use super::*;
    use crate::bench::report::Body;

    #[test]
    fn a_score_stands_only_beside_references_of_its_own_suite_and_size() {
        let report: Report = serde_json::from_str(include_str!("../../../tests/fixtures/bench-1.json")).unwrap();
        let Body::Bench(stored) = &report.body else { panic!("{report:?}") };
        let reference = |name: &str, factor: f64, quick| Reference {
            name: name.into(),
            hardware: format!("the card of {name}"),
            measured: String::new(),
            score: factor * stored.adapters[0].score.unwrap(),
            quick,
        };
        let references =
            [reference("slower", 0.5, true), reference("faster", 2.0, true), reference("other size", 3.0, false)];
        let text = |suite, references| terminal(&page(&report, &BenchResults { suite, ..stored.clone() }, references));

        let shown = text(SUITE, &references);
        let order = ["2.00x the card of faster", "this run", "0.500x the card of slower"].map(|part| shown.find(part));
        assert!(order[0].is_some() && order.is_sorted() && !shown.contains("other size"), "{shown}");
        assert!([text(SUITE - 1, &references), text(SUITE, &[])].iter().all(|text| !text.contains("side by side")));
    }
}
