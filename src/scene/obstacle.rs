//! Obstacles: their motion and their limits.

use std::f64::consts::TAU;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::limits::{self, Flaw, Limit};
use super::{Color, Figure, ImageId, ObstacleName, Outline, TICKS_PER_SECOND, is_default};

/// Endless motion back and forth along a straight line, at a constant speed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Patrol {
    /// The offset from the start to the turning point, in px.
    pub by: DVec2,
    /// The speed, in px/s.
    pub speed: f32,
}

/// Endless turning at a constant rate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    /// The rate in degrees/s, clockwise on screen.
    pub speed: f64,
    /// The pivot, in px. `None` stands for the outline's middle.
    pub about: Option<DVec2>,
}

/// Endless motion to either side of the start, as a sine.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shake {
    /// The amplitude, in px.
    pub by: DVec2,
    /// The frequency, in Hz.
    pub frequency: f64,
}

/// A shape that balls bounce, roll and rest on, as they do on a wall.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Obstacle {
    /// Its shape and position at tick 0, before `angle`.
    pub outline: Outline,
    /// How far the outline is turned about its middle, in degrees clockwise on screen.
    #[serde(default, skip_serializing_if = "is_default")]
    pub angle: f64,
    /// Whether it blocks balls and the player. An obstacle that is not solid is only drawn, though it can still do
    /// damage.
    pub solid: bool,
    /// Its colour.
    pub color: Color,
    /// How it goes back and forth, if it does.
    pub patrol: Option<Patrol>,
    /// How it turns, if it does. A patrol or a shake moves the pivot too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn: Option<Turn>,
    /// How it shakes, if it does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shake: Option<Shake>,
    /// Whether gravity pulls it up or down onto solids. It then cannot turn or shake, and a patrol must be level.
    #[serde(default, skip_serializing_if = "is_default")]
    pub falls: bool,
    /// The health that the player loses at each touch. The default is 0.
    pub damage: f32,
    /// What fills the outline in place of its colour.
    #[serde(default, skip_serializing_if = "is_default")]
    pub image: Option<ImageId>,
    /// The width in px at which the image repeats from the top left corner. With `None` it is stretched.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tile: Option<f64>,
    /// What the force on it is called, if that is measured. Obstacles with the same name are measured together.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<ObstacleName>,
}

/// The names of the obstacles, each once, in the order in which they appear. It stops at one more than a scene may have.
pub fn names_of(obstacles: &[Obstacle]) -> Vec<ObstacleName> {
    let mut names = Vec::new();
    for name in obstacles.iter().filter_map(|obstacle| obstacle.name) {
        if names.len() <= limits::MAX_OBSTACLE_NAMES && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

impl Patrol {
    /// How often it goes there and back, in Hz.
    pub fn frequency(&self) -> f64 {
        if self.by == DVec2::ZERO { 0.0 } else { f64::from(self.speed) / (2.0 * self.by.length()) }
    }
}

impl Obstacle {
    /// A stationary, solid obstacle that does no damage.
    pub fn new(outline: Outline) -> Self {
        let color = Color([0x5d, 0x6a, 0x8f]);
        Self {
            outline,
            angle: 0.0,
            solid: true,
            color,
            patrol: None,
            turn: None,
            shake: None,
            falls: false,
            damage: 0.0,
            image: None,
            tile: None,
            name: None,
        }
    }

    /// Its shape at tick 0.
    pub(crate) fn figure(&self) -> Figure {
        let figure = self.outline.figure();
        Figure { axis: DVec2::from_angle(self.angle.to_radians()).rotate(figure.axis), ..figure }
    }

    /// The signed distance to `point` at tick 0, in px. It is negative inside.
    pub fn distance_to(&self, point: DVec2) -> f64 {
        self.figure().distance_to(point)
    }

    /// Whether it patrols, turns, shakes or falls.
    pub fn moves(&self) -> bool {
        self.patrol.is_some() || self.turn.is_some() || self.shake.is_some() || self.falls
    }

    /// The point that it turns about at tick 0, or its middle if it does not turn.
    pub fn pivot(&self) -> DVec2 {
        self.turn.and_then(|turn| turn.about).unwrap_or(self.outline.middle())
    }

    /// An obstacle that stands still where this one is after `tick` ticks, apart from any fall.
    pub fn at_tick(&self, tick: u64) -> Self {
        let time = tick as f64 / f64::from(TICKS_PER_SECOND);
        let turned = self.turn.map_or(0.0, |turn| (turn.speed * time) % 360.0);
        let arm = self.outline.middle() - self.pivot();
        let offset = DVec2::from_angle(turned.to_radians()).rotate(arm) - arm
            + self.patrol.map_or(DVec2::ZERO, |it| it.by * (1.0 - (2.0 * (it.frequency() * time).fract() - 1.0).abs()))
            + self.shake.map_or(DVec2::ZERO, |it| it.by * (TAU * it.frequency * time).sin());
        Self {
            outline: self.outline.moved(offset),
            angle: self.angle + turned,
            patrol: None,
            turn: None,
            shake: None,
            falls: false,
            ..*self
        }
    }

    /// The low and the high corner of a box that its middle never leaves, unless by falling within the walls.
    pub(crate) fn range(&self) -> [DVec2; 2] {
        let (pivot, by) = (self.pivot(), self.patrol.map_or(DVec2::ZERO, |patrol| patrol.by));
        let swing = self.outline.middle().distance(pivot) + self.shake.map_or(DVec2::ZERO, |shake| shake.by.abs());
        [pivot + by.min(DVec2::ZERO) - swing, pivot + by.max(DVec2::ZERO) + swing]
    }

    pub(crate) fn stretch(&mut self, factor: DVec2) {
        let arm = self.outline.middle() - self.pivot();
        if let Some(Turn { about: Some(about), .. }) = &mut self.turn {
            // The parts of a wheel stay together only if all of them scale evenly about its pivot.
            let even = self.outline.stretched(DVec2::splat(factor.min_element()));
            *about *= factor;
            self.outline = even.moved(*about + arm * factor.min_element() - even.middle());
        } else {
            self.outline = self.outline.stretched(factor);
        }
        self.tile = self.tile.map(|tile| (tile * factor.min_element()).clamp(limits::TILE.low, limits::TILE.high));
        if let Some(Patrol { by, speed }) = &mut self.patrol {
            *speed *= (by.normalize_or(DVec2::X) * factor).length() as f32;
            *by *= factor;
        }
    }

    /// Checks every value against its limits. The centre must stay within `reach` px of the origin on each axis.
    pub fn check(&self, reach: DVec2) -> Result<(), Flaw> {
        let within_reach = |key, point: DVec2| {
            (0..2).try_for_each(|axis| Limit { key, low: -reach[axis], high: reach[axis] }.check(point[axis]))
        };
        self.outline.check()?;
        limits::ANGLE.check(self.angle)?;
        within_reach(self.outline.key(), self.outline.middle())?;
        if let Some(Patrol { by, speed }) = self.patrol {
            within_reach("patrol", self.outline.middle() + by)?;
            Limit { key: "patrol", ..limits::FIXTURE_SPEED }.check(speed)?;
        }
        if let Some(Turn { speed, .. }) = self.turn {
            limits::TURN_SPEED.check(speed)?;
            within_reach("turn", self.pivot())?;
        }
        if let Some(Shake { by, frequency }) = self.shake {
            limits::FREQUENCY.check(frequency)?;
            within_reach("shake", by)?;
        }
        let is_level = self.patrol.is_none_or(|patrol| patrol.by.y == 0.0);
        if self.falls && (self.turn.is_some() || self.shake.is_some() || !is_level || self.figure().half_arc.is_some())
        {
            let problem =
                "is only for a box, a circle or a segment with no `turn` or `shake`, and no patrol up or down";
            return Err(Flaw::new("falls", problem.to_owned()));
        }
        let key = if self.turn.is_some() { "turn" } else { "shake" };
        self.range().into_iter().try_for_each(|corner| within_reach(key, corner))?;
        if self.tile.is_some() && self.image.is_none() {
            return Err(Flaw::new("tile", "repeats an image; add one, such as image = \"ground.png\"".into()));
        }
        self.tile.map_or(Ok(()), |tile| limits::TILE.check(tile))?;
        limits::DAMAGE.check(self.damage)
    }
}
