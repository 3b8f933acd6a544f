//! One ball.

use glam::{DVec2, Vec2};

use super::limits::{self, Flaw};
use super::{Color, ImageId, PALETTE, Shape, World};

pub(super) const DEFAULT_RETENTION: f32 = 0.8;

/// A ball as it is listed in a scene, and as it is read back from a simulation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ball {
    /// Its centre, in px.
    pub position: DVec2,
    /// Its velocity, in px/s.
    pub velocity: Vec2,
    /// How far it has turned, in degrees clockwise on screen. It reads back from 0 to 360, and as 0 without
    /// [`World::spin`].
    pub angle: f32,
    /// How fast it turns, in degrees/s clockwise on screen. Without [`World::spin`] it has no effect, and reads back as
    /// 0.
    pub spin: f32,
    /// Its radius, in px.
    pub radius: f32,
    /// Its mass, in any unit. The default is radius².
    pub mass: f32,
    /// The coefficient of restitution: the fraction of its normal speed that a bounce keeps. The default is 0.8.
    pub retention: f32,
    /// Rolling friction: its deceleration while it rolls on a wall, in px/s². The default is 0.04 x gravity.
    pub friction: f32,
    /// Its colour.
    pub color: Color,
    /// The outline that is drawn.
    pub shape: Shape,
    /// What fills the outline in place of its colour.
    pub image: Option<ImageId>,
}

impl Ball {
    /// The default radius, in px.
    pub const DEFAULT_RADIUS: f32 = 3.0;

    /// A ball at rest with the defaults of `world`. Its `id` chooses a colour from the palette.
    pub fn new(world: &World, id: usize, position: DVec2, radius: f32) -> Self {
        Self {
            position,
            velocity: Vec2::ZERO,
            angle: 0.0,
            spin: 0.0,
            radius,
            mass: radius * radius,
            retention: DEFAULT_RETENTION,
            friction: world.default_friction(),
            color: PALETTE[id % PALETTE.len()],
            shape: Shape::default(),
            image: None,
        }
    }

    /// Checks every value against its limits, and that the ball fits in `world`.
    pub fn check(&self, world: &World) -> Result<(), Flaw> {
        limits::POSITION.check_vector(self.position.into())?;
        limits::VELOCITY.check_vector(self.velocity.into())?;
        world.check_radius(self.radius)?;
        limits::ANGLE.check(self.angle)?;
        limits::spin_at(self.radius).check(self.spin)?;
        limits::MASS.check(self.mass)?;
        limits::RETENTION.check(self.retention)?;
        limits::FRICTION.check(self.friction)
    }
}
