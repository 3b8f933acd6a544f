//! Scenes as plain data, with their parsing and validation. Units are pixels and seconds; y points down.

mod ball;
mod builtin;
mod column_name;
mod count;
mod document;
mod emitter;
mod feed;
mod grow;
mod image;
mod images;
mod keys;
pub mod limits;
mod look;
mod names;
mod obstacle;
mod outline;
mod parse;
mod parse_obstacle;
mod parse_value;
pub(crate) mod paths;
mod periodic;
mod player;
mod setting;
mod sink;
mod sizes;
mod swarm;
mod world;
#[cfg(feature = "files")]
pub(crate) mod write;

pub use ball::Ball;
pub use builtin::{BUILT_IN, BuiltIn};
pub use column_name::ObstacleName;
pub use count::parse_count;
pub(crate) use count::significant;
pub use emitter::Emitter;
pub use grow::Grow;
pub use image::Image;
pub use images::{ImageFile, ImageId, Images};
pub use look::{Color, PALETTE, Shape};
pub use names::{Named, unknown};
pub(crate) use obstacle::names_of;
pub use obstacle::{Obstacle, Patrol, Shake, Turn};
pub(crate) use outline::Figure;
pub use outline::Outline;
pub use parse::{Import, SceneFile};
pub(crate) use periodic::{COPIED_SHARE, with_copies};
pub use player::{Moves, Player};
pub use setting::Setting;
pub use sink::Sink;
pub use sizes::Sizes;
pub use swarm::{Region, Span, Swarm};
pub(crate) use world::RADII_IN_PERIOD;
pub use world::{Ceiling, Floor, Sides, World};

use crate::{Error, Result};

/// Ticks in a simulated second.
pub const TICKS_PER_SECOND: u32 = 60;

/// A world and the balls that start in it. Ids count from 0 through `balls`, `copies` and `swarms`, in that order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// The walls and the forces.
    pub world: World,
    /// Balls listed one by one.
    pub balls: Vec<Ball>,
    /// The number of extra balls that copy the listed ones in turn, at random positions.
    pub copies: u64,
    /// Balls generated on the GPU.
    pub swarms: Vec<Swarm>,
    /// What makes more balls as the run goes on. Those get the next ids.
    pub emitters: Vec<Emitter>,
    /// What counts and erases balls.
    pub sinks: Vec<Sink>,
    /// The obstacles, in drawing order.
    pub obstacles: Vec<Obstacle>,
    /// The body that the keyboard steers, if there is one.
    pub player: Option<Player>,
    /// The images that all of these refer to, the backdrop and the player's walk cycle.
    pub images: Images,
}

impl Scene {
    /// The number of balls.
    pub fn count(&self) -> u64 {
        self.swarms
            .iter()
            .map(|swarm| swarm.count)
            .fold(self.copies, u64::saturating_add)
            .saturating_add(self.balls.len() as u64)
    }

    /// The radius range of each listed ball and each swarm, with the number of balls that it stands for. Copies are
    /// divided evenly among the listed balls.
    pub fn sizes(&self) -> impl Iterator<Item = (Span, f64)> + Clone {
        let with_copies = 1.0 + self.copies as f64 / self.balls.len().max(1) as f64;
        let swarms = self.swarms.iter().filter(|swarm| swarm.count > 0).map(|swarm| (swarm.radius, swarm.count as f64));
        self.balls.iter().map(move |ball| (Span::from(ball.radius), with_copies)).chain(swarms)
    }

    /// The expected total area of the balls, in px².
    pub fn area(&self) -> f64 {
        sizes::area(self.sizes())
    }

    /// Whether any ball can hit another.
    pub fn has_contacts(&self) -> bool {
        self.world.has_contacts(self.count())
    }

    /// The smallest and the largest radius that a ball may have, or `None` with no balls.
    pub fn radii(&self) -> Option<Span> {
        self.sizes().map(|(radius, _)| radius).reduce(Span::joined)
    }

    /// Checks every value against its limits.
    pub fn validate(&self) -> Result<()> {
        self.world.check().map_err(|flaw| Error::out_of_range("world", flaw))?;
        for (index, ball) in self.balls.iter().enumerate() {
            ball.check(&self.world).map_err(|flaw| Error::out_of_range(format_args!("ball {index}"), flaw))?;
        }
        for (index, swarm) in self.swarms.iter().enumerate() {
            swarm.check(&self.world).map_err(|flaw| Error::out_of_range(format_args!("swarm {index}"), flaw))?;
        }
        check_obstacles(&self.world, &self.obstacles, self.player.as_ref())?;
        check_flow(&self.world, &self.emitters, &self.sinks)?;
        self.images.check()?;
        self.images.check_ids(self.image_ids())?;
        if self.copies > 0 && self.balls.is_empty() {
            return Err(Error::Input("the scene has no ball to copy; add a [[ball]] or a [[swarm]]".into()));
        }
        Ok(())
    }
}

/// Whether a snapshot's header can leave the value out.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Checks the obstacles and the player against their limits.
pub(crate) fn check_obstacles(world: &World, obstacles: &[Obstacle], player: Option<&Player>) -> Result<()> {
    if obstacles.len() > limits::MAX_OBSTACLES {
        let (count, most) = (obstacles.len(), limits::MAX_OBSTACLES);
        return Err(Error::Input(format!("there are {count} obstacles; use at most {most}")));
    }
    if world.wraps() && with_copies(world, obstacles).len() > limits::MAX_OBSTACLES {
        let most = limits::MAX_OBSTACLES;
        return Err(Error::Input(format!(
            "with their copies beyond the seams there are over {most} obstacles; use fewer"
        )));
    }
    if names_of(obstacles).len() > limits::MAX_OBSTACLE_NAMES {
        let most = limits::MAX_OBSTACLE_NAMES;
        return Err(Error::Input(format!("the obstacles have too many names; use at most {most}, and share them")));
    }
    for (index, obstacle) in obstacles.iter().enumerate() {
        obstacle.check(world.reach()).map_err(|flaw| Error::out_of_range(format_args!("obstacle {index}"), flaw))?;
    }
    player.map_or(Ok(()), |player| player.check(world)).map_err(|flaw| Error::out_of_range("player", flaw))
}

/// Checks the emitters and the sinks against their limits.
pub(crate) fn check_flow(world: &World, emitters: &[Emitter], sinks: &[Sink]) -> Result<()> {
    let most = limits::MAX_EMITTERS_OR_SINKS;
    if emitters.len().max(sinks.len()) > most {
        return Err(Error::Input(format!("there are too many emitters or sinks; use at most {most} of each")));
    }
    for (index, emitter) in emitters.iter().enumerate() {
        emitter.check(world).map_err(|flaw| Error::out_of_range(format_args!("emitter {index}"), flaw))?;
    }
    for (index, sink) in sinks.iter().enumerate() {
        sink.check(&sinks[..index]).map_err(|flaw| Error::out_of_range(format_args!("sink {index}"), flaw))?;
    }
    Ok(())
}
