// The state that all stages share. A test holds each struct to its twin in Rust.
//
// Positions are integers in "units", which are equally fine all over the world. Subtract first, then convert to px.

const TICK = 1.0 / 60.0;
// An index within a chunk fits in this many bits.
const CHUNK_BITS = 23u;

struct Motion {
    position: vec2i,
    // px/s
    velocity: vec2f,
}

// Read only when the ball touches something.
struct Material {
    retention: f32,
    // px/s²
    friction: f32,
}

// A run of balls with consecutive ids, which has one buffer for each field.
struct Chunk {
    first_id: u32,
    count: u32,
    index: u32,
}

struct World {
    // In units.
    size: vec2i,
    units_per_px: vec2f,
    px_per_unit: vec2f,
    gravity: vec2f,
    // A free tick is linear in the velocity: v becomes v * keep + gain, and moves the ball by v * glide + fall units.
    gain: vec2f,
    glide: vec2f,
    fall: vec2f,
    // How near, in units, a tick may end to each wall without having grazed it on the way.
    graze_low: vec2f,
    graze_high: vec2f,
    // px/s: a rebound against gravity that is too slow to rise measurably.
    least_rebound: vec2f,
    keep: f32,
    // Constant acceleration times this ends a tick at the velocity that drag really leaves.
    drag_easing: f32,
    drag: f32,
    bounce_stop: f32,
    // In units: 0, or the top of the sky.
    top: i32,
    // 1 where the floor respawns, else 0.
    respawns: i32,
}
