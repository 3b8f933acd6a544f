// Look-ahead positions, which are all that a sprung ball shows its neighbours: where it will be a quarter of a substep
// from now. A spring between two such positions acts as a spring and a dashpot between the balls, and costs one load.
//
// The positions are in fine units, which resolve the smallest ball well in a world of any size. They wrap around, so
// only the difference of two means anything.

#import common/pair
#import state/world
#import state/wrap
#import contacts/notes
#import contacts/step

// Two columns, which substeps read and write in turn. Between steps, the second holds where the springs left each ball.
var<storage, read_write> look_aheads: array<Pair>;

// How far ahead the position is, in substeps. More would be unstable.
const LOOK_AHEAD = 0.25;
const REMAINDER_BITS = 11u;

fn look_ahead_at(column: u32, index: u32) -> vec2i {
    return bitcast<vec2i>(words_of(look_aheads[column * step.capacity + index]));
}

fn set_look_ahead(column: u32, index: u32, position: vec2i) {
    look_aheads[column * step.capacity + index] = pair_of(bitcast<vec2u>(position));
}

// The vector between the look-ahead positions of two neighbours, in fine units. The host chooses those so that a period
// cannot be mistaken for such a short way.
fn fine_offset(position: vec2i, other: vec2i) -> vec2f {
    var way = other - position;
    if HAS_WRAP {
        let period = in_fine_units(world.period, step.fine_shift);
        way = shorter_of(way, shorter_of(way + period, way - period));
    }
    return vec2f(way);
}

fn shorter_of(a: vec2i, b: vec2i) -> vec2i {
    return select(a, b, bitcast<vec2u>(abs(b)) < bitcast<vec2u>(abs(a)));
}

// The vector from ball `a` to ball `b`, in fine units.
fn look_ahead_offset(column: u32, a: u32, b: u32) -> vec2f {
    return fine_offset(look_ahead_at(column, a), look_ahead_at(column, b));
}

fn lead_of(velocity: vec2f) -> vec2i {
    return nearest(velocity * (LOOK_AHEAD * step.substep * step.fine_per_px));
}

// The number of low bits of a fine position that `Memory.remainder` does not keep.
fn dropped_bits() -> vec2u {
    return max(step.fine_shift, vec2(REMAINDER_BITS)) - REMAINDER_BITS;
}

// Shifts left as unsigned, because the high bits are meant to be lost.
fn in_fine_units(units: vec2i, shift: vec2u) -> vec2i {
    return bitcast<vec2i>(bitcast<vec2u>(units) << shift);
}

fn fine_position(position: vec2i, memory: Memory) -> vec2i {
    return in_fine_units(position, step.fine_shift) + in_fine_units(memory.remainder, dropped_bits());
}
