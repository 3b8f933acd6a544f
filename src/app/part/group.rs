//! The geometry of obstacles that the select tool takes as one thing: one alone, a path, or several that turn together.

use glam::DVec2;

use super::{Bounds, direction};
use crate::scene::{Obstacle, Outline, Region, paths};

/// Pivots that are this close, in px, are one. Turning a part or saving it rounds the middles of its obstacles.
const PIVOT_TOLERANCE: f64 = 1e-3;

/// One or more obstacles, at their places of tick 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Group(pub Vec<Obstacle>);

/// Whether two neighbours in the list of obstacles belong to one part.
pub fn belong_together(last: &Obstacle, next: &Obstacle) -> bool {
    let is_as_fast = last.turn.zip(next.turn).is_some_and(|(last, next)| last.speed == next.speed);
    paths::continues(last, next) || (is_as_fast && last.pivot().abs_diff_eq(next.pivot(), PIVOT_TOLERANCE))
}

/// The same obstacle, with the `angle` of a segment worked into its ends.
pub fn straightened(obstacle: Obstacle) -> Obstacle {
    match obstacle.outline {
        Outline::Segment { ends, thickness } if obstacle.angle != 0.0 => {
            let middle = obstacle.outline.middle();
            let ends = ends.map(|end| middle + direction(obstacle.angle).rotate(end - middle));
            Obstacle { outline: Outline::Segment { ends, thickness }, angle: 0.0, ..obstacle }
        }
        _ => obstacle,
    }
}

impl Group {
    pub fn bounds(&self) -> Bounds {
        if let [only] = self.0[..] {
            let figure = only.figure();
            let axis = if figure.half_arc.is_some() { direction(only.angle) } else { figure.axis };
            return Bounds { centre: figure.centre, axis, half_size: figure.half_size + figure.rounding };
        }
        let points = self.0.iter().flat_map(|obstacle| {
            let figure = obstacle.figure();
            figure
                .corners(-figure.rounding)
                .into_iter()
                .flat_map(move |at| [at - figure.rounding, at + figure.rounding])
        });
        let (low, high) = points.fold((DVec2::MAX, DVec2::MIN), |(low, high), at| (low.min(at), high.max(at)));
        Bounds { centre: low.midpoint(high), axis: DVec2::X, half_size: (high - low) / 2.0 }
    }

    pub fn moved(&self, offset: DVec2) -> Self {
        self.mapped(|point| point + offset, 1.0, 0.0)
    }

    /// Turns it about its middle, clockwise on screen.
    pub fn turned(&self, degrees: f64) -> Self {
        let (centre, rotation) = (self.bounds().centre, direction(degrees));
        self.mapped(|point| centre + rotation.rotate(point - centre), 1.0, degrees)
    }

    /// Scales it about its middle. Lines keep their thickness.
    pub fn scaled(&self, factor: f64, round: impl Fn(DVec2) -> DVec2) -> Self {
        let centre = self.bounds().centre;
        self.mapped(|point| round(centre + factor * (point - centre)), factor, 0.0)
    }

    /// Moves each point with `map`, which scales by `factor` and turns by `degrees`. Segments move by their ends, so
    /// that a path stays joined exactly.
    fn mapped(&self, map: impl Fn(DVec2) -> DVec2, factor: f64, degrees: f64) -> Self {
        let each = |&obstacle| {
            let mut obstacle = straightened(obstacle);
            let is_round = matches!(obstacle.outline, Outline::Circle { .. });
            if degrees != 0.0 && !is_round && !matches!(obstacle.outline, Outline::Segment { .. }) {
                obstacle.angle = (obstacle.angle + degrees) % 360.0;
            }
            match &mut obstacle.outline {
                Outline::Segment { ends, .. } => *ends = ends.map(&map),
                Outline::Box(Region { corner, size }) => {
                    (*corner, *size) = (map(*corner + *size / 2.0) - factor * *size / 2.0, factor * *size)
                }
                Outline::Circle { centre, radius } | Outline::Ring { centre, radius, .. } => {
                    (*centre, *radius) = (map(*centre), factor * *radius)
                }
            }
            if let Some(turn) = &mut obstacle.turn {
                turn.about = turn.about.map(&map);
            }
            obstacle
        };
        Self(self.0.iter().map(each).collect())
    }
}

/// An obstacle that stands still where this one is after `tick` ticks and a `fall` of so many px.
pub fn as_seen(obstacle: &Obstacle, tick: u64, fall: f64) -> Obstacle {
    let placed = obstacle.at_tick(tick);
    Obstacle { outline: placed.outline.moved(DVec2::Y * fall), ..placed }
}

/// Points along an obstacle's edge, or along its centre line if it is a line.
pub fn contour(obstacle: &Obstacle) -> Vec<DVec2> {
    const STEPS: u8 = 48;
    let figure = obstacle.figure();
    let arc = |radius: f64, half_arc: f64| {
        let angles = (0..=STEPS).map(|step| half_arc * (2.0 * f64::from(step) / f64::from(STEPS) - 1.0));
        angles.map(|angle| figure.centre + radius * figure.axis.rotate(DVec2::from_angle(angle))).collect()
    };
    let corners = figure.corners(-figure.rounding);
    match figure.half_arc {
        Some(half_arc) => arc(figure.half_size.x, half_arc),
        None if figure.half_size == DVec2::ZERO => arc(figure.rounding, std::f64::consts::PI),
        None if figure.half_size.y == 0.0 => vec![corners[0], corners[2]],
        None => corners.into_iter().chain([corners[0]]).collect(),
    }
}
