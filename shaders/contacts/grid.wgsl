// The grid: one level for each band of radii, all hashed into one table whose size follows the number of balls.
// Cells of a row have consecutive keys, so three cells are one run of the sorted balls.

// Places in the grid are counted in 2 to this power steps across a cell.
const STEP_BITS = 7u;

// The loop's index is the same for all invocations, and such loads from a uniform are far cheaper.
fn level_for(radius: f32) -> Level {
    var own = step.grid.levels[0];
    for (var level = 1u; level < step.grid.level_count; level++) {
        if radius > step.grid.levels[level].radii.x {
            own = step.grid.levels[level];
        }
    }
    return own;
}

fn place_in(level: Level, position: vec2i) -> vec2i {
    return nearest(vec2f(position) * level.steps_per_unit);
}

// Before it is wrapped to the table.
fn key_at(level: Level, place: vec2i) -> u32 {
    let cell = bitcast<vec2u>(place >> vec2(STEP_BITS));
    return level.first_key + cell.x + cell.y * level.row_stride;
}

// All that a search needs to know of a ball, in one pair: its index, its radius in 64ths of its level's largest,
// rounded up, its level, and the low 13 bits of its place, which tell it from any ball within 64 cells.
alias Marker = Pair;

const PLACE_SHIFT = 19u;
const LEVEL_MASK = 63u;

fn no_marker() -> Marker {
    return pair_of(vec2(NOBODY, LEVEL_MASK));
}

fn marker_for(index: u32, position: vec2i, radius: f32) -> Marker {
    let level = level_for(radius);
    let place = bitcast<vec2u>(place_in(level, position)) << vec2(PLACE_SHIFT);
    let size = min(bitcast<u32>(64.0 * radius / level.radii.y - 0.5 + SHIFTER) & 0x7fu, 63u);
    return pair_of(vec2(index | (size << INDEX_BITS), place.y | (place.x >> 13u) | level.index));
}

fn marked_index(marker: Marker) -> u32 {
    return words_of(marker).x & NOBODY;
}

// Other levels share the table, and the sample of a full cell has holes.
fn is_on(level: Level, marker: Marker) -> bool {
    return (words_of(marker).y & LEVEL_MASK) == level.index;
}

// True if the marked ball's edge is within `reach` px of `place`, and sometimes if it is a little further.
fn may_be_within(reach: f32, level: Level, place: vec2i, marker: Marker) -> bool {
    let words = words_of(marker);
    let marked = vec2(words.y >> 6u, words.y >> PLACE_SHIFT);
    let steps = bitcast<vec2i>((marked - bitcast<vec2u>(place)) << vec2(PLACE_SHIFT)) >> vec2(PLACE_SHIFT);
    let offset = vec2f(steps) * level.px_per_step;
    let limit = reach + level.slack + f32(i32(words.x >> INDEX_BITS) + 1) * (level.radii.y / 64.0);
    return dot(offset, offset) < limit * limit;
}
