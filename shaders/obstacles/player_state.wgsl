// The state of the player.

// What the player carries from tick to tick, and the clock that patrols follow.
struct PlayerData {
    // Of the player, in units, at the start and the end of this tick.
    start: vec2i,
    end: vec2i,
    // px/s, apart from walking and riding.
    velocity: vec2f,
    // The way it last went.
    facing: vec2f,
    // Ticks done, and steps of this one.
    tick: u32,
    step: u32,
    // What it stands on: an obstacle's index, 0 for a wall, or AIRBORNE.
    ground: u32,
    // The share of its walk cycle, or 0 while it stands still.
    stride: f32,
    health: f32,
    // Ticks for which it still flashes.
    hurt: u32,
    restarts: u32,
    _padding: u32,
}

const AIRBORNE = #host;

var<storage, read> player_data: PlayerData;
