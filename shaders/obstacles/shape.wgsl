// The shape of an obstacle, and the gap between one and a point. Obstacle 0 is always the player, or an empty slot if
// there is none.

// An obstacle is all points within `rounding` of a rotated rectangle. That covers boxes, circles and segments.
struct Obstacle {
    // The centre at the end of this tick or step, in units.
    position: vec2i,
    // px/s
    velocity: vec2f,
    // The direction of its first side.
    axis: vec2f,
    // Half of the rectangle's sides, in px.
    half_size: vec2f,
    // Where a patrol starts, in units.
    home: vec2i,
    // The offset from there to where it turns, in units.
    by: vec2f,
    rounding: f32,
    // The share of a round trip that a tick takes, times 2³².
    pace: u32,
    // The colour, packed as in a ball's look, with the flags below in the bits above it.
    look: u32,
    // In units of health.
    damage: f32,
}

var<storage, read> obstacles: array<Obstacle>;

// Flags in an obstacle's look. Balls and the player pass through one that is not SOLID.
const SOLID = #host;
// The player has touched this obstacle, and not yet left it.
const TOUCHED = 1u << 25u;
// The bits of the look from this one up count the whole round trips in a tick, on top of `pace`.
const TRIPS_SHIFT = #host;

struct Gap {
    // The signed distance in px, negative inside.
    width: f32,
    // Points out of the obstacle.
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

// The gap between the obstacle and a point that is `offset` px from its centre.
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
