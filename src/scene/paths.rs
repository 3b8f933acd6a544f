//! Finding the paths in a list of obstacles, where each is a run of segments.

use glam::DVec2;

use super::{Obstacle, Outline};

/// Whether `next` starts where `last` ends, and one `path` could stand for both.
pub fn continues(last: &Obstacle, next: &Obstacle) -> bool {
    let Outline::Segment { ends: [_, joint], thickness } = last.outline else { return false };
    let Outline::Segment { ends: [_, end], .. } = next.outline else { return false };
    let moves_as_one = last.angle == 0.0 && !last.falls && last.turn.is_none_or(|turn| turn.about.is_some());
    moves_as_one && *next == Obstacle { outline: Outline::Segment { ends: [joint, end], thickness }, ..*last }
}

/// The points that a run of joined segments passes through.
pub fn points(run: &[Obstacle]) -> Vec<DVec2> {
    let ends = run.iter().filter_map(|obstacle| match obstacle.outline {
        Outline::Segment { ends, .. } => Some(ends),
        _ => None,
    });
    ends.clone().take(1).map(|[from, _]| from).chain(ends.map(|[_, to]| to)).collect()
}
