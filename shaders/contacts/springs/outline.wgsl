// A sprung ball's size and motion in one word. With its anchor, that tells which balls it may touch in this step, so a
// search for contacts loads one pair for each candidate. Both balls of a contact work from the same integers, and so
// agree on it.

#import common/pair
#import contacts/step
#import contacts/broad_phase/grid

// Two balls list each other if the gap between them may fall below this share of the sum of their radii. However
// anchors were rounded, the second share is left.
const LIST_SKIN = 0.13;
const MIN_LIST_SKIN = 0.07;

// No level has this word.
const NOT_SPRUNG = 0xffffffffu;
// The counts in a place, of the travel and of the reach.
const TRAVEL_COUNTS = 2.0;
const REACH_COUNTS = 16.0;

// In those counts.
struct Outline {
    // How far it goes in half a step.
    travel: vec2f,
    // Its radius and its share of the skin.
    reach: f32,
}

// In px.
fn list_reach(level: Level, radius: f32) -> f32 {
    return radius + max(LIST_SKIN * radius, MIN_LIST_SKIN * radius + 0.5 * level.rounding);
}

fn outline_on(level: Level, radius: f32, velocity: vec2f) -> Outline {
    let per_px = places_per_px(level);
    let travel = velocity * (0.5 * step.duration * TRAVEL_COUNTS * per_px);
    return Outline(travel, list_reach(level, radius) * (REACH_COUNTS * per_px));
}

// The travel in 8 bits for each axis, the level in 6, and the reach in 10. A cell is wider than any skin or diameter.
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
