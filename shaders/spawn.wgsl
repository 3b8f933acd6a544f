// Makes balls, anywhere in their region.

@group(0) @binding(2) var<storage, read> choices: array<u32>;
@group(0) @binding(3) var<storage, read_write> motions: array<Motion>;
@group(0) @binding(4) var<storage, read_write> radii: array<f32>;
@group(0) @binding(5) var<storage, read_write> materials: array<Material>;
@group(0) @binding(6) var<storage, read_write> masses: array<f32>;
@group(0) @binding(7) var<storage, read_write> looks: array<u32>;

const TAU = 6.283185307179586;
// A ball that finds no place clear of the obstacles in this many starts inside one, and works its way out.
const MAX_TRIES = 200u;

fn draw_free_position(radius: f32) -> vec2i {
    var position = draw_position(batch.region_low, batch.region_high, radius);
    for (var tries = 1u; tries < MAX_TRIES && is_blocked(position, vec2(0.0), radius); tries++) {
        if tour_work > MAX_TOUR_WORK {
            break;
        }
        position = draw_position(batch.region_low, batch.region_high, radius);
    }
    return position;
}

@compute @workgroup_size(WORKGROUP)
fn generate(@builtin(global_invocation_id) at: vec3u) {
    if at.x >= batch.count {
        return;
    }
    start_drawing(batch.first_id + at.x);
    let index = batch.first_index + at.x;
    let radius = draw_from(batch.radius);
    let angle = draw_from(vec2(-0.5, 0.5) * TAU);
    let thrown = draw_from(batch.speed) * vec2(cos(angle), sin(angle));
    let velocity = vec2(draw_from(batch.velocity_x), draw_from(batch.velocity_y)) + thrown;
    motions[index] = Motion(draw_free_position(radius), velocity);
    radii[index] = radius;
    materials[index] = Material(draw_from(batch.retention), draw_from(batch.friction));
    masses[index] = select(draw_from(batch.mass), radius * radius, batch.mass.y == 0.0);
    looks[index] = choices[draw_below(batch.colors)] | choices[batch.colors + draw_below(batch.shapes)];
}

// Sends copies of listed balls to random places.
@compute @workgroup_size(WORKGROUP)
fn scatter(@builtin(global_invocation_id) at: vec3u) {
    if at.x < batch.count {
        start_drawing(batch.first_id + at.x);
        let index = batch.first_index + at.x;
        motions[index].position = draw_free_position(radii[index]);
    }
}

// Moves listed balls that start in a wall inside.
@compute @workgroup_size(WORKGROUP)
fn confine(@builtin(global_invocation_id) at: vec3u) {
    if at.x < batch.count {
        let index = batch.first_index + at.x;
        let room = room_for(radii[index]);
        motions[index].position = clamp(motions[index].position, room.low, room.high);
    }
}
