// The random choices for a new ball. They depend only on the seed and its id, so chunks make no difference.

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

// A remainder would favour low values, and a float has too few bits.
fn draw_below(limit: u32) -> u32 {
    return high_product(draw_bits(), limit);
}

// Wholly inside a box, or on its middle where the box is too narrow for that.
fn draw_position(low: vec2i, high: vec2i, radius: f32) -> vec2i {
    let size = bitcast<vec2u>(high - low);
    let inset = min(vec2u(extent_of(radius)), size / 2u);
    let free = size - 2u * inset;
    let offset = inset + vec2(draw_below(free.x), draw_below(free.y));
    return placed_inside(low + bitcast<vec2i>(offset), radius);
}
