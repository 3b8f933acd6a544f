// The solver's own copy of the balls.
//
// The copy is roughly sorted by position, and an index in the contact stages is into this copy, never an id. Each field
// is a column: an array with one `Pair` for each ball. A buffer holds its columns one after the other.

#import common/hash
#import common/pair
#import state/ball
#import state/spin
#import state/world
#import contacts/step

// Positions, then velocities, then in a world with spin the spins.
var<storage, read_write> sorted_motions: array<Pair>;
// Radius and status, then inverse mass and retention.
var<storage, read_write> bodies: array<Pair>;


// A ball's status word holds, from the low bits up: the time at which its path began (`since`), the time up to which
// that path is valid (`horizon`), a count that `counted` in collide.wgsl explains, and the flags below. Times count
// from 0 at the start of the step to END.
const END = 2047u;
const HORIZON_SHIFT = 11u;
const SLOW_SHIFT = 22u;
const MAX_SLOW = 7u;
const TIMES = (1u << SLOW_SHIFT) - 1u;
const SLOW_COUNT = MAX_SLOW << SLOW_SHIFT;
// The ball is in lasting contact with another, so it asks for springs.
const PRESSED = 1u << 25u;
// Springs move the ball in this step.
const SPRUNG = 1u << 26u;
// Something bears the ball's weight, so its path is a straight line and not a parabola.
const SUPPORTED = 1u << 27u;
// Smaller balls cannot be relied on to find this ball, so it searches their levels of the grid too.
const THOROUGH = 1u << 28u;
// The user is holding the ball with the pointer.
const HELD = 1u << 29u;
// The ball is among more balls than can be separated one by one. It has no more impacts in this step, and is scattered
// in the next.
const CROWDED = 1u << 30u;
// The ball is sprung, and may touch a wall or an obstacle in this step.
const NEAR_SURFACE = 1u << 31u;
// The ball has been kicked to a higher speed than the step was planned for. This can share the bit of NEAR_SURFACE,
// because the springs are done before any kick.
const RUSHING = NEAR_SURFACE;

// The held ball counts as this many times its mass.
const HELD_WEIGHT = 1000.0;

struct Body {
    radius: f32,
    status: u32,
}

fn has(body: Body, flags: u32) -> bool {
    return (body.status & flags) != 0u;
}

fn body_of(index: u32) -> Body {
    let words = words_of(bodies[index]);
    return Body(bitcast<f32>(words.x), words.y);
}

fn set_body(index: u32, body: Body) {
    bodies[index] = pair_of(vec2(bitcast<u32>(body.radius), body.status));
}

struct Inertia {
    inverse_mass: f32,
    retention: f32,
}

fn inertia_of(index: u32, body: Body) -> Inertia {
    let both = floats_of(bodies[step.capacity + index]);
    return Inertia(select(both.x, both.x / HELD_WEIGHT, has(body, HELD)), both.y);
}

fn position_of(index: u32) -> vec2i {
    return bitcast<vec2i>(words_of(sorted_motions[index]));
}

fn velocity_of(index: u32) -> vec2f {
    return floats_of(sorted_motions[step.capacity + index]);
}

fn motion_of(index: u32) -> Motion {
    return Motion(position_of(index), velocity_of(index));
}

fn set_velocity(index: u32, velocity: vec2f) {
    sorted_motions[step.capacity + index] = pair_of(bitcast<vec2u>(velocity));
}

fn set_motion(index: u32, motion: Motion) {
    sorted_motions[index] = pair_of(bitcast<vec2u>(motion.position));
    set_velocity(index, motion.velocity);
}

fn spin_at(index: u32) -> Spin {
    return unpack_spin(sorted_motions[2u * step.capacity + index]);
}

fn set_spin(index: u32, spin: Spin) {
    sorted_motions[2u * step.capacity + index] = pack_spin(spin);
}

fn stop_spin(index: u32) {
    if HAS_SPIN {
        set_spin(index, Spin(spin_at(index).angle, 0.0));
    }
}

// The position that is `way` px from `position`.
fn moved(position: vec2i, way: vec2f) -> vec2i {
    return position + nearest(way * world.units_per_px);
}

// A hash of two indices that does not depend on their order.
fn hash_of_pair(a: u32, b: u32) -> u32 {
    return hash(min(a, b) * 0x9e3779b1u + max(a, b));
}

// Turns random bits into a vector whose coordinates are each from -1 to 1.
fn random_way(bits: u32) -> vec2f {
    return (vec2f(vec2(bits & 0xffffu, bits >> 16u)) - 32767.5) / 32768.0;
}

// Set in a world with emitters or sinks.
override HAS_FLOW = false;

// Whether a sink or an emitter has erased the ball.
fn is_gone(index: u32) -> bool {
    return HAS_FLOW && floats_of(bodies[step.capacity + index]).y == GONE;
}
