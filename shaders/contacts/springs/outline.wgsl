// Packs a sprung ball's size and motion into one word, its outline. The outline and the anchor tell which balls it may
// touch in this step, so a search for contacts loads one pair for each candidate. Both balls of a contact work from the
// same integers, and so agree on it.

#import common/pair
#import state/spin
#import contacts/step
#import contacts/broad_phase/grid

// The skin of the Verlet lists. Two balls list each other if their gap may fall below this share of the sum of their
// radii. Grains that roll need more: a contact that is found a step late has no force and no friction, so a deep bed would
// be too weak.
override LIST_SKIN = select(0.13, 0.3, HAS_SPIN);
// The share that is left as skin however the anchors were rounded.
const MIN_LIST_SKIN = 0.07;

// The word for a ball that is not sprung. It matches no level.
const NOT_SPRUNG = 0xffffffffu;
// An outline's travel is stored in this many counts to a place.
const TRAVEL_COUNTS = 2.0;
// Its reach is stored in this many counts to a place.
const REACH_COUNTS = 16.0;

// Each field is in its own counts, as above.
struct Outline {
    // How far the ball goes in half a step.
    travel: vec2f,
    // The ball's radius plus its share of the list's skin.
    reach: f32,
}

// A ball's radius plus its share of the list's skin, in px.
fn list_reach(level: Level, radius: f32) -> f32 {
    return radius + max(LIST_SKIN * radius, MIN_LIST_SKIN * radius + 0.5 * level.rounding);
}

fn outline_on(level: Level, radius: f32, velocity: vec2f) -> Outline {
    let per_px = places_per_px(level);
    let travel = velocity * (0.5 * step.duration * TRAVEL_COUNTS * per_px);
    return Outline(travel, list_reach(level, radius) * (REACH_COUNTS * per_px));
}

// Packs the travel in 8 bits for each axis, the level in 6, and the reach in 10. They fit because a cell is wider than
// any skin or diameter.
fn pack_outline(outline: Outline, level: Level) -> u32 {
    let travel = vec2u(vec2(nearest_small(outline.travel.x), nearest_small(outline.travel.y))) & vec2(0xffu);
    return (travel.x << 24u) | (travel.y << 16u) | (level.index << 10u) | u32(nearest_small(outline.reach));
}

fn unpack_outline(word: u32) -> Outline {
    return Outline(vec2f(bitcast<vec2i>(vec2(word, word << 8u)) >> vec2(24u)), f32(i32(word & 0x3ffu)));
}

fn is_outline_on(level: Level, word: u32) -> bool {
    return (word & 0xfc00u) == level.index << 10u;
}
