//! The player: what steers it, what it tells of itself, and its form in the shaders.

use glam::{DVec2, IVec2, Vec2};

use crate::scene::{Moves, Player, Shape, World};
use crate::shaders::constants::{AIRBORNE, SOLID};
use crate::sim::common::Space;
use crate::sim::common::layout::{self, Controls, Look, PlayerData};

/// What the player is asked to do, until it is asked something else.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Steering {
    /// From -1 to 1 on each axis. One that walks takes only x.
    pub direction: Vec2,
    /// Whenever it is on the ground.
    pub jump: bool,
}

/// The player, as ticks have left it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlayerState {
    /// Of its centre, in px.
    pub position: DVec2,
    /// Above zero.
    pub health: f32,
    /// Whether it could jump.
    pub on_ground: bool,
    /// The way it last went.
    pub facing: Vec2,
    /// How often it has started again.
    pub restarts: u32,
}

impl PlayerState {
    pub(crate) fn new(data: &PlayerData, space: Space) -> Self {
        let PlayerData { health, facing, restarts, .. } = *data;
        Self { position: space.to_px(data.end), health, on_ground: data.ground != AIRBORNE, facing, restarts }
    }
}

/// Where the player starts, moved inside the walls.
fn home(player: Player, world: &World, space: Space) -> IVec2 {
    let extent = player.size.as_dvec2() / 2.0;
    space.to_units(player.position.min(world.size - extent).max(world.corner() + extent))
}

/// The state at tick 0. A scene without a player still needs it, because it holds the patrols' clock.
pub fn at_start(player: Option<Player>, world: &World, space: Space) -> PlayerData {
    let (start, health) = player.map(|player| (home(player, world, space), player.health)).unwrap_or_default();
    PlayerData { start, end: start, facing: Vec2::X, ground: AIRBORNE, health, ..PlayerData::default() }
}

pub fn controls(player: Player, Steering { direction, jump }: Steering, world: &World, space: Space) -> Controls {
    Controls {
        home: home(player, world, space),
        direction: direction.map(|axis| if axis.is_nan() { 0.0 } else { axis.clamp(-1.0, 1.0) }),
        speed: player.speed,
        jump_speed: player.jump,
        full_health: player.health,
        jumps: jump.into(),
        flies: (player.moves == Moves::Free).into(),
        ..Controls::default()
    }
}

/// To the balls, the player is one more obstacle.
pub fn as_obstacle(player: Player) -> layout::Obstacle {
    let rounding = if player.shape == Shape::Circle { player.size.min_element() / 2.0 } else { 0.0 };
    let look = Look::new(player.color, Shape::Circle).0 | SOLID;
    layout::Obstacle { axis: Vec2::X, half_size: player.size / 2.0 - rounding, rounding, look, ..Default::default() }
}
