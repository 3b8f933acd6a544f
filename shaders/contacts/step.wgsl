// The plan of a step, as uniforms. docs/contacts.md explains the method.

const MAX_LEVELS = #host;
const INDEX_BITS = #host;
// The index that stands for no ball.
const NOBODY = (1u << INDEX_BITS) - 1u;

// The grid for one size class.
struct Level {
    // Converts a position to a place, the grid's integer coordinate, which is the high half of their product.
    scale: vec2u,
    px_per_place: vec2f,
    // The level holds the balls whose radius is above x and at most y, in px.
    radii: vec2f,
    row_stride: u32,
    first_key: u32,
    // How far a ball may be from its anchor, the point at which the grid has it, in px.
    skin: f32,
    // The most that rounding two positions to places adds to their distance, in px.
    rounding: f32,
    // The unit in which a compact contact stores its rest length, in fine units.
    length_unit: f32,
    index: u32,
    // The world's size in places on the axes that wrap, or 0.
    period: vec2i,
    _padding: vec2u,
}

// The constants of one tick's steps.
struct Step {
    // Padding, for the reason given in World.
    _unread: vec4u,
    // The size classes, from the smallest balls up.
    levels: array<Level, MAX_LEVELS>,
    // Where the pointer wants the held ball, in units.
    held_target: vec2i,
    // A position unit is 2 to this power fine units, in which springs measure lengths.
    fine_shift: vec2u,
    // For the stages between ticks: the ids to take from the store, from x up to but not including y.
    ids: vec2u,
    // The index that the first of those balls gets.
    first_index: u32,
    level_count: u32,
    // The size of the grid's first hash table, less one.
    key_mask: u32,
    // The size of the second hash table, less one.
    head_mask: u32,
    // The size of the pool of nodes for the second table.
    node_capacity: u32,
    // The number of balls.
    count: u32,
    capacity: u32,
    // The number of bits that any ball's index fits in.
    index_bits: u32,
    // The id of the held ball, or all ones if there is none.
    held_id: u32,
    // The held ball's speed limit, in px/s.
    held_speed: f32,
    // A speed that counts as slow in this scene, in px/s.
    slow_speed: f32,
    // A speed that few pressed balls reach, in px/s. A slower approach may be just their springs ringing.
    ringing_speed: f32,
    // The balls' potential energy over their mass, in px²/s².
    potential: f32,
    // The length of a step, in s.
    duration: f32,
    // The length of a spring substep, in s, or 0 in a tick without springs.
    substep: f32,
    fine_per_px: f32,
    px_per_fine: f32,
    // The radius of a typical small ball, in px. Rare specks do not set it.
    small_radius: f32,
    // A contact's angular frequency times the substep, squared.
    stiffness: f32,
    // The share of that stiffness which a lasting load meets. A weaker force rises towards it.
    lasting_share: f32,
    // The share of that stiffness above which a force gives way.
    yielding_share: f32,
    // The share of the way to either of those targets that a force relaxes in one step.
    relaxation: f32,
    // Balls that end a step with more overlap than this share of the smaller radius are moved apart.
    deepest_overlap: f32,
    // A ball with less inverse mass than this may be so much heavier than a neighbour that only the neighbour lists
    // their contact.
    heavy_below: f32,
    // The contact list of a ball near a surface keeps slots free for this many planes.
    reserved_planes: u32,
    // Not 0 while steep surfaces let a wedged pile rise without friction.
    loosens: u32,
    // The number of spring substeps in a step.
    substeps: u32,
    // A mask, one less than a power of two. A ball's count of futile encounters has only three bits, so only one in
    // `patience + 1` of them is counted, at random.
    patience: u32,
}

// A slab is the range of balls that one dispatch takes. Each slab has its own buffer of contact lists, while every
// other buffer covers all the balls.
struct Slab {
    // Padding, for the reason given in World.
    _unread: vec2u,
    first: u32,
    count: u32,
    capacity: u32,
    // Where the slab's statistics samples start among those of all slabs.
    first_sample: u32,
    // The number of samples that it takes.
    samples: u32,
    // 0 or 1: the column of look-ahead positions that a spring substep reads.
    parity: u32,
}

var<uniform> step: Step;
var<uniform> slab: Slab;
