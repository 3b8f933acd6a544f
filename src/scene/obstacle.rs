//! Things in the world that are not balls.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::limits::{self, Flaw, Limit};
use super::{Color, Region};

/// Where an obstacle is, in px.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outline {
    /// An upright rectangle.
    Box(Region),
    /// A disc.
    Circle {
        /// Its middle.
        centre: DVec2,
        /// Half its width.
        radius: f64,
    },
    /// A line with round ends.
    Segment {
        /// Of its middle line.
        ends: [DVec2; 2],
        /// Its whole width.
        thickness: f64,
    },
}

/// Any outline as all points within `rounding` of a turned rectangle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RoundedBox {
    pub centre: DVec2,
    /// The direction of its first side.
    pub axis: DVec2,
    pub half_size: DVec2,
    pub rounding: f64,
}

/// A journey there and back, for ever, at a steady speed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Patrol {
    /// From where it starts to where it turns, in px.
    pub by: DVec2,
    /// In px/s.
    pub speed: f32,
}

/// Something that balls bounce, roll and rest on as on a wall.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Obstacle {
    /// At tick 0.
    pub outline: Outline,
    /// Otherwise it is only drawn.
    pub solid: bool,
    /// Its colour.
    pub color: Color,
    /// How it moves, if it does.
    pub patrol: Option<Patrol>,
    /// The health that the player loses at each touch. Usually 0.
    pub damage: f32,
}

impl Outline {
    /// Of a segment that names none, in px.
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

    /// How far `point` is outside it, in px; negative inside.
    pub fn distance_to(&self, point: DVec2) -> f64 {
        let RoundedBox { centre, axis, half_size, rounding } = self.rounded_box();
        let beyond = DVec2::new(axis.dot(point - centre), axis.perp_dot(point - centre)).abs() - half_size;
        beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0) - rounding
    }

    /// What is round stays round, and follows the smaller factor.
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
    /// A fixed, solid, harmless one.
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

    /// Checks every value against its limits. Its middle must stay within `reach` px of the origin on each axis.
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
