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
}

impl Named for Floor {
    const NAMES: &'static [(&'static str, Self)] = &[("wall", Self::Wall), ("respawn", Self::Respawn)];
}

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
        // A ball respawns only once it is wholly below the floor, so positions must extend past the floor.
        let depth = if self.floor == Floor::Respawn { 2.5 } else { 1.0 };
        let least = 16_384.0 * self.size.max_element().min(1.0);
        (self.size * DVec2::new(1.0, depth)).map(|side| side.max(least).min(2_f64.powi(26)).log2().ceil().exp2())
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
    /// `ceiling`, `floor`, `spin` and `seed`.
    pub fn with_live_keys(&self, other: &Self) -> Self {
        let Self { size, ceiling, floor, spin, seed, .. } = *self;
        Self { size, ceiling, floor, spin, seed, ..other.clone() }
    }

    pub(crate) fn check(&self) -> Result<(), Flaw> {
        limits::SIZE.check_vector(self.size.into())?;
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
