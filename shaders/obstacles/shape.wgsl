// The shape of an obstacle, and the gap between one and a point. Obstacle 0 is always the player, or an empty slot if
// there is none.

// Cleared where no obstacle is a ring, which compiles the code for rings out.
override HAS_RINGS = true;

// An obstacle is all points within `rounding` of a rotated rectangle, which covers boxes, circles and segments, or of
// an arc.
struct Obstacle {
    // The centre at the end of this tick or step, in units.
    position: vec2i,
    // px/s
    velocity: vec2f,
    // The direction of its first side, or of the middle of its arc, at the end of this tick or step.
    axis: vec2f,
    // Half of the rectangle's sides, in px. An arc has its radius in x, and in y minus the tangent of a quarter of its
    // angle. That is never 0, and gives the arc's ends without a sine.
    half_size: vec2f,
    // Where its pivot starts, in units. Unless it turns about another point, that is its centre. A fall changes y.
    home: vec2i,
    // The offset from there to the far end of its patrol, in units. If it falls, y is how far it does so in this
    // tick.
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
    // The nearest point is on a round end or a corner.
    is_round: bool,
}

fn perpendicular(direction: vec2f) -> vec2f {
    return vec2(-direction.y, direction.x);
}

fn signs_of(value: vec2f) -> vec2f {
    return select(vec2(-1.0), vec2(1.0), value > vec2(0.0));
}

// Turns a vector by the angle that the unit vector `by` has.
fn rotated(vector: vec2f, by: vec2f) -> vec2f {
    return vector * by.x + perpendicular(vector) * by.y;
}

// The unit vector at twice the angle that has this tangent.
fn at_twice(tangent: f32) -> vec2f {
    return vec2(1.0 - tangent * tangent, 2.0 * tangent) / (1.0 + tangent * tangent);
}

fn is_ring(obstacle: Obstacle) -> bool {
    return HAS_RINGS && obstacle.half_size.y < 0.0;
}

// Half of the sides of the rectangle that holds the obstacle, without its rounding.
fn core_extent(obstacle: Obstacle) -> vec2f {
    return select(obstacle.half_size, obstacle.half_size.xx, is_ring(obstacle));
}

// As gap_to, for a point in the ring's own frame.
fn gap_to_ring(ring: Obstacle, local: vec2f) -> Gap {
    let end = at_twice(-ring.half_size.y);
    let outwards = select(local / length(local), vec2(1.0, 0.0), dot(local, local) < 1e-30);
    let is_past_end = (abs(outwards.y) * end.x > outwards.x * end.y) & (ring.half_size.y > -1e8);
    let foot = select(outwards, end * vec2(1.0, signs_of(local).y), is_past_end);
    let away = local - foot * ring.half_size.x;
    // Beside the arc the normal is radial, however near the point is.
    let is_at_end = is_past_end & (dot(away, away) > 1e-30);
    let normal = select(foot * signs_of(vec2(dot(away, foot))).x, away / length(away), is_at_end);
    return Gap(dot(away, normal) - ring.rounding, rotated(normal, ring.axis), is_past_end);
}

// The gap between the obstacle and a point that is `offset` px from its centre.
fn gap_to(obstacle: Obstacle, offset: vec2f) -> Gap {
    let across = perpendicular(obstacle.axis);
    let local = vec2(dot(offset, obstacle.axis), dot(offset, across));
    if is_ring(obstacle) {
        return gap_to_ring(obstacle, local);
    }
    let beyond = abs(local) - obstacle.half_size;
    let is_round = all(beyond > vec2(0.0));
    let distance = select(max(beyond.x, beyond.y), length(beyond), is_round);
    let face = select(vec2(0.0, 1.0), vec2(1.0, 0.0), beyond.x > beyond.y);
    let normal = select(face, beyond / max(distance, 1e-30), is_round) * signs_of(local);
    return Gap(distance - obstacle.rounding, normal.x * obstacle.axis + normal.y * across, is_round);
}
