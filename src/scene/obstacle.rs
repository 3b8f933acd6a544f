//! Obstacles: their shapes, their motion and their limits.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::limits::{self, Flaw, Limit};
use super::{Color, Region};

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
}

/// The common form of all outlines: the points within `rounding` of a rotated rectangle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RoundedBox {
    pub centre: DVec2,
    /// The unit vector along the rectangle's local x axis.
    pub axis: DVec2,
    pub half_size: DVec2,
    pub rounding: f64,
}

/// Endless motion back and forth along a straight line, at a constant speed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Patrol {
    /// The offset from the start to the turning point, in px.
    pub by: DVec2,
    /// The speed, in px/s.
    pub speed: f32,
}

/// A shape that balls bounce, roll and rest on, as they do on a wall.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Obstacle {
    /// Its shape and position at tick 0.
    pub outline: Outline,
    /// Whether it blocks balls and the player. An obstacle that is not solid is only drawn, though it can still do
    /// damage.
    pub solid: bool,
    /// Its colour.
    pub color: Color,
    /// How it moves, if it does.
    pub patrol: Option<Patrol>,
    /// The health that the player loses at each touch. The default is 0.
    pub damage: f32,
}

impl Outline {
    /// The default thickness of a segment, in px.
    pub const DEFAULT_THICKNESS: f64 = 4.0;

    pub(crate) fn rounded_box(&self) -> RoundedBox {
        let upright = |centre, half_size, rounding| RoundedBox { centre, axis: DVec2::X, half_size, rounding };
        match *self {
            Self::Box(Region { corner, size }) => upright(corner + size / 2.0, size / 2.0, 0.0),
            Self::Circle { centre, radius } => upright(centre, DVec2::ZERO, radius),
            Self::Segment { ends: [from, to], thickness } => RoundedBox {
                axis: (to - from).normalize_or(DVec2::X),
                ..upright(from.midpoint(to), DVec2::X * from.distance(to) / 2.0, thickness / 2.0)
            },
        }
    }

    /// The signed distance from the outline to `point`, in px. It is negative inside.
    pub fn distance_to(&self, point: DVec2) -> f64 {
        let RoundedBox { centre, axis, half_size, rounding } = self.rounded_box();
        let beyond = DVec2::new(axis.dot(point - centre), axis.perp_dot(point - centre)).abs() - half_size;
        beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0) - rounding
    }

    /// Scales the outline. Radii and thicknesses use the smaller factor, so that round shapes stay round.
    fn stretched(self, factor: DVec2) -> Self {
        match self {
            Self::Box(Region { corner, size }) => Self::Box(Region { corner: corner * factor, size: size * factor }),
            Self::Circle { centre, radius } => {
                Self::Circle { centre: centre * factor, radius: radius * factor.min_element() }
            }
            Self::Segment { ends, thickness } => {
                Self::Segment { ends: ends.map(|end| end * factor), thickness: thickness * factor.min_element() }
            }
        }
    }

    fn key(&self) -> &'static str {
        match self {
            Self::Box(_) => "box",
            Self::Circle { .. } => "circle",
            Self::Segment { .. } => "segment",
        }
    }
}

impl Obstacle {
    /// A stationary, solid obstacle that does no damage.
    pub fn new(outline: Outline) -> Self {
        Self { outline, solid: true, color: Color([0x5d, 0x6a, 0x8f]), patrol: None, damage: 0.0 }
    }

    pub(super) fn stretch(&mut self, factor: DVec2) {
        self.outline = self.outline.stretched(factor);
        if let Some(Patrol { by, speed }) = &mut self.patrol {
            *speed *= (by.normalize_or(DVec2::X) * factor).length() as f32;
            *by *= factor;
        }
    }

    /// Checks every value against its limits. The centre must stay within `reach` px of the origin on each axis.
    pub fn check(&self, reach: DVec2) -> Result<(), Flaw> {
        let (key, shape) = (self.outline.key(), self.outline.rounded_box());
        let length = Limit { key, ..limits::OBSTACLE_SIZE };
        match self.outline {
            Outline::Box(region) => length.check_vector(region.size.into())?,
            Outline::Circle { radius, .. } => length.check(radius)?,
            Outline::Segment { thickness, .. } => {
                length.check(2.0 * shape.half_size.x)?;
                Limit { key: "thickness", ..length }.check(thickness)?;
            }
        }
        let within_reach = |key, point: DVec2| {
            (0..2).try_for_each(|axis| Limit { key, low: -reach[axis], high: reach[axis] }.check(point[axis]))
        };
        within_reach(key, shape.centre)?;
        if let Some(Patrol { by, speed }) = self.patrol {
            within_reach("patrol", shape.centre + by)?;
            Limit { key: "patrol", ..limits::FIXTURE_SPEED }.check(speed)?;
        }
        limits::DAMAGE.check(self.damage)
    }
}
