// Changes to a run of stored balls, between ticks.

struct Brush {
    // In units, as near as they can say, and the px that are left over.
    point: vec2i,
    remainder: vec2f,
    // px from there: the stroke that it has made.
    stroke: vec2f,
    radius: f32,
    // px/s
    speed: f32,
    // Within the chunk.
    first_index: u32,
    count: u32,
}

// New values, each with a weight of 1 if it is to be taken and otherwise 0.
struct Change {
    motion: Motion,
    // Retention and friction.
    material: vec2f,
    material_weights: vec2f,
    // Radius and mass.
    sizes: vec2f,
    size_weights: vec2f,
    // Of position and velocity.
    motion_weights: vec2f,
    look: u32,
    look_mask: u32,
}

@group(0) @binding(1) var<uniform> brush: Brush;
@group(0) @binding(2) var<uniform> change: Change;
@group(0) @binding(3) var<storage, read_write> erased: atomic<u32>;
@group(0) @binding(4) var<storage, read_write> motions: array<Motion>;
@group(0) @binding(5) var<storage, read_write> radii: array<f32>;
@group(0) @binding(6) var<storage, read_write> materials: array<vec2f>;
@group(0) @binding(7) var<storage, read_write> masses: array<f32>;
@group(0) @binding(8) var<storage, read_write> looks: array<u32>;

// The share of its velocity that a ball in the middle of an attraction loses, so that balls gather instead of orbiting.
const GATHERING_DRAG = 0.12;
// px/s: the largest that a scene may give.
const FASTEST = 1e8;

fn is_edited(at: u32) -> bool {
    return at < brush.count && is_there(radii[brush.first_index + at]);
}

// In px, from the nearest point of the stroke.
fn from_brush(index: u32) -> vec2f {
    let offset = offset_between(brush.point, motions[index].position) - brush.remainder;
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
        let kept = motions[index].velocity * (1.0 - select(0.0, GATHERING_DRAG * strength, brush.speed < 0.0));
        let kick = offset * (brush.speed * strength / max(length(offset), 1e-20));
        motions[index].velocity = clamp(kept + kick, vec2(-FASTEST), vec2(FASTEST));
    }
}

@compute @workgroup_size(WORKGROUP)
fn set_values(@builtin(global_invocation_id) at: vec3u) {
    let index = brush.first_index + at.x;
    if is_edited(at.x) {
        let sizes = select(vec2(radii[index], masses[index]), change.sizes, change.size_weights > vec2(0.0));
        let room = room_for(sizes.x);
        let kept = clamp(motions[index].position, room.low, room.high);
        motions[index] = Motion(
            select(kept, placed_inside(change.motion.position, sizes.x), change.motion_weights.x > 0.0),
            select(motions[index].velocity, change.motion.velocity, change.motion_weights.y > 0.0),
        );
        radii[index] = sizes.x;
        masses[index] = sizes.y;
        materials[index] = select(materials[index], change.material, change.material_weights > vec2(0.0));
        looks[index] = (looks[index] & ~change.look_mask) | (change.look & change.look_mask);
    }
}
