//! The pages of a search for the most balls, and of a soak.

use std::time::Duration;

use indicatif::{HumanBytes, HumanCount};

use super::page::{Block, Lines, Page, Table, or_absent};
use crate::bench::report::{Bound, Capacity, Endurance, Moment, Report, Trial, Verdict};
use crate::units::{percent, si, three_digits};

fn bound_name(bound: Bound) -> &'static str {
    match bound {
        Bound::Time => "time",
        Bound::Memory => "memory",
        Bound::Room => "the room in the scene",
    }
}

pub fn capacity_page(report: &Report, found: &Capacity) -> Page {
    let (given, [width, height]) = (&found.conditions, found.conditions.size);
    let count = HumanCount(found.max_balls.unwrap_or(0));
    let answer = match (found.limited_by, found.max_balls) {
        (Some(bound), _) => format!("{count} balls at {} fps, limited by {}", given.fps, bound_name(bound)),
        (None, Some(_)) => format!("Unfinished: at least {count} balls at {} fps", given.fps),
        (None, None) => "Unfinished".into(),
    };
    let about = format!("{} at {width}x{height}, on {}", given.scene, found.adapter.id);
    let mut headlines = vec![Block::Headline(answer, about)];
    headlines.extend(found.reason.clone().map(Block::Warning));

    let mut by_count: Vec<&Trial> = found.trials.iter().filter(|trial| !trial.set_aside).collect();
    by_count.sort_by_key(|trial| trial.balls);
    let line = |name: String, ms: &dyn Fn(&Trial) -> Option<f64>| {
        (name, by_count.iter().filter_map(|trial| Some((trial.balls as f64, ms(trial)?))).collect())
    };
    let slowest = format!("{}th percentile", given.percentile);
    let series = vec![
        line(slowest.clone(), &|trial| trial.percentile_ms),
        line("median".into(), &|trial| trial.median_ms),
        line("allowed".into(), &|_| Some(1e3 / given.fps)),
    ];
    let row = |trial: &Trial| {
        vec![
            HumanCount(trial.balls).to_string(),
            trial.frames.to_string(),
            or_absent(trial.median_ms, three_digits),
            or_absent(trial.percentile_ms, three_digits),
            trial.failed_by.map_or("holds".into(), |bound| format!("fails by {}", bound_name(bound))),
            if trial.set_aside { "set aside" } else { "" }.into(),
        ]
    };
    let headings = [">balls", ">frames", ">median ms", &format!(">{slowest} ms"), "result", "note"];
    let body = vec![
        Block::Explanation(format!(
            "A frame is one tick, drawn without a window and waited for. A count holds if, after {} frames of \
             warm-up, {}% of {} frames take at most {} ms. The answer held twice, and half as many again did not. \
             The world follows the count as --grow {} says.",
            given.warm_up_frames,
            given.percentile,
            given.frames,
            three_digits(1e3 / given.fps),
            given.grow
        )),
        Block::Heading("Trials".into()),
        Block::Lines(vec![Lines { title: "ms a frame".into(), x_name: "balls", is_logarithmic: true, series }]),
        Block::Table(Table::new(&headings, found.trials.iter().map(row))),
    ];
    Page::of_report("stress", report, &[&found.adapter], headlines, body)
}

fn span(seconds: f64) -> String {
    humantime::format_duration(Duration::from_secs(seconds.round() as u64)).to_string()
}

pub fn soak_page(report: &Report, found: &Endurance) -> Page {
    let verdict = match found.verdict {
        Verdict::Pass => "Pass",
        Verdict::Fail => "FAIL",
        Verdict::Incomplete => "Incomplete",
    };
    let errors = format!("{} error{}", found.errors, if found.errors == 1 { "" } else { "s" });
    let answer = format!("{verdict}: {errors} in {}", span(found.seconds));
    let mut headlines = vec![Block::Headline(answer, found.adapter.id.to_string())];
    headlines.extend(found.reason.as_ref().map(|reason| Block::Warning(format!("Not finished: {reason}."))));
    if found.throttled == Some(true) {
        headlines
            .push(Block::Warning("The device slowed down. Check its cooling, its power, and other programs.".into()));
    }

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
    let summary = Table::new(&["", ""], facts.into_iter().map(|(name, fact)| vec![name.into(), fact]).chain(ranges));
    let mut body = vec![
        Block::Explanation(
            "Each round makes the same balls and runs the same ticks, so each must end with the same checksum of every \
             ball. One that does not is an error: the device, its memory or its driver computed wrongly."
                .into(),
        ),
        Block::Table(summary),
        Block::Heading("Over time".into()),
        Block::Lines(charts),
        Block::Heading("Errors".into()),
    ];
    let faults =
        found.faults.iter().map(|fault| vec![span(fault.seconds), fault.round.to_string(), fault.what.clone()]);
    body.push(Block::Table(Table::new(&[">after", ">round", "what"], faults)));
    Page::of_report("soak", report, &[&found.adapter], headlines, body)
}
