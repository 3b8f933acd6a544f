// The plan of a step, as uniforms. docs/contacts.md explains the method.

const MAX_LEVELS = #host;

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

var<uniform> step: Step;
var<uniform> slab: Slab;
