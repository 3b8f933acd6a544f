// Edits a run of stored balls between ticks: erases them, blasts or attracts them, or sets their values.

#import common/pair
#import common/workgroup
#import state/ball
#import state/spin
#import state/store
#import state/walls
#import state/world
#writes motions radii materials masses looks spins

struct Brush {
    // The brush's position, rounded to units.
    point: vec2i,
    // What that rounding left over, in px.
    remainder: vec2f,
    // The vector from that position to the other end of the brush's stroke, in px.
    stroke: vec2f,
    radius: f32,
    // The speed that a blast adds at its centre, in px/s. A negative one attracts.
    speed: f32,
    // The index of the run's first ball within the chunk.
    first_index: u32,
    count: u32,
}

// New values for the balls. Each has a weight, which is 1 to apply the value and 0 to keep the old one.
struct Change {
    motion: Motion,
    // Retention and friction.
    material: vec2f,
    material_weights: vec2f,
    // Radius and mass.
    sizes: vec2f,
    size_weights: vec2f,
    // The angle and the spin.
    turning: vec2f,
    turning_weights: vec2f,
    // The weights of the position and of the velocity.
    motion_weights: vec2f,
    look: u32,
    look_mask: u32,
}

var<uniform> brush: Brush;
var<uniform> change: Change;
var<storage, read_write> erased: atomic<u32>;

// The share of its velocity that a ball in the middle of an attraction loses, so that balls gather instead of orbiting.
const GATHERING_DRAG = 0.12;
// The limit on each component of a blasted ball's velocity, and on the speed of a changed ball's rim, in px/s. It is the
// largest `speed` that a scene may give.
const FASTEST = 1e8;

fn is_edited(at: u32) -> bool {
    return at < brush.count && exists(radii[brush.first_index + at]);
}

// The vector from the nearest point of the stroke to the ball, in px.
fn from_brush(index: u32) -> vec2f {
    let offset = offset_between(brush.point, unpack_position(motions[index][0])) - brush.remainder;
    return offset - brush.stroke * saturate(dot(offset, brush.stroke) / max(dot(brush.stroke, brush.stroke), 1e-20));
}

@compute @workgroup_size(WORKGROUP)
fn erase(@builtin(global_invocation_id) at: vec3u) {
    let index = brush.first_index + at.x;
    if is_edited(at.x) && length(from_brush(index)) - radii[index] <= brush.radius {
        radii[index] = 0.0;
        atomicAdd(&erased, 1u);
    }
}

@compute @workgroup_size(WORKGROUP)
fn blast(@builtin(global_invocation_id) at: vec3u) {
    let index = brush.first_index + at.x;
    let offset = from_brush(index);
    let depth = max(length(offset) - radii[index], 0.0) / brush.radius;
    if is_edited(at.x) && depth < 1.0 {
        let strength = 1.0 - depth * depth;
        let kept = floats_of(motions[index][1]) * (1.0 - select(0.0, GATHERING_DRAG * strength, brush.speed < 0.0));
        let kick = offset * (brush.speed * strength / max(length(offset), 1e-20));
        motions[index][1] = pair_of(bitcast<vec2u>(clamp(kept + kick, vec2(-FASTEST), vec2(FASTEST))));
    }
}

@compute @workgroup_size(WORKGROUP)
fn set_values(@builtin(global_invocation_id) at: vec3u) {
    let index = brush.first_index + at.x;
    if is_edited(at.x) {
        let sizes = select(vec2(radii[index], masses[index]), change.sizes, change.size_weights > vec2(0.0));
        let bounds = bounds_for(sizes.x);
        let kept = clamp(unpack_position(motions[index][0]), bounds.low, bounds.high);
        motions[index] = pack_motion(Motion(
            select(kept, placed_inside(change.motion.position, sizes.x), change.motion_weights.x > 0.0),
            select(floats_of(motions[index][1]), change.motion.velocity, change.motion_weights.y > 0.0),
        ));
        radii[index] = sizes.x;
        masses[index] = sizes.y;
        let material = select(floats_of(materials[index]), change.material, change.material_weights > vec2(0.0));
        materials[index] = pack_material(Material(material.x, material.y));
        looks[index] = (looks[index] & ~change.look_mask) | (change.look & change.look_mask);
        if HAS_SPIN {
            let turning = select(floats_of(spins[index]), change.turning, change.turning_weights > vec2(0.0));
            let most = in_degrees(FASTEST, sizes.x);
            spins[index] = pack_spin(Spin(within_a_turn(turning.x), clamp(turning.y, -most, most)));
        }
    }
}
