//! Swarms: many balls generated from ranges of values.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::ball::DEFAULT_RETENTION;
use super::limits::{self, Flaw, Limit};
use super::{Ball, Color, ImageId, PALETTE, Shape, World, is_default};

/// A range from which each ball draws a value, uniformly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Span {
    /// The smallest value.
    pub low: f32,
    /// The largest value.
    pub high: f32,
}

impl Span {
    /// From `low` to `high`.
    pub const fn new(low: f32, high: f32) -> Self {
        Self { low, high }
    }

    /// The expected square of a value drawn from the range.
    pub fn mean_square(self) -> f64 {
        let [low, high] = [self.low, self.high].map(f64::from);
        (low * low + low * high + high * high) / 3.0
    }

    /// The smallest range that covers both.
    pub fn joined(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    fn check(self, limit: Limit) -> Result<(), Flaw> {
        let Self { low, high } = self;
        limit.check_vector([low, high])?;
        if low > high {
            return Err(Flaw::new(limit.key, format!("runs backwards; write [{high}, {low}]")));
        }
        Ok(())
    }
}

impl From<f32> for Span {
    fn from(value: f32) -> Self {
        Self::new(value, value)
    }
}

/// A rectangle, in px.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region {
    /// The top left corner.
    pub corner: DVec2,
    /// Width and height.
    pub size: DVec2,
}

impl Region {
    pub(crate) fn stretched(self, factor: DVec2) -> Self {
        Self { corner: self.corner * factor, size: self.size * factor }
    }

    /// Checks its corner and its size, as the value of `key`.
    pub(super) fn check(self, key: &'static str) -> Result<(), Flaw> {
        let coordinate = Limit { key, ..limits::POSITION };
        coordinate.check_vector(self.corner.into())?;
        Limit { low: 0.0, ..coordinate }.check_vector(self.size.into())
    }
}

/// Balls that are generated from the seed and their ids. The fields have the same meanings as in [`Ball`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Swarm {
    /// The number of balls.
    pub count: u64,
    /// Where they start. Only the part inside the walls is used.
    pub region: Region,
    /// A speed in a random direction, in px/s, which is added to `velocity`.
    pub speed: Span,
    /// The ranges of the velocity's x and y, in px/s.
    pub velocity: [Span; 2],
    /// How fast they turn, in degrees/s.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spin: Span,
    /// The radius, in px.
    pub radius: Span,
    /// The mass. With `None`, each ball's mass is its radius².
    pub mass: Option<Span>,
    /// The coefficient of restitution, from 0 to 1.
    pub retention: Span,
    /// Rolling friction, in px/s².
    pub friction: Span,
    /// The colours, of which each ball takes one at random.
    pub colors: Vec<Color>,
    /// The shapes, of which each ball takes one at random.
    pub shapes: Vec<Shape>,
    /// The images, of which each ball takes one at random. With none, the balls show their colours.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<ImageId>,
}

impl Swarm {
    /// A swarm of balls at rest that is spread over all of `world`, with that world's defaults.
    pub fn new(world: &World, count: u64) -> Self {
        Self {
            count,
            region: Region { corner: DVec2::ZERO, size: world.size },
            speed: Span::default(),
            velocity: Default::default(),
            spin: Span::default(),
            radius: Ball::DEFAULT_RADIUS.into(),
            mass: None,
            retention: DEFAULT_RETENTION.into(),
            friction: world.default_friction().into(),
            colors: PALETTE.to_vec(),
            shapes: vec![Shape::default()],
            images: Vec::new(),
        }
    }

    /// The part of the region that is inside the walls. Its size is negative if the region is wholly outside.
    pub fn region_inside(&self, world: &World) -> Region {
        let corner = self.region.corner.max(world.corner());
        Region { corner, size: (self.region.corner + self.region.size).min(world.size) - corner }
    }

    pub(super) fn check(&self, world: &World) -> Result<(), Flaw> {
        self.region.check("region")?;
        if self.region_inside(world).size.min_element() < 0.0 {
            let DVec2 { x, y } = world.size;
            return Err(Flaw::new(
                "region",
                format!("is outside the {x}x{y} world; write [x, y, width, height] inside it"),
            ));
        }
        self.speed.check(limits::SPEED)?;
        self.velocity.iter().try_for_each(|span| span.check(limits::VELOCITY))?;
        self.radius.check(limits::RADIUS)?;
        world.check_radius(self.radius.high)?;
        self.spin.check(limits::spin_at(self.radius.high))?;
        self.mass.map_or(Ok(()), |mass| mass.check(limits::MASS))?;
        self.retention.check(limits::RETENTION)?;
        self.friction.check(limits::FRICTION)?;
        match [("color", self.colors.len()), ("shape", self.shapes.len())].into_iter().find(|&(_, len)| len == 0) {
            Some((key, _)) => Err(Flaw::new(key, "is an empty list; name at least one".into())),
            None => Ok(()),
        }
    }
}
