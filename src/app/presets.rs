//! The parts that the panel adds.

use glam::DVec2;

use crate::app::part::{Group, Part, aim};
use crate::app::tools::{WALL_COLOR, pour_speed, snap};
use crate::scene::{Emitter, Named, Obstacle, Outline, Region, Sink, Swarm, Turn, World, limits};

/// Half the width of a new part, in logical pixels.
const HALF_WIDTH: f64 = 80.0;
/// The thickness of a new line, in logical pixels.
const THICKNESS: f64 = 8.0;
/// How far a new emitter is from the top of what is in sight, and how high a new sink is, in logical pixels.
const EDGE: f64 = 30.0;
/// How wide a band of balls that touch would have to be to match a new emitter's rate, in logical pixels.
const STREAM_WIDTH: f64 = 16.0;
/// In degrees/s.
pub const TURN_SPEED: f64 = 45.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Preset {
    Box,
    Circle,
    Segment,
    Ring,
    Bowl,
    Wheel,
    Emitter,
    Sink,
}

impl Named for Preset {
    const NAMES: &'static [(&'static str, Self)] = &[
        ("box", Self::Box),
        ("circle", Self::Circle),
        ("segment", Self::Segment),
        ("ring", Self::Ring),
        ("bowl", Self::Bowl),
        ("wheel", Self::Wheel),
        ("emitter", Self::Emitter),
        ("sink", Self::Sink),
    ];
}

/// What a new part has to suit.
#[derive(Clone, Debug)]
pub struct Site<'a> {
    pub world: &'a World,
    /// The part of the world that the window shows.
    pub in_sight: Region,
    /// The length of a logical pixel in px.
    pub scale: f64,
    /// What an emitter's balls are like.
    pub balls: Swarm,
}

impl Preset {
    /// Makes the part in the middle of what is in sight. An emitter comes at the top, and a sink along the bottom.
    pub fn make(self, site: Site) -> Part {
        let Site { in_sight, scale, .. } = site;
        let round = |point: DVec2| point.map(|at| snap(at, scale));
        let centre = round(in_sight.corner + in_sight.size / 2.0);
        let [radius, thickness, edge] = [HALF_WIDTH, THICKNESS, EDGE].map(|length| snap(length * scale, scale));
        let line = |half: DVec2| Outline::Segment { ends: [centre - half, centre + half], thickness };
        let half_box = DVec2::new(radius, 2.0 * thickness);
        let outlines = match self {
            Self::Box => vec![Outline::Box(Region { corner: centre - half_box, size: 2.0 * half_box })],
            Self::Circle => vec![Outline::Circle { centre, radius: radius / 2.0 }],
            Self::Segment => vec![line(radius * DVec2::X)],
            Self::Ring => vec![Outline::Ring { centre, radius, thickness, arc: None }],
            Self::Bowl => vec![Outline::Ring { centre, radius, thickness, arc: Some([0.0, 180.0]) }],
            Self::Wheel => vec![line(radius * DVec2::X), line(radius * DVec2::Y)],
            Self::Emitter => return Part::Emitter(emitter(round(centre.with_y(in_sight.corner.y + edge)), site)),
            Self::Sink => {
                let size = round(in_sight.size.max(DVec2::splat(edge))).with_y(edge);
                let region = Region { corner: round(in_sight.corner + DVec2::Y * (in_sight.size.y - edge)), size };
                return Part::Sink(Sink { region, name: None, remove: true });
            }
        };
        let turn = (self == Self::Wheel).then_some(Turn { speed: TURN_SPEED, about: Some(centre) });
        let obstacle = |outline| Obstacle { color: WALL_COLOR, turn, ..Obstacle::new(outline) };
        Part::Obstacles(Group(outlines.into_iter().map(obstacle).collect()))
    }
}

fn emitter(position: DVec2, Site { world, scale, balls, .. }: Site) -> Emitter {
    let (speed, diameter) = (snap(pour_speed(scale), scale), 2.0 * f64::from(balls.radius.high));
    let rate = ((STREAM_WIDTH * scale / diameter).max(0.5) * speed / diameter).ceil().min(limits::RATE.high);
    let position = position.clamp(world.corner(), world.size);
    let mut emitter = Emitter { position, width: None, rate, total: None, start: 0.0, balls };
    aim(&mut emitter, DVec2::Y * speed);
    emitter
}
