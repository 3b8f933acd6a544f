// Obstacles, and the gap between one and a point. The first is always the player, or else an empty place for it.

// All points within `rounding` of a turned rectangle. That covers boxes, circles and segments.
struct Obstacle {
    // Of its middle at the end of this tick or step, in units.
    position: vec2i,
    // px/s
    velocity: vec2f,
    // The direction of its first side.
    axis: vec2f,
    // px
    half_size: vec2f,
    // Where a patrol starts, in units, and the units to where it turns.
    home: vec2i,
    by: vec2f,
    rounding: f32,
    // The share of a round trip that a tick takes, times 2³².
    pace: u32,
    // Its colour as in a ball's look, under the flags.
    look: u32,
    // In units of health.
    damage: f32,
}

var<storage, read> obstacles: array<Obstacle>;

// Flags in an obstacle's look. Balls and the player pass through one that is not SOLID.
const SOLID = #host;
// The player has touched it, and not yet left.
const TOUCHED = 1u << 25u;
// From this bit up: the whole round trips that a tick takes, on top of `pace`.
const TRIPS_SHIFT = #host;

struct Gap {
    // px; negative inside.
    width: f32,
    // Out of the obstacle.
    normal: vec2f,
    // The nearest point is on a curve or a corner.
    is_round: bool,
}

fn perpendicular(direction: vec2f) -> vec2f {
    return vec2(-direction.y, direction.x);
}

fn signs_of(value: vec2f) -> vec2f {
    return select(vec2(-1.0), vec2(1.0), value > vec2(0.0));
}

// For a point that is `offset` px from the obstacle's middle.
fn gap_to(obstacle: Obstacle, offset: vec2f) -> Gap {
    let across = perpendicular(obstacle.axis);
    let local = vec2(dot(offset, obstacle.axis), dot(offset, across));
    let beyond = abs(local) - obstacle.half_size;
    let is_round = all(beyond > vec2(0.0));
    let distance = select(max(beyond.x, beyond.y), length(beyond), is_round);
    let face = select(vec2(0.0, 1.0), vec2(1.0, 0.0), beyond.x > beyond.y);
    let normal = select(face, beyond / max(distance, 1e-30), is_round) * signs_of(local);
    return Gap(distance - obstacle.rounding, normal.x * obstacle.axis + normal.y * across, is_round);
}
