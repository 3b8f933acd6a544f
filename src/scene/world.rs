//! The walls and the forces.

use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::limits::{self, Flaw};
use super::{Color, Named, is_default};

/// What is at the top of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ceiling {
    /// Balls bounce off it.
    Wall,
    /// Balls fly out, up to [`World::sky`], and fall back.
    Open,
}

impl Named for Ceiling {
    const NAMES: &'static [(&'static str, Self)] = &[("wall", Self::Wall), ("open", Self::Open)];
}

/// What is at the bottom of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Floor {
    /// Balls bounce off it.
    Wall,
    /// A ball that falls out re-enters at the top, at its x and at rest.
    Respawn,
    /// It is joined to the ceiling, which must not be open.
    Wrap,
}

impl Named for Floor {
    const NAMES: &'static [(&'static str, Self)] =
        &[("wall", Self::Wall), ("respawn", Self::Respawn), ("wrap", Self::Wrap)];
}

/// What is at the left and the right of the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sides {
    /// Balls bounce off them.
    #[default]
    Wall,
    /// They are joined, so a ball that leaves by one comes in by the other.
    Wrap,
}

impl Named for Sides {
    const NAMES: &'static [(&'static str, Self)] = &[("wall", Self::Wall), ("wrap", Self::Wrap)];
}

/// A side that wraps is at least this many of the largest radius long, so that no two balls are neighbours both ways
/// round.
pub(crate) const RADII_IN_PERIOD: f64 = 12.0;

/// The space that balls move in, with its origin at the top left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct World {
    /// The width and height inside the walls, in px. Along a side longer than 16,384 px, positions are coarser.
    pub size: DVec2,
    /// The acceleration of gravity, in px/s². It may point in any direction.
    pub gravity: Vec2,
    /// An impact at or below this speed, in px/s, does not rebound, except at retention 1. The default is 0.01 x
    /// gravity.
    pub bounce_stop: f32,
    /// Linear drag, in 1/s: a ball decelerates by `drag` x velocity. The default is 0.
    pub drag: f32,
    /// What is at the top.
    pub ceiling: Ceiling,
    /// What is at the bottom.
    pub floor: Floor,
    /// What is at the left and the right.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sides: Sides,
    /// Whether balls hit each other.
    pub collisions: bool,
    /// The Coulomb friction coefficient where balls press on each other or are pressed on a wall. The default is 0.2.
    /// With `spin` it acts at every touch.
    pub contact_friction: f32,
    /// Whether balls are uniform discs that turn. Otherwise they slide.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spin: bool,
    /// With `spin`, the torque that resists rolling, as a share of the radius times the normal force. The default is 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rolling_resistance: f32,
    /// The target mean overlap, as a fraction of the smaller radius. Dividing it by four doubles the substeps.
    pub overlap: f32,
    /// Contact substeps per tick, or `None` to choose them from the state of the balls.
    pub substeps: Option<u32>,
    /// The seed of every random choice.
    pub seed: u64,
    /// The background colour inside the walls.
    pub background: Color,
}

impl Default for World {
    fn default() -> Self {
        Self::with_gravity(Vec2::new(0.0, 1800.0))
    }
}

impl World {
    /// The default world with this gravity, and with `bounce_stop` scaled to it.
    pub fn with_gravity(gravity: Vec2) -> Self {
        Self {
            size: DVec2::new(1920.0, 1080.0),
            gravity,
            bounce_stop: gravity.length() / 100.0,
            drag: 0.0,
            ceiling: Ceiling::Wall,
            floor: Floor::Wall,
            sides: Sides::Wall,
            collisions: true,
            contact_friction: 0.2,
            spin: false,
            rolling_resistance: 0.0,
            overlap: 0.05,
            substeps: None,
            seed: 1,
            background: Color([0x0d, 0x10, 0x1c]),
        }
    }

    /// The default rolling friction of a ball, in px/s².
    pub fn default_friction(&self) -> f32 {
        self.gravity.length() / 25.0
    }

    /// The largest coordinate that anything may have on each axis, in px. Each is a power of two, and at least 16,384.
    /// For a world smaller than one px, that minimum shrinks in proportion.
    pub fn reach(&self) -> DVec2 {
        // Positions must extend past a seam, and past a floor that a ball must be wholly below before it respawns.
        let spare =
            [self.sides != Sides::Wall, self.floor != Floor::Wall].map(|is_open| if is_open { 2.5 } else { 1.0 });
        let least = 16_384.0 * self.size.max_element().min(1.0);
        (self.size * DVec2::from(spare)).map(|side| side.max(least).min(2_f64.powi(26)).log2().ceil().exp2())
    }

    /// The size on the axes that wrap, and 0 on the others.
    pub fn period(&self) -> DVec2 {
        self.size * DVec2::new((self.sides == Sides::Wrap).into(), (self.floor == Floor::Wrap).into())
    }

    /// Whether either axis wraps.
    pub fn wraps(&self) -> bool {
        self.period() != DVec2::ZERO
    }

    /// How far above the top balls can fly, in px. They bounce there as off a wall.
    pub fn sky(&self) -> f64 {
        if self.ceiling == Ceiling::Open { self.reach().y } else { 0.0 }
    }

    /// The top left corner of all the space that balls can reach, the sky included.
    pub fn corner(&self) -> DVec2 {
        DVec2::new(0.0, -self.sky())
    }

    /// Whether `count` balls in this world need the contact solver.
    pub(crate) fn has_contacts(&self, count: u64) -> bool {
        self.collisions && count > 1
    }

    /// This world with the live keys of `other`. Live keys are those that may change during a run: all but `size`,
    /// `ceiling`, `floor`, `sides`, `spin` and `seed`.
    pub fn with_live_keys(&self, other: &Self) -> Self {
        let Self { size, ceiling, floor, sides, spin, seed, .. } = *self;
        Self { size, ceiling, floor, sides, spin, seed, ..other.clone() }
    }

    pub(crate) fn check(&self) -> Result<(), Flaw> {
        limits::SIZE.check_vector(self.size.into())?;
        if self.floor == Floor::Wrap && self.ceiling == Ceiling::Open {
            return Err(Flaw::new(
                "ceiling",
                "is open, so it cannot be joined to the floor; leave out one of the two".into(),
            ));
        }
        limits::GRAVITY.check_vector(self.gravity.into())?;
        limits::BOUNCE_STOP.check(self.bounce_stop)?;
        limits::DRAG.check(self.drag)?;
        limits::CONTACT_FRICTION.check(self.contact_friction)?;
        limits::ROLLING_RESISTANCE.check(self.rolling_resistance)?;
        limits::OVERLAP.check(self.overlap)?;
        self.substeps.map_or(Ok(()), |substeps| limits::SUBSTEPS.check(substeps))
    }

    pub(super) fn check_radius(&self, radius: f32) -> Result<(), Flaw> {
        limits::RADIUS.check(radius)?;
        let periods = self.period().to_array().into_iter().filter(|&period| period > 0.0);
        if let Some(most) =
            periods.map(|period| (period / RADII_IN_PERIOD) as f32).reduce(f32::min).filter(|&most| radius > most)
        {
            let problem = format!(
                "is {radius}, but a side that wraps must be six balls long; use at most {most}, or a larger world `size`"
            );
            return Err(Flaw::new(limits::RADIUS.key, problem));
        }
        if 2.0 * radius <= self.size.min_element() as f32 {
            return Ok(());
        }
        let DVec2 { x, y } = self.size;
        let most = x.min(y) / 2.0;
        let problem = format!(
            "is {radius}, so the ball is wider than the {x}x{y} world; use at most {most}, or a larger world `size`"
        );
        Err(Flaw::new(limits::RADIUS.key, problem))
    }
}
