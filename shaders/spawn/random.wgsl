// The random choices for a new ball. They depend only on the seed and its id, so chunks make no difference.

#import common/hash
#import state/walls

// A run of balls within one chunk, and how to make them. A range is (low, high).
struct Batch {
    seed: vec2u,
    // The corners of the region in which the balls start, in units.
    region_low: vec2i,
    region_high: vec2i,
    speed: vec2f,
    velocity_x: vec2f,
    velocity_y: vec2f,
    radius: vec2f,
    // A range of zero gives each ball a mass of radius².
    mass: vec2f,
    retention: vec2f,
    friction: vec2f,
    spin: vec2f,
    first_id: u32,
    first_index: u32,
    count: u32,
    // `choices` holds this many colours, then this many shapes, then this many images.
    colors: u32,
    shapes: u32,
    images: u32,
}

var<uniform> batch: Batch;

var<private> ball_key: u32;
var<private> random_count: u32;

fn seed_random(id: u32) {
    ball_key = hash(id + batch.seed.x);
    random_count = batch.seed.y;
}

fn random_bits() -> u32 {
    random_count++;
    return hash(ball_key ^ hash(random_count));
}

fn random_in(range: vec2f) -> f32 {
    return min(range.x + (range.y - range.x) * unit_interval(random_bits()), range.y);
}

// A random integer below `limit`. Taking a remainder would favour low values, and a float has too few bits.
fn random_below(limit: u32) -> u32 {
    return high_product(random_bits(), limit);
}

// A random position at which the ball is wholly inside a box, or centred on an axis where the box is too narrow for
// that.
fn random_position(low: vec2i, high: vec2i, radius: f32) -> vec2i {
    let size = bitcast<vec2u>(high - low);
    let inset = min(vec2u(extent_of(radius)), size / 2u);
    let free = size - 2u * inset;
    let offset = inset + vec2(random_below(free.x), random_below(free.y));
    return placed_inside(low + bitcast<vec2i>(offset), radius);
}
