//! The page of a comparison.

use super::page::{Bars, Block, Page, Table, or_absent};
use crate::bench::Comparison;
use crate::bench::compare::{Difference, Entry, Ranked, Ratio};
use crate::units::{percent, si, three_digits};

/// Up to this uncertainty, a range reaches about as far below its ratio as above it, so one percentage describes it.
const NEARLY_EVEN: f64 = 0.25;

fn times(ratio: Ratio) -> String {
    let verdict = match ratio.verdict {
        Difference::Faster => "faster",
        Difference::None => "no difference",
        Difference::Slower => "slower",
    };
    let (low, high) = ratio.range();
    let range = if ratio.uncertainty <= NEARLY_EVEN {
        format!("±{}", percent(ratio.uncertainty))
    } else {
        format!("({} to {})", three_digits(low), three_digits(high))
    };
    format!("{}x {range}, {verdict}", three_digits(ratio.ratio))
}

fn bar(name: &str, ratio: Ratio, has_range: bool) -> (String, f64, Option<(f64, f64)>, String) {
    (name.into(), ratio.ratio, has_range.then(|| ratio.range()), format!("{}x", three_digits(ratio.ratio)))
}

pub fn page(comparison: &Comparison) -> Page {
    let Comparison { baseline, devices, warnings, .. } = comparison;
    let against =
        |device: &Ranked, ratio| if device.name == *baseline { "baseline".into() } else { or_absent(ratio, times) };
    let ranking = devices.iter().zip(1..).map(|(device, rank)| {
        vec![
            or_absent(device.overall, |_| format!("{rank}")),
            device.name.clone(),
            or_absent(device.score, |score| {
                format!("{}{}", three_digits(score), if device.quick { " (quick)" } else { "" })
            }),
            against(device, device.overall),
            Some(device.adapter.id.name.clone()).filter(|name| !device.name.contains(name)).unwrap_or_default(),
        ]
    });
    let bars = devices.iter().filter_map(|device| Some(bar(&device.name, device.overall?, device.name != *baseline)));
    let mut blocks = Vec::from_iter(warnings.iter().cloned().map(Block::Warning));
    blocks.extend([
        Block::Explanation(
            "Figures are balls a second or, for a search, balls. Each ratio is a device's over the baseline's, give or \
             take twice the drift of their speeds during the runs, as the error bars show. A difference within that is \
             no difference. The overall ratio is the geometric mean over the core results that both have."
                .into(),
        ),
        Block::Heading("Ranking".into()),
        Block::Bars(Bars::with_ranges(bars)),
        Block::Table(Table::new(&[">rank", "device", ">score", "overall", "adapter"], ranking)),
    ]);

    let (base, others): (Vec<&Ranked>, Vec<&Ranked>) = devices.iter().partition(|device| device.name == *baseline);
    for (base, device) in base.iter().cycle().zip(others) {
        blocks.push(Block::Heading(format!("{} against {baseline}", device.name)));
        let results = device.results.iter().filter_map(|entry| Some(bar(&entry.name, entry.ratio?, true)));
        let level = ("baseline".into(), 1.0, None, "1.00x".into());
        blocks.push(Block::Bars(Bars::with_ranges([level].into_iter().chain(results))));
        blocks.push(Block::Table(details(base, device)));
    }
    Page { title: "ballstorm compare".into(), blocks }
}

/// A table of the results that the device shares with the baseline, and of those that it got wrong.
fn details(base: &Ranked, device: &Ranked) -> Table {
    let figure = |entry: &Entry| entry.value.map_or("FAILED".into(), si);
    let rows =
        device.results.iter().filter(|entry| base.entry(entry).is_some() || entry.value.is_none()).map(|entry| {
            vec![entry.name.clone(), or_absent(base.entry(entry), figure), figure(entry), or_absent(entry.ratio, times)]
        });
    Table::new(&["result", ">baseline", ">this", "ratio"], rows)
}
