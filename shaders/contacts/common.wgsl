// What all the contact stages share: the plan of a step, and the solver's own copy of the balls.
// docs/contacts.md explains the method.
//
// That copy is roughly in order of place, and an index here is into it, never an id. Each field is a column of pairs,
// and a buffer holds up to two columns, one after the other. The host binds every buffer by its name.

@group(0) @binding(1) var<uniform> step: Step;
@group(0) @binding(2) var<uniform> slab: Slab;
// Positions, then velocities.
@group(0) @binding(3) var<storage, read_write> motions: array<Pair>;
// Radius and status, then inverse mass and retention.
@group(0) @binding(4) var<storage, read_write> bodies: array<Pair>;

const INDEX_BITS = 26u;
const NOBODY = (1u << INDEX_BITS) - 1u;
const MAX_LEVELS = 32u;

// The grid for one size class.
struct Level {
    // A position's place in the grid is the high half of its product with this.
    scale: vec2u,
    px_per_place: vec2f,
    // It holds radii above the first, up to the second.
    radii: vec2f,
    row_stride: u32,
    first_key: u32,
    // px: how far a ball may be from its anchor, the point at which the grid has it.
    skin: f32,
    // px: the most that rounding two positions to places adds to their distance.
    rounding: f32,
    // In fine units: one count of a compact contact's rest length.
    length_unit: f32,
    index: u32,
}

// The constants of one tick's steps.
struct Step {
    // As in World.
    _unread: vec4u,
    // From the smallest balls up.
    levels: array<Level, MAX_LEVELS>,
    // In units.
    held_target: vec2i,
    // A position unit is 2 to this power fine units, in which springs measure lengths.
    fine_shift: vec2u,
    // Between ticks: the first id to take from the store and the one after the last, and the index that the first gets.
    ids: vec2u,
    first_index: u32,
    level_count: u32,
    // The sizes of the two hash tables, less one, and of the pool of nodes for the second.
    key_mask: u32,
    head_mask: u32,
    node_capacity: u32,
    // Of the balls: their number, the length of a column, and the bits that any index fits in.
    count: u32,
    capacity: u32,
    index_bits: u32,
    held_id: u32,
    // px/s: the held ball's, one that is slow for this scene, and one that few pressed balls reach.
    held_speed: f32,
    slow_speed: f32,
    ringing_speed: f32,
    // px²/s²: the balls' potential energy over their mass.
    potential: f32,
    // s, of a step and of a spring substep. The second is 0 in a tick without springs.
    duration: f32,
    substep: f32,
    fine_per_px: f32,
    px_per_fine: f32,
    // px: the radius of a small ball, but not of a rare speck.
    small_radius: f32,
    // A contact's angular frequency times the substep, squared.
    stiffness: f32,
    // The share of that stiffness which a lasting load meets, the share above which a force gives way, and the share of
    // the way to either that a step goes.
    lasting_share: f32,
    yielding_share: f32,
    relaxation: f32,
    contact_friction: f32,
    // As a share of the smaller radius: balls that end a step deeper in each other are moved apart.
    deepest_overlap: f32,
    // A ball with less inverse mass than this may be so much heavier than a neighbour that it leaves the contact to it.
    heavy_below: f32,
    // A list near a surface keeps room for this many planes.
    reserved_planes: u32,
    // Not 0 while steep surfaces let a wedged pile rise without friction.
    loosens: u32,
    // In a step.
    substeps: u32,
    // One less than a power of two. A ball's count of encounters that were in vain has only three bits, so it skips
    // this many for each that it takes, at random.
    patience: u32,
}

// The balls of one dispatch. Their contact lists have a buffer of their own; all else is in one piece.
struct Slab {
    // As in World.
    _unread: vec2u,
    first: u32,
    count: u32,
    capacity: u32,
    // Where its samples go among those of all slabs, and how many it takes.
    first_sample: u32,
    samples: u32,
    // 0 or 1: the column of look-ahead positions that a spring substep reads.
    parity: u32,
}

// A ball's status is the times between which its path is known, a count that collide.wgsl explains, and these flags.
// Times count from 0 at the start of the step to END.
const END = 2047u;
const HORIZON_SHIFT = 11u;
const SLOW_SHIFT = 22u;
const MAX_SLOW = 7u;
const TIMES = (1u << SLOW_SHIFT) - 1u;
const SLOW_COUNT = MAX_SLOW << SLOW_SHIFT;
// It is in lasting contact with another ball, so it asks for springs.
const PRESSED = 1u << 25u;
// Springs move it in this step.
const SPRUNG = 1u << 26u;
// Something bears its weight, so its path is a straight line and not a parabola.
const SUPPORTED = 1u << 27u;
// Smaller balls cannot be relied on to find it, so it searches their levels too.
const THOROUGH = 1u << 28u;
const HELD = 1u << 29u;
// It is among more balls than can be parted one by one, so it has no more impacts in this step and is scattered in the
// next.
const CROWDED = 1u << 30u;
// It is sprung, and may touch a wall or an obstacle in this step.
const NEAR_SURFACE = 1u << 31u;
// The springs are done before any kick, so for a kicked ball that bit means this: it is faster than the step was
// planned for.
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
    return bitcast<vec2i>(words_of(motions[index]));
}

fn velocity_of(index: u32) -> vec2f {
    return floats_of(motions[step.capacity + index]);
}

fn motion_of(index: u32) -> Motion {
    return Motion(position_of(index), velocity_of(index));
}

fn set_velocity(index: u32, velocity: vec2f) {
    motions[step.capacity + index] = pair_of(bitcast<vec2u>(velocity));
}

fn set_motion(index: u32, motion: Motion) {
    motions[index] = pair_of(bitcast<vec2u>(motion.position));
    set_velocity(index, motion.velocity);
}

// A position `way` px further on.
fn moved(position: vec2i, way: vec2f) -> vec2i {
    return position + nearest(way * world.units_per_px);
}

// The same for both orders of the two.
fn hash_of_pair(a: u32, b: u32) -> u32 {
    return hash(min(a, b) * 0x9e3779b1u + max(a, b));
}

// Each coordinate is from -1 to 1.
fn random_way(bits: u32) -> vec2f {
    return (vec2f(vec2(bits & 0xffffu, bits >> 16u)) - 32767.5) / 32768.0;
}
