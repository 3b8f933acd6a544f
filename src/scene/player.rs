//! The player: a solid body that the keyboard steers.

use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::limits::{self, Flaw, Limit};
use super::{Color, Named, Shape, World};

/// How the player moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Moves {
    /// It walks, falls, and jumps from the ground.
    Platform,
    /// It goes in four directions, and ignores gravity.
    Free,
}

impl Named for Moves {
    const NAMES: &'static [(&'static str, Self)] = &[("platform", Self::Platform), ("free", Self::Free)];
}

/// The body that the keyboard steers. It pushes balls, and slides along solid obstacles.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player {
    /// Where its centre starts and respawns, in px.
    pub position: DVec2,
    /// Width and height, in px.
    pub size: Vec2,
    /// `Square` gives a rectangle of that size, and `Circle` a capsule: the same rectangle with fully round ends.
    pub shape: Shape,
    /// How it moves.
    pub moves: Moves,
    /// The speed at which it is steered, in px/s.
    pub speed: f32,
    /// The speed at which a jump starts, in px/s.
    pub jump: f32,
    /// Its starting health. At zero it respawns.
    pub health: f32,
    /// Its colour.
    pub color: Color,
}

impl Player {
    /// A player with the default settings.
    pub fn new(position: DVec2) -> Self {
        Self {
            position,
            size: Vec2::splat(40.0),
            shape: Shape::Square,
            moves: Moves::Platform,
            speed: 300.0,
            jump: 600.0,
            health: 10.0,
            color: Color([0xff, 0xe8, 0xb8]),
        }
    }

    pub(super) fn stretch(&mut self, factor: DVec2) {
        let scale = factor.min_element() as f32;
        self.position *= factor;
        self.size *= scale;
        self.speed *= scale;
        // A jump's height goes as the square of its speed.
        self.jump *= scale.sqrt();
    }

    pub(crate) fn check(&self, world: &World) -> Result<(), Flaw> {
        limits::POSITION.check_vector(self.position.into())?;
        (0..2).try_for_each(|axis| Limit { key: "size", low: 0.01, high: world.size[axis] }.check(self.size[axis]))?;
        if self.shape == Shape::Triangle {
            return Err(Flaw::new("shape", "of a player is \"square\" or \"circle\"".into()));
        }
        limits::FIXTURE_SPEED.check(self.speed)?;
        Limit { key: "jump", ..limits::FIXTURE_SPEED }.check(self.jump)?;
        Limit { key: "health", low: 0.01, ..limits::DAMAGE }.check(self.health)
    }
}
