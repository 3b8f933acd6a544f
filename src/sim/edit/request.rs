//! The edits that a caller can ask for, and their limits.

use std::ops::Range;

use glam::{DVec2, Vec2};

use crate::scene::limits::{self, Flaw, Limit};
use crate::scene::{Ball, Color, Emitter, Obstacle, Shape, Sink, World};

/// The most balls in one [`Edit::Pour`].
pub const MAX_POURED: usize = 4096;

/// New values for some of the fields of a [`Ball`], which explains them. A new colour takes away its image.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Change {
    pub position: Option<DVec2>,
    pub velocity: Option<Vec2>,
    pub angle: Option<f32>,
    pub spin: Option<f32>,
    pub radius: Option<f32>,
    pub mass: Option<f32>,
    pub retention: Option<f32>,
    pub friction: Option<f32>,
    pub color: Option<Color>,
    pub shape: Option<Shape>,
}

/// A change to make between ticks. Lengths are in px. A ball keeps its id through all edits, and no id is used twice.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Replaces the world. Its size, ceiling, floor, sides, spin and seed must not change, which
    /// [`World::with_live_keys`] ensures.
    World(World),
    /// Replaces all the obstacles.
    Obstacles(Vec<Obstacle>),
    /// Replaces all the emitters and all the sinks. One that stays as it was keeps its count of balls. So does one that
    /// is changed in its place, in a list that keeps its length. Any other counts from 0.
    Flow(Vec<Emitter>, Vec<Sink>),
    /// Adds balls, with ids from [`crate::sim::Simulation::next_id`] on.
    Add(Vec<Ball>),
    /// Adds those of the balls that are clear of the obstacles and, with collisions on, of the existing balls.
    Pour(Vec<Ball>),
    /// Changes the balls with these ids.
    Change(Range<u32>, Change),
    /// Erases the balls with these ids.
    Remove(Range<u32>),
    /// Erases the balls that a round brush touches.
    Erase {
        /// Where the brush's middle starts and ends.
        stroke: [DVec2; 2],
        /// The brush's radius.
        radius: f32,
    },
    /// As one [`Edit::Erase`] for each stroke, but the contact solver closes its gaps only once.
    EraseAll {
        /// Where the brush's middle starts and ends, in each stroke.
        strokes: Vec<[DVec2; 2]>,
        /// The brush's radius.
        radius: f32,
    },
    /// Kicks the balls near a point away from it.
    Blast {
        /// The centre of the blast.
        centre: DVec2,
        /// The kick fades to nothing this far out.
        radius: f32,
        /// The kick at the centre, in px/s. A negative one draws the balls in, and slows them so that they gather.
        speed: f32,
    },
}

impl Change {
    pub(crate) fn resting_at(position: DVec2) -> Self {
        Self { position: Some(position), velocity: Some(Vec2::ZERO), spin: Some(0.0), ..Self::default() }
    }

    pub(crate) fn check(&self, world: &World) -> Result<(), Flaw> {
        let usual = Ball::new(world, 0, DVec2::ZERO, limits::RADIUS.low as f32);
        let changed = Ball {
            position: self.position.unwrap_or(usual.position),
            velocity: self.velocity.unwrap_or(usual.velocity),
            angle: self.angle.unwrap_or(usual.angle),
            spin: self.spin.unwrap_or(usual.spin),
            radius: self.radius.unwrap_or(usual.radius),
            mass: self.mass.unwrap_or(usual.mass),
            retention: self.retention.unwrap_or(usual.retention),
            friction: self.friction.unwrap_or(0.0),
            ..usual
        };
        changed.check(world)
    }
}

pub fn check_brush(points: &[DVec2], radius: f32, speed: f32) -> Result<(), Flaw> {
    points.iter().try_for_each(|point| limits::POSITION.check_vector(point.to_array()))?;
    Limit { low: 1e-9, high: limits::POSITION.high, ..limits::RADIUS }.check(radius)?;
    limits::SPEED.check(speed.abs())
}
