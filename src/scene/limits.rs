//! The range of every number in a scene. Within these, no sum or product in the shaders overflows an `f32`.

use std::fmt;

pub use crate::error::Flaw;

/// The allowed values of one key.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// The key in a scene file.
    pub key: &'static str,
    /// The smallest allowed value.
    pub low: f64,
    /// The largest allowed value.
    pub high: f64,
}

/// A side of the world, in px.
pub const SIZE: Limit = Limit { key: "size", low: 0.001, high: 16_777_216.0 };
/// A component of gravity, in px/s².
pub const GRAVITY: Limit = Limit { key: "gravity", low: -1e7, high: 1e7 };
/// The impact speed up to which a ball does not rebound, in px/s.
pub const BOUNCE_STOP: Limit = Limit { key: "bounce_stop", low: 0.0, high: 1e7 };
/// Linear drag, in 1/s.
pub const DRAG: Limit = Limit { key: "drag", low: 0.0, high: 1e3 };
/// The Coulomb friction coefficient.
pub const CONTACT_FRICTION: Limit = Limit { key: "contact_friction", low: 0.0, high: 10.0 };
/// The resisting torque in a contact, as a share of the radius times the normal force.
pub const ROLLING_RESISTANCE: Limit = Limit { key: "rolling_resistance", low: 0.0, high: 1.0 };
/// The target overlap, as a fraction of the smaller radius.
pub const OVERLAP: Limit = Limit { key: "overlap", low: 0.001, high: 0.5 };
/// Contact substeps per tick.
pub const SUBSTEPS: Limit = Limit { key: "substeps", low: 1.0, high: 1024.0 };
/// A coordinate, in px. A ball outside the walls is moved inside.
pub const POSITION: Limit = Limit { key: "position", low: -1e9, high: 1e9 };
/// A component of a starting velocity, in px/s. The limit is above any speed that a fall can reach, so that every
/// export can be imported again.
pub const VELOCITY: Limit = Limit { key: "velocity", low: -1e9, high: 1e9 };
/// The speed that a swarm's balls get in a random direction, in px/s.
pub const SPEED: Limit = Limit { key: "speed", low: 0.0, high: 1e8 };
/// A ball's radius, in px.
pub const RADIUS: Limit = Limit { key: "radius", low: 1e-6, high: 1e6 };
/// A ball's mass, in any unit.
pub const MASS: Limit = Limit { key: "mass", low: 1e-13, high: 1e12 };
/// The coefficient of restitution.
pub const RETENTION: Limit = Limit { key: "retention", low: 0.0, high: 1.0 };
/// Rolling friction, as a deceleration in px/s².
pub const FRICTION: Limit = Limit { key: "friction", low: 0.0, high: 1e7 };
/// A side, a length, a radius or a thickness of an obstacle, in px.
pub const OBSTACLE_SIZE: Limit = Limit { key: "box", low: 0.0, high: 2.0 * SIZE.high };
/// The speed of a patrol or of the player, in px/s.
pub const FIXTURE_SPEED: Limit = Limit { key: "speed", low: 0.0, high: 1e6 };
/// An angle, in degrees.
pub const ANGLE: Limit = Limit { key: "angle", low: -1e6, high: 1e6 };
/// How fast an obstacle turns, in degrees/s.
pub const TURN_SPEED: Limit = Limit { key: "turn", low: -36_000.0, high: 36_000.0 };
/// How often an obstacle shakes or goes there and back, in Hz.
pub const FREQUENCY: Limit = Limit { key: "shake", low: 0.0, high: 1920.0 };
/// The health that an obstacle takes from the player.
pub const DAMAGE: Limit = Limit { key: "damage", low: 0.0, high: 1e6 };
/// The balls that an emitter makes in a second.
pub const RATE: Limit = Limit { key: "rate", low: 0.0, high: 240_000.0 };
/// When an emitter begins, in s.
pub const START: Limit = Limit { key: "start", low: 0.0, high: 1e9 };
/// The width of one copy of a repeated image, in px.
pub const TILE: Limit = Limit { key: "tile", low: 1e-6, high: OBSTACLE_SIZE.high };
/// The most images in one scene. A ball's image, or none, takes six bits of its look.
pub const MAX_IMAGES: usize = 63;
/// The most steps in the player's walk cycle.
pub const MAX_WALK_FRAMES: usize = 256;
/// The most that the files of a scene's images take together, in MiB.
pub const MAX_IMAGE_MIB: usize = 64;
/// The most emitters in one scene, and the most sinks.
pub const MAX_EMITTERS_OR_SINKS: usize = 256;
/// The most different names that the obstacles of one scene have.
pub const MAX_OBSTACLE_NAMES: usize = 60;
/// The most obstacles in one scene.
pub const MAX_OBSTACLES: usize = 100_000;

/// How fast a ball of this `radius` turns, in degrees/s. Its rim may go as fast as a [`VELOCITY`].
pub fn spin_at(radius: f32) -> Limit {
    let high = (VELOCITY.high / f64::from(radius)).to_degrees().round();
    Limit { key: "spin", low: -high, high }
}

impl Limit {
    /// Refuses NaN and values out of range.
    pub fn check<T: Into<f64> + fmt::Display + Copy>(&self, value: T) -> Result<(), Flaw> {
        // Compare as `f32`, so that a value equal to the limit still passes after it is rounded for storage.
        if (self.low as f32..=self.high as f32).contains(&(value.into() as f32)) {
            return Ok(());
        }
        Err(Flaw::new(self.key, format!("is {value}; use a number from {} to {}", self.low, self.high)))
    }

    pub(crate) fn check_vector<T: Into<f64> + fmt::Display + Copy>(&self, vector: [T; 2]) -> Result<(), Flaw> {
        (0..2).try_for_each(|axis| self.check(vector[axis]).map_err(|flaw| Flaw { axis, ..flaw }))
    }
}
