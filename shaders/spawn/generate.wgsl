// Makes new balls with random properties, at random positions in their region.

#import common/workgroup
#import state/ball
#import state/store
#import state/walls
#import state/wrap
#import obstacles/query
#import spawn/random
#writes motions radii materials masses looks

var<storage, read> choices: array<u32>;

const TAU = 6.283185307179586;
// A ball that finds no position clear of the obstacles in this many tries starts inside one, and works its way out.
const MAX_TRIES = 200u;

fn random_free_position(radius: f32) -> vec2i {
    var position = random_position(batch.region_low, batch.region_high, radius);
    for (var tries = 1u; tries < MAX_TRIES && is_blocked(position, vec2(0.0), radius); tries++) {
        if query_work > MAX_QUERY_WORK {
            break;
        }
        position = random_position(batch.region_low, batch.region_high, radius);
    }
    return position;
}

@compute @workgroup_size(WORKGROUP)
fn generate(@builtin(global_invocation_id) at: vec3u) {
    if at.x >= batch.count {
        return;
    }
    seed_random(batch.first_id + at.x);
    let index = batch.first_index + at.x;
    let radius = random_in(batch.radius);
    let angle = random_in(vec2(-0.5, 0.5) * TAU);
    let thrown = random_in(batch.speed) * vec2(cos(angle), sin(angle));
    let velocity = vec2(random_in(batch.velocity_x), random_in(batch.velocity_y)) + thrown;
    motions[index] = pack_motion(Motion(random_free_position(radius), velocity));
    radii[index] = radius;
    materials[index] = pack_material(Material(random_in(batch.retention), random_in(batch.friction)));
    masses[index] = select(random_in(batch.mass), radius * radius, batch.mass.y == 0.0);
    looks[index] = choices[random_below(batch.colors)] | choices[batch.colors + random_below(batch.shapes)];
    if batch.images > 0u {
        looks[index] |= choices[batch.colors + batch.shapes + random_below(batch.images)];
    }
}

// Moves copies of the scene's listed balls to random positions.
@compute @workgroup_size(WORKGROUP)
fn scatter(@builtin(global_invocation_id) at: vec3u) {
    if at.x < batch.count {
        seed_random(batch.first_id + at.x);
        let index = batch.first_index + at.x;
        motions[index][0] = pack_position(random_free_position(radii[index]));
    }
}

// Moves listed balls that start in a wall to within their bounds.
@compute @workgroup_size(WORKGROUP)
fn confine(@builtin(global_invocation_id) at: vec3u) {
    if at.x < batch.count {
        let index = batch.first_index + at.x;
        let bounds = bounds_for(radii[index]);
        let position = wrapped(unpack_position(motions[index][0]));
        motions[index][0] = pack_position(clamp(position, bounds.low, bounds.high));
    }
}
