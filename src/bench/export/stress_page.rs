//! The page of a search for the most balls.

use indicatif::HumanCount;

use super::page::{Block, Lines, Page, Table, or_absent};
use crate::bench::report::{Bound, Capacity, Report, Trial};
use crate::units::three_digits;

fn bound_name(bound: Bound) -> &'static str {
    match bound {
        Bound::Time => "time",
        Bound::Memory => "memory",
        Bound::Room => "the room in the scene",
    }
}

pub fn page(report: &Report, found: &Capacity) -> Page {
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
        Block::Pictures(Vec::from_iter(found.picture.clone())),
        Block::Heading("Trials".into()),
        Block::Lines(vec![Lines { title: "ms a frame".into(), x_name: "balls", is_logarithmic: true, series }]),
        Block::Table(Table::new(&headings, found.trials.iter().map(row))),
    ];
    Page::of_report("stress", report, &[&found.adapter], headlines, body)
}
