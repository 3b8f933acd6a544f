//! What the select tool takes as one thing, and its geometry.

mod group;

use glam::DVec2;

pub use self::group::{Group, as_seen, belong_together, contour, straightened};
use crate::scene::{Emitter, Region, Sink, Span, World};

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Obstacles(Group),
    Emitter(Emitter),
    Sink(Sink),
}

/// The turned rectangle around a part.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub centre: DVec2,
    /// The unit vector along the first side.
    pub axis: DVec2,
    pub half_size: DVec2,
}

impl Bounds {
    pub fn of_region(Region { corner, size }: Region) -> Self {
        Self { centre: corner + size / 2.0, axis: DVec2::X, half_size: size / 2.0 }
    }

    /// The pipe that is drawn behind an emitter's mouth.
    pub fn of_pipe(emitter: &Emitter, world: &World) -> Self {
        let (heading, half_size) = (emitter.heading(world), emitter.pipe(world) / 2.0);
        Self { centre: emitter.position - heading * half_size.y, axis: heading.perp(), half_size }
    }

    pub fn contains(&self, point: DVec2, reach: f64) -> bool {
        self.along_sides(point - self.centre).abs().cmple(self.half_size + reach).all()
    }

    /// The components of `vector` along the first and the second side.
    pub fn along_sides(&self, vector: DVec2) -> DVec2 {
        DVec2::new(self.axis.dot(vector), self.axis.perp_dot(vector))
    }

    /// The corner that lies towards `side`, whose components are 1 or -1.
    pub fn corner(&self, side: DVec2) -> DVec2 {
        self.centre + self.axis.rotate(side * self.half_size)
    }
}

fn direction(degrees: f64) -> DVec2 {
    DVec2::from_angle(degrees.to_radians())
}

impl Part {
    /// An emitter's bounds are its mouth, turned so that the balls leave towards its top.
    pub fn bounds(&self, world: &World) -> Bounds {
        match self {
            Self::Obstacles(group) => group.bounds(),
            Self::Emitter(emitter) => Bounds {
                centre: emitter.position,
                axis: emitter.heading(world).perp(),
                half_size: DVec2::new(emitter.width_in(world) / 2.0, emitter.balls.radius.high.into()),
            },
            Self::Sink(sink) => Bounds::of_region(sink.region),
        }
    }

    /// An emitter stops at the walls, since it may not lie outside them.
    pub fn moved(&self, offset: DVec2, world: &World) -> Self {
        match self.clone() {
            Self::Obstacles(group) => Self::Obstacles(group.moved(offset)),
            Self::Emitter(emitter) => {
                let position = (emitter.position + offset).clamp(world.corner(), world.size);
                Self::Emitter(Emitter { position, ..emitter })
            }
            Self::Sink(mut sink) => {
                sink.region.corner += offset;
                Self::Sink(sink)
            }
        }
    }
}

/// Gives the balls this mean velocity, and leaves its spread as it is.
pub fn aim(emitter: &mut Emitter, velocity: DVec2) {
    for (span, mean) in emitter.balls.velocity.iter_mut().zip(velocity.as_vec2().to_array()) {
        let half = (span.high - span.low) / 2.0;
        *span = Span::new(mean - half, mean + half);
    }
}
