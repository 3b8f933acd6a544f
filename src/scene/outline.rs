//! The shapes that an obstacle may have.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Region;
use super::limits::{self, Flaw, Limit};

/// An obstacle's shape and position, in px.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outline {
    /// An axis-aligned rectangle.
    Box(Region),
    /// A disc.
    Circle {
        /// Its centre.
        centre: DVec2,
        /// Its radius.
        radius: f64,
    },
    /// A line with round ends.
    Segment {
        /// The ends of its centre line.
        ends: [DVec2; 2],
        /// Its whole width.
        thickness: f64,
    },
    /// A hollow circle, or a part of one with round ends.
    Ring {
        /// Its centre.
        centre: DVec2,
        /// The radius of its centre line.
        radius: f64,
        /// Its whole width.
        thickness: f64,
        /// The part that is kept, clockwise on screen from the first angle to the second, in degrees from the x axis.
        arc: Option<[f64; 2]>,
    },
}

/// The common form of all outlines: the points within `rounding` of a turned rectangle, or of an arc.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Figure {
    pub centre: DVec2,
    /// The unit vector along the rectangle's first side, or to the middle of the arc.
    pub axis: DVec2,
    /// Half of the rectangle's sides. For an arc, both are its radius.
    pub half_size: DVec2,
    pub rounding: f64,
    /// The angle in radians that an arc reaches to each side of the axis, or `None` for a rectangle.
    pub half_arc: Option<f64>,
}

impl Figure {
    /// The signed distance to `point`, in px. It is negative inside.
    pub fn distance_to(&self, point: DVec2) -> f64 {
        let Self { centre, axis, half_size, rounding, half_arc } = *self;
        let local = DVec2::new(axis.dot(point - centre), axis.perp_dot(point - centre).abs());
        let to_core = match half_arc {
            Some(half_arc) if local.to_angle() > half_arc => local.distance(half_size * DVec2::from_angle(half_arc)),
            Some(_) => (local.length() - half_size.x).abs(),
            None => {
                let beyond = local.abs() - half_size;
                beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0)
            }
        };
        to_core - rounding
    }

    /// The corners of the turned rectangle that holds all points within `margin` of it.
    pub fn corners(&self, margin: f64) -> [DVec2; 4] {
        [DVec2::ONE, DVec2::new(1.0, -1.0), -DVec2::ONE, DVec2::new(-1.0, 1.0)]
            .map(|corner| self.centre + self.axis.rotate(corner * (self.half_size + self.rounding + margin)))
    }

    /// No point of it is further than this from `point`.
    pub fn reach_from(&self, point: DVec2) -> f64 {
        let core = match self.half_arc {
            Some(_) => self.centre.distance(point) + self.half_size.x,
            None => self.corners(-self.rounding).iter().map(|corner| corner.distance(point)).fold(0.0, f64::max),
        };
        core + self.rounding
    }

    /// Whether it covers the same points at any angle about its centre.
    pub fn is_symmetric(&self) -> bool {
        self.half_size == DVec2::ZERO || self.half_arc == Some(std::f64::consts::PI)
    }
}

impl Outline {
    /// The default thickness of a segment or a ring, in px.
    pub const DEFAULT_THICKNESS: f64 = 4.0;

    pub(crate) fn figure(&self) -> Figure {
        let upright =
            |centre, half_size, rounding| Figure { centre, axis: DVec2::X, half_size, rounding, half_arc: None };
        match *self {
            Self::Box(Region { corner, size }) => upright(corner + size / 2.0, size / 2.0, 0.0),
            Self::Circle { centre, radius } => upright(centre, DVec2::ZERO, radius),
            Self::Segment { ends: [from, to], thickness } => Figure {
                axis: (to - from).normalize_or(DVec2::X),
                ..upright(from.midpoint(to), DVec2::X * from.distance(to) / 2.0, thickness / 2.0)
            },
            Self::Ring { centre, radius, thickness, arc } => {
                let [from, to] = arc.unwrap_or([-180.0, 180.0]);
                // An arc such as [300, 60] goes on through 0.
                let span = if to < from { (to - from).rem_euclid(360.0) } else { (to - from).min(360.0) };
                Figure {
                    axis: DVec2::from_angle((from + span / 2.0).to_radians()),
                    half_arc: Some((span / 2.0).to_radians()),
                    ..upright(centre, DVec2::splat(radius), thickness / 2.0)
                }
            }
        }
    }

    /// The point that an obstacle's `angle` turns it about. For an arc, it is the centre of its ring.
    pub fn middle(&self) -> DVec2 {
        self.figure().centre
    }

    /// The signed distance from the outline to `point`, in px. It is negative inside.
    pub fn distance_to(&self, point: DVec2) -> f64 {
        self.figure().distance_to(point)
    }

    /// Moves the outline by `offset`.
    pub fn moved(mut self, offset: DVec2) -> Self {
        match &mut self {
            Self::Box(Region { corner: point, .. })
            | Self::Circle { centre: point, .. }
            | Self::Ring { centre: point, .. } => *point += offset,
            Self::Segment { ends, .. } => *ends = ends.map(|end| end + offset),
        }
        self
    }

    /// Scales the outline. Radii and thicknesses use the smaller factor, so that round shapes stay round.
    pub(super) fn stretched(self, factor: DVec2) -> Self {
        match self {
            Self::Box(region) => Self::Box(region.stretched(factor)),
            Self::Circle { centre, radius } => {
                Self::Circle { centre: centre * factor, radius: radius * factor.min_element() }
            }
            Self::Segment { ends, thickness } => {
                Self::Segment { ends: ends.map(|end| end * factor), thickness: thickness * factor.min_element() }
            }
            Self::Ring { centre, radius, thickness, arc } => {
                let [radius, thickness] = [radius, thickness].map(|length| length * factor.min_element());
                Self::Ring { centre: centre * factor, radius, thickness, arc }
            }
        }
    }

    pub(crate) fn key(&self) -> &'static str {
        match self {
            Self::Box(_) => "box",
            Self::Circle { .. } => "circle",
            Self::Segment { .. } => "segment",
            Self::Ring { .. } => "ring",
        }
    }

    pub(super) fn check(&self) -> Result<(), Flaw> {
        let length = Limit { key: self.key(), ..limits::OBSTACLE_SIZE };
        let width = Limit { key: "thickness", ..length };
        match *self {
            Self::Box(region) => length.check_vector(region.size.into()),
            Self::Circle { radius, .. } => length.check(radius),
            Self::Segment { ends: [from, to], thickness } => {
                length.check(from.distance(to)).and(width.check(thickness))
            }
            Self::Ring { radius, thickness, arc, .. } => {
                length.check(radius).and(width.check(thickness))?;
                Limit { key: "arc", ..limits::ANGLE }.check_vector(arc.unwrap_or_default())
            }
        }
    }
}
