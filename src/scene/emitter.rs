//! Emitters, which make balls as a run goes on, and where in their mouths those start.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::limits::{self, Flaw, Limit};
use super::{Swarm, TICKS_PER_SECOND, World};

/// A default mouth is this many times as wide as its rate needs, which leaves room for balls of uneven speed.
const SPARE_WIDTH: f64 = 1.5;
/// Balls that start side by side are at least this many of the largest radii apart.
const SPACING: f64 = 2.02;
/// The least and the usual most length of the pipe that stands for an emitter, as shares of the world's shorter side.
const PIPE_LENGTH: [f64; 2] = [2.0 / 80.0, 3.5 / 80.0];
/// The golden ratio's fraction. Steps of this share of a circle spread most evenly around it.
const GOLDEN: f64 = 0.618_033_988_749_895;

/// A mouth that balls come out of at a steady rate. It waits while it is blocked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Emitter {
    /// The middle of the mouth, in px.
    pub position: DVec2,
    /// The mouth's width across the balls' velocity, in px. `None` stands for what the rate needs.
    pub width: Option<f64>,
    /// The balls in a second.
    pub rate: f64,
    /// How many balls it makes in all, or `None` for no end.
    pub total: Option<u64>,
    /// When it begins, in s.
    pub start: f64,
    /// What the balls are like. The count and the region are not used.
    pub balls: Swarm,
}

impl Emitter {
    pub(crate) fn mean_velocity(&self) -> DVec2 {
        DVec2::from(self.balls.velocity.map(|span| f64::from(span.low.midpoint(span.high))))
    }

    /// The unit vector along which the balls leave. The mouth lies across it.
    pub(crate) fn heading(&self, world: &World) -> DVec2 {
        self.mean_velocity().try_normalize().unwrap_or(world.gravity.as_dvec2().normalize_or(DVec2::Y))
    }

    fn spacing(&self) -> f64 {
        SPACING * f64::from(self.balls.radius.high)
    }

    /// The mouth's width, in px.
    pub fn width_in(&self, world: &World) -> f64 {
        // Even from rest, gravity clears the mouth as fast as this speed would.
        let falling = (f64::from(world.gravity.length()) * self.spacing() / 2.0).sqrt();
        let speed = self.mean_velocity().length().max(falling).max(self.spacing());
        let lanes = (SPARE_WIDTH * self.rate * self.spacing() / speed).ceil().max(1.0);
        self.width.unwrap_or((lanes * self.spacing()).min(world.size.max_element()))
    }

    /// The width and the length of the pipe that is shown behind the mouth, in px.
    pub(crate) fn pipe(&self, world: &World) -> DVec2 {
        let (side, radius) = (world.size.min_element(), f64::from(self.balls.radius.high));
        let width = self.width_in(world).max(2.0 * radius);
        DVec2::new(width, (0.8 * width).clamp(PIPE_LENGTH[0] * side, PIPE_LENGTH[1] * side).max(2.5 * radius))
    }

    /// Where the balls start that became due in the last tick before `tick`. They take lanes across the mouth in turn,
    /// and each has flown since it was due. One that would overlap the ball before it or a wall is left out.
    pub(crate) fn sites(&self, world: &World, tick: u64) -> Vec<DVec2> {
        let elapsed = |tick: f64| tick / f64::from(TICKS_PER_SECOND) - self.start;
        let due_by = |tick: f64| (elapsed(tick) * self.rate + 1e-6 + 1.0).max(0.0) as u64;
        let (velocity, spacing, width) = (self.mean_velocity(), self.spacing(), self.width_in(world));
        let across = self.heading(world).perp();
        let lanes = ((width / spacing + 1e-6) as u64).clamp(1, 1 << 24);
        let stride = ((GOLDEN * lanes as f64) as u64..).find(|&stride| gcd(stride, lanes) == 1).unwrap_or(1);
        let radius = f64::from(self.balls.radius.high);
        let (low, high) = (world.corner() + radius, world.size - radius);

        // The balls of one lane are `lanes` turns apart, so only some of its turns may have room.
        let way_between = velocity.length() * lanes as f64 / self.rate;
        let every = if world.collisions { (spacing / way_between).ceil().max(1.0) as u64 } else { 1 };
        let first = if tick == 0 { 0 } else { due_by(tick as f64 - 1.0) };
        let due = (first..due_by(tick as f64)).filter(|number| ((number - first) / lanes).is_multiple_of(every));
        let site = |number: u64| {
            let lane = (number % lanes * stride % lanes) as f64;
            // Without some play, balls would stand exactly on each other.
            let play = ((number as f64 * GOLDEN).fract() - 0.5) * (width / lanes as f64 - 2.0 * radius).max(0.0);
            let age = elapsed(tick as f64) - number as f64 / self.rate;
            self.position + across * (width * ((lane + 0.5) / lanes as f64 - 0.5) + 0.9 * play) + velocity * age
        };
        due.map(site).filter(|site| site.clamp(low, high.max(low)) == *site).collect()
    }

    pub(crate) fn stretch(&mut self, factor: DVec2) {
        let scale = factor.min_element();
        self.position *= factor;
        self.balls.region.size *= factor;
        self.width = self.width.map(|width| width * scale);
        self.rate = (self.rate * scale).min(limits::RATE.high);
    }

    pub(crate) fn check(&self, world: &World) -> Result<(), Flaw> {
        self.balls.check(world)?;
        limits::POSITION.check_vector(self.position.into())?;
        if self.position.clamp(world.corner(), world.size) != self.position {
            let DVec2 { x, y } = world.size;
            return Err(Flaw::new("position", format!("is outside the {x}x{y} world")));
        }
        Limit { key: "width", ..limits::OBSTACLE_SIZE }.check(self.width.unwrap_or(0.0))?;
        limits::RATE.check(self.rate)?;
        limits::START.check(self.start)
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
