//! The page of a soak, on one GPU or on several.

use std::time::Duration;

use indicatif::{HumanBytes, HumanCount};

use super::page::{Block, Lines, Page, Table, or_absent};
use crate::bench::report::{Endurance, Moment, Readings, Report, Verdict};
use crate::units::{percent, si};

fn span(seconds: f64) -> String {
    humantime::format_duration(Duration::from_secs(seconds.round() as u64)).to_string()
}

pub fn page(report: &Report) -> Page {
    let soaks = report.body.soaks();
    let explanation = Block::Explanation(
        "Each round makes the same balls and runs the same ticks, so each must end with the same checksum of every \
         ball. One that does not is an error: the device, its memory or its driver computed wrongly."
            .into(),
    );
    // Where there are several GPUs, each heading and warning says which it is about.
    let on = |found: &Endurance| if soaks.len() > 1 { format!(" on {}", found.adapter.id) } else { String::new() };
    let headlines = soaks.iter().flat_map(|found| headlines(found, &on(found))).collect();
    let body = [explanation].into_iter().chain(soaks.iter().flat_map(|found| details(found, &on(found)))).collect();
    Page::of_report("soak", report, &Vec::from_iter(soaks.iter().map(|found| &found.adapter)), headlines, body)
}

fn headlines(found: &Endurance, on: &str) -> Vec<Block> {
    let verdict = match found.verdict {
        Verdict::Pass => "Pass",
        Verdict::Fail => "FAIL",
        Verdict::Incomplete => "Incomplete",
    };
    let errors = format!("{} error{}", found.errors, if found.errors == 1 { "" } else { "s" });
    let answer = format!("{verdict}: {errors} in {}", span(found.seconds));
    let mut headlines = vec![Block::Headline(answer, found.adapter.id.to_string())];
    headlines.extend(found.reason.as_ref().map(|reason| Block::Warning(format!("Not finished{on}: {reason}."))));
    if found.throttled == Some(true) {
        let advice = "Check its cooling, its power, and other programs.";
        headlines.push(Block::Warning(format!("The work slowed down{on}. {advice}")));
    }
    headlines
}

fn details(found: &Endurance, on: &str) -> Vec<Block> {
    type Reading = fn(&Moment) -> Option<f64>;
    let readings: [(&str, Reading); 4] = [
        ("ball-ticks/s", |moment| Some(moment.ball_ticks_per_second)),
        ("temperature, °C", |moment| moment.readings.celsius),
        ("power, W", |moment| moment.readings.watts),
        ("clock, MHz", |moment| moment.readings.clock_mhz),
    ];
    let (x_name, per_unit) = if found.seconds > 300.0 { ("minutes", 60.0) } else { ("seconds", 1.0) };
    let charts = readings.into_iter().map(|(title, read)| {
        let points = found.timeline.iter().filter_map(|moment| Some((moment.seconds / per_unit, read(moment)?)));
        Lines { title: title.into(), x_name, is_logarithmic: false, series: vec![(title.into(), points.collect())] }
    });
    let charts: Vec<Lines> = charts.filter(|lines| !lines.series[0].1.is_empty()).collect();

    let share = found.memory_share.map(|share| format!(", {} of what was free", percent(share))).unwrap_or_default();
    let facts = [
        ("load", format!("{} balls of {}", HumanCount(found.balls), found.scene)),
        ("memory", format!("{}{share}", HumanBytes(found.memory_bytes))),
        ("rounds", format!("{} of {} ticks", found.rounds, HumanCount(found.ticks_per_round))),
        ("throttled", or_absent(found.throttled, |throttled| if throttled { "yes" } else { "no" }.into())),
    ];
    let ranges = charts.iter().map(|lines| {
        let values = || lines.series[0].1.iter().map(|&(_, value)| value);
        let [low, high] = [values().reduce(f64::min), values().reduce(f64::max)].map(|end| or_absent(end, si));
        vec![lines.title.clone(), format!("{low} to {high}, and {} at the end", or_absent(values().next_back(), si))]
    });
    let has_no_sensor =
        !found.timeline.is_empty() && found.timeline.iter().all(|moment| moment.readings == Readings::default());
    let sensors =
        has_no_sensor.then(|| ("sensors", "none was found, so temperature, power and clock are unknown".into()));
    let facts = facts.into_iter().chain(sensors).map(|(name, fact)| vec![name.into(), fact]);
    let summary = Table::new(&["", ""], facts.chain(ranges));
    let faults =
        found.faults.iter().map(|fault| vec![span(fault.seconds), fault.round.to_string(), fault.what.clone()]);
    vec![
        Block::Heading(format!("The load{on}")),
        Block::Pictures(Vec::from_iter(found.picture.clone())),
        Block::Table(summary),
        Block::Heading(format!("Over time{on}")),
        Block::Lines(charts),
        Block::Heading(format!("Errors{on}")),
        Block::Table(Table::new(&[">after", ">round", "what"], faults)),
    ]
}

#[cfg(test)]
mod tests {
    use crate::bench::report::{Body, Report};
    use crate::bench::terminal_text;

    #[test]
    fn the_page_says_when_no_sensor_was_found() {
        let mut report: Report = serde_json::from_str(include_str!("../../../tests/fixtures/soak-1.json")).unwrap();
        assert!(terminal_text(&report).contains("none was found"));
        let Body::Soak(found) = &mut report.body else { panic!("{report:?}") };
        found.timeline[0].readings.celsius = Some(70.0);
        let text = terminal_text(&report);
        assert!(text.contains("temperature, °C") && !text.contains("none was found"), "{text}");
    }
}
