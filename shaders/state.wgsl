// The state that all stages share. A test holds each struct to its twin in Rust.
//
// Positions are integers in "units", which are equally fine all over the world. Subtract first, then convert to px.

const TICK = 1.0 / 60.0;
// An index within a chunk fits in this many bits.
const CHUNK_BITS = 23u;
// How many balls each invocation of a streaming kernel takes.
const TURNS = 16u;

struct Motion {
    position: vec2i,
    // px/s
    velocity: vec2f,
}

// A Motion as the hottest kernels load and store it.
alias PackedMotion = array<Pair, 2>;

fn unpack_motion(packed: PackedMotion) -> Motion {
    return Motion(bitcast<vec2i>(words_of(packed[0])), floats_of(packed[1]));
}

fn pack_motion(motion: Motion) -> PackedMotion {
    return PackedMotion(pair_of(bitcast<vec2u>(motion.position)), pair_of(bitcast<vec2u>(motion.velocity)));
}

fn floats_of(pair: Pair) -> vec2f {
    return bitcast<vec2f>(words_of(pair));
}

// An erased ball keeps its place in the store, with no radius. So does the room that no ball has had yet.
fn is_there(radius: f32) -> bool {
    return radius != 0.0;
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
    // How many its buffers have room for.
    capacity: u32,
}

struct World {
    // Mesa 22 compiles a shader again at each dispatch if it branches on a uniform buffer and reads its first word.
    _unread: vec2u,
    // In units.
    size: vec2i,
    units_per_px: vec2f,
    px_per_unit: vec2f,
    gravity: vec2f,
    // The sign of gravity, and where the walls that it points at are, in units.
    downhill: vec2f,
    downhill_wall: vec2i,
    // Free flight for a tick, or with contacts a step, is linear in the velocity:
    // v becomes v * keep + gain, and moves the ball by v * glide + fall units.
    gain: vec2f,
    glide: vec2f,
    fall: vec2f,
    // The box, in units, in which a tick may end without having grazed a wall on the way.
    clear_centre: vec2f,
    clear_reach: vec2f,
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
    // In a tick: 1, or the contact solver's steps.
    steps: u32,
    // Not 0 for the contact solver.
    has_contacts: u32,
}
