//! The player: its steering, the state that it reports, and its form in the shaders.

use glam::{DVec2, IVec2, Vec2};

use crate::scene::{Moves, Player, Shape, World};
use crate::shaders::constants::{AIRBORNE, SOLID};
use crate::sim::common::Space;
use crate::sim::common::layout::{self, Controls, Look, PlayerData};

/// What the player is asked to do, until it is asked something else.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Steering {
    /// The direction to move in, from -1 to 1 on each axis. A player that walks uses only x.
    pub direction: Vec2,
    /// Whether to jump whenever the player is on the ground.
    pub jump: bool,
}

/// The player, as ticks have left it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlayerState {
    /// The position of its centre, in px.
    pub position: DVec2,
    /// The health that it has left, which is always above zero.
    pub health: f32,
    /// Whether it could jump.
    pub on_ground: bool,
    /// The direction in which it last moved.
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

/// The state at tick 0. A scene without a player still needs it, because it holds the obstacles' clock.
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

/// The player's shape as an obstacle, which is how the balls see it.
pub fn as_obstacle(player: Player) -> layout::Obstacle {
    let rounding = if player.shape == Shape::Circle { player.size.min_element() / 2.0 } else { 0.0 };
    let look = Look::new(player.color, Shape::Circle).0 | SOLID;
    layout::Obstacle { axis: Vec2::X, half_size: player.size / 2.0 - rounding, rounding, look, ..Default::default() }
}
