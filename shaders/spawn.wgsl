// Makes balls. Each depends only on the seed and its id, so how they are split into chunks makes no difference.

// A run of balls within one chunk, and how to make them. A range is (low, high).
struct Batch {
    seed: vec2u,
    // In units.
    region_low: vec2i,
    region_high: vec2i,
    speed: vec2f,
    velocity_x: vec2f,
    velocity_y: vec2f,
    radius: vec2f,
    // Zero gives radius².
    mass: vec2f,
    retention: vec2f,
    friction: vec2f,
    first_id: u32,
    first_index: u32,
    count: u32,
    // `choices` holds this many colours, then this many shapes.
    colors: u32,
    shapes: u32,
}

@group(0) @binding(1) var<uniform> batch: Batch;
@group(0) @binding(2) var<storage, read> choices: array<u32>;
@group(0) @binding(3) var<storage, read_write> motions: array<Motion>;
@group(0) @binding(4) var<storage, read_write> radii: array<f32>;
@group(0) @binding(5) var<storage, read_write> materials: array<Material>;
@group(0) @binding(6) var<storage, read_write> masses: array<f32>;
@group(0) @binding(7) var<storage, read_write> looks: array<u32>;

const TAU = 6.283185307179586;

var<private> ball_key: u32;
var<private> draws: u32;

fn start_drawing(id: u32) {
    ball_key = hash(id + batch.seed.x);
    draws = batch.seed.y;
}

fn draw_bits() -> u32 {
    draws++;
    return hash(ball_key ^ hash(draws));
}

fn draw_from(range: vec2f) -> f32 {
    return min(range.x + (range.y - range.x) * unit_interval(draw_bits()), range.y);
}

// The high half of a 64-bit product: a remainder would favour low values, and a float has too few bits.
fn draw_below(limit: u32) -> u32 {
    let bits = draw_bits();
    let a = vec2(bits & 0xffffu, bits >> 16u);
    let b = vec2(limit & 0xffffu, limit >> 16u);
    return a.y * b.y + ((a.y * b.x) >> 16u) + ((a.x * b.y) >> 16u);
}

// Wholly inside the region, or on its middle where the region is too narrow for that.
fn draw_position(radius: f32) -> vec2i {
    let size = bitcast<vec2u>(batch.region_high - batch.region_low);
    let inset = min(vec2u(extent_of(radius)), size / 2u);
    let free = size - 2u * inset;
    let offset = inset + vec2(draw_below(free.x), draw_below(free.y));
    return placed_inside(batch.region_low + bitcast<vec2i>(offset), radius);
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
    motions[index] = Motion(draw_position(radius), velocity);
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
        motions[index].position = draw_position(radii[index]);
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
