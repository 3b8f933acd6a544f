// The state of the player.

// What the player carries from tick to tick, and the clock that patrols follow.
struct PlayerData {
    // The player's position at the start of this tick, in units.
    start: vec2i,
    // Its position at the end of this tick.
    end: vec2i,
    // Its velocity in px/s, not counting walking or riding on an obstacle.
    velocity: vec2f,
    // The direction in which it last walked.
    facing: vec2f,
    // The number of ticks done.
    tick: u32,
    // The number of steps done in this tick.
    step: u32,
    // What the player stands on: an obstacle's index, 0 for a wall, or AIRBORNE.
    ground: u32,
    // The phase of its walk cycle, from 0 to 1. It is 0 while the player stands still.
    stride: f32,
    health: f32,
    // The number of ticks for which it still flashes after taking damage.
    hurt: u32,
    restarts: u32,
    _padding: u32,
}

const AIRBORNE = #host;

var<storage, read> player_data: PlayerData;
