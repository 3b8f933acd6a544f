// A ball's fields, as the stages work on them.
//
// Positions are integers in "units", which are equally fine all over the world. Subtract first, then convert to px.

#import common/pair

struct Motion {
    position: vec2i,
    // px/s
    velocity: vec2f,
}

// A Motion as it is stored: the position, then the velocity.
alias PackedMotion = array<Pair, 2>;

fn floats_of(pair: Pair) -> vec2f {
    return bitcast<vec2f>(words_of(pair));
}

fn unpack_position(packed: Pair) -> vec2i {
    return bitcast<vec2i>(words_of(packed));
}

fn pack_position(position: vec2i) -> Pair {
    return pair_of(bitcast<vec2u>(position));
}

fn unpack_motion(packed: PackedMotion) -> Motion {
    return Motion(unpack_position(packed[0]), floats_of(packed[1]));
}

fn pack_motion(motion: Motion) -> PackedMotion {
    return PackedMotion(pack_position(motion.position), pair_of(bitcast<vec2u>(motion.velocity)));
}

// An erased ball keeps its slot in the store, with a radius of 0. Spare capacity that no ball has used has that too.
fn exists(radius: f32) -> bool {
    return radius != 0.0;
}

// The contact solver keeps a ball that a sink or an emitter has erased until the host next closes its gaps. Meanwhile
// the ball has this retention, which no other can have, and touches nothing.
const GONE = 2.0;

// How a ball bounces and rolls. It is read only when the ball touches something.
struct Material {
    // The coefficient of restitution.
    retention: f32,
    // The deceleration from rolling friction, in px/s².
    friction: f32,
}

fn unpack_material(packed: Pair) -> Material {
    return Material(floats_of(packed).x, floats_of(packed).y);
}

fn pack_material(material: Material) -> Pair {
    return pair_of(bitcast<vec2u>(vec2(material.retention, material.friction)));
}
