// The broad phase's search: goes through the balls of one level whose cells may bring them near a circle.
//
// The stage defines two functions. `is_near(search, slot, counts)` is a cheap test of one slot of the grid.
// `narrow_phase(level, other)` does the exact test, on the ball of each slot that passes. Slots are tested in fours, so
// some lie past the end of the search and hold arbitrary balls. For those `counts` is false, and `is_near` must return
// false.

#import common/pair
#import state/wrap
#import contacts/balls
#import contacts/step
#import contacts/broad_phase/grid
#import contacts/broad_phase/table
#expects is_near
#expects narrow_phase

// A search skips a longer run of entries. Such a run has a full cell in it, or lies under a ball thousands of times as
// wide as those in it.
const LONGEST_RUN = 2048u;
const MAX_ROWS = 2048;

struct Search {
    level: Level,
    // The circle's centre.
    place: vec2i,
    // The circle's radius in px, with a margin for the rounding of places.
    reach: f32,
    // How far from the centre the search must look, in places.
    extent: i32,
    // A half search starts at the circle's own cell, and leaves the balls of earlier cells to find the pair themselves.
    is_half: bool,
}

// Loop iterations so far, for a caller that must bound them.
var<private> search_work: u32;

// Sets up a search for the balls whose edges may come within `radius` px of `place`.
fn search_at(level: Level, place: vec2i, radius: f32) -> Search {
    let reach = radius + level.rounding;
    let extent = min((reach + level.skin + level.radii.y) * places_per_px(level), f32(MAX_ROWS << PLACE_BITS) / 2.0);
    return Search(level, place, reach, nearest_small(extent), false);
}

fn first_cell(search: Search) -> vec2i {
    return (search.place - search.extent) >> vec2(PLACE_BITS);
}

fn last_cell(search: Search) -> vec2i {
    return (search.place + search.extent) >> vec2(PLACE_BITS);
}

fn search_around(level: Level, centre: vec2i, radius: f32) -> Search {
    return search_at(level, place_in(level, centre), radius);
}

// A search beside a seam is repeated a period away, where the balls beyond the seam are. It may be shifted by -1, 0 or 1
// periods on each axis, and a set of shifts has a bit for each of those nine, row by row.
const NO_SHIFT = 1u << 4u;

fn shifts_of(search: Search) -> u32 {
    if !HAS_WRAP {
        return NO_SHIFT;
    }
    let from_corner = search.place - place_in(search.level, vec2(0));
    // An anchor may lie up to a cell outside the world.
    let reach = search.extent + PLACE_MASK + 1;
    // Three bits for each axis, for its shifts by -1, 0 and 1.
    let on_axis = select(vec2(0u), vec2(1u), wrapping_axes() & (from_corner + reach > search.level.period))
        | select(vec2(0u), vec2(4u), wrapping_axes() & (from_corner < vec2(reach))) | vec2(2u);
    // The bits of y go three apart, so that multiplying copies those of x into each row that is wanted.
    return on_axis.x * ((on_axis.y & 1u) | ((on_axis.y & 2u) << 2u) | ((on_axis.y & 4u) << 4u));
}

// The search at the first of these `shifts`. Rows do not line up across a seam, so both balls look for a pair there.
fn search_at_first(search: Search, shifts: u32) -> Search {
    var there = search;
    if HAS_WRAP {
        let bit = firstTrailingBit(shifts);
        there.place += (vec2i(vec2(bit % 3u, bit / 3u)) - 1) * search.level.period;
        there.is_half &= (1u << bit) == NO_SHIFT;
    }
    return there;
}

// Three rows of cells are three runs of entries. They are numbered as one sequence, so that a single loop covers them
// and its length varies less between invocations.
struct Rows {
    // For each run, what to add to a number to get its slot.
    shifts: vec3i,
    // For each run, the number after its last.
    ends: vec3i,
}

fn rows_from(search: Search, first: i32) -> Rows {
    let low = first_cell(search);
    let high = last_cell(search);
    // A half search has no more than three rows, so the first row here is the circle's own.
    let left = select(low.x, search.place.x >> PLACE_BITS, search.is_half);
    let level = search.level;
    let rows = key_of(level, vec2(0, first)) + vec3(0u, 1u, 2u) * level.row_stride;
    let mask = vec3(step.key_mask);
    let keys = (rows + bitcast<vec3u>(vec3(left, low.x, low.x))) & mask;
    let after = (rows + bitcast<u32>(high.x + 1)) & mask;
    let starts = vec3(cells[keys.x], cells[keys.y], cells[keys.z]);
    // A row that passes the end of the table goes on at its start, and so does its run.
    var counts = vec3(cells[after.x], cells[after.y], cells[after.z]) - starts
        + select(vec3(0u), vec3(step.count), after < keys);
    counts = select(counts, vec3(step.count), high.x - low.x >= i32(step.key_mask));
    counts = select(counts, vec3(0u), (first + vec3(0, 1, 2) > vec3(high.y)) | (counts > vec3(LONGEST_RUN)));
    let ends = vec3(counts.x, counts.x + counts.y, counts.x + counts.y + counts.z);
    return Rows(bitcast<vec3i>(starts + counts - ends), bitcast<vec3i>(ends));
}

fn slot_in(rows: Rows, number: i32) -> u32 {
    let shift = select(select(rows.shifts.z, rows.shifts.y, number < rows.ends.y), rows.shifts.x, number < rows.ends.x);
    let slot = bitcast<u32>(number + shift);
    return min(min(slot, slot - step.count), step.count - 1u);
}

fn bit_if_near(search: Search, rows: Rows, number: i32, bit: u32) -> u32 {
    return select(0u, bit, is_near(search, slot_in(rows, number), number < rows.ends.z));
}

// Runs a search. If it is a few cells wide, it finds each ball once. A wider search may find a ball again, in a row
// that hashes to the same keys.
fn search_grid(search: Search) {
    var shifts = shifts_of(search);
    loop {
        search_rows(search_at_first(search, shifts));
        shifts &= shifts - 1u;
        if !HAS_WRAP || shifts == 0u {
            break;
        }
    }
}

fn search_rows(search: Search) {
    let top = select(first_cell(search).y, search.place.y >> PLACE_BITS, search.is_half);
    for (var row = top; row <= last_cell(search).y; row += 3) {
        let rows = rows_from(search, row);
        search_work += 1u + u32(rows.ends.z) / 4u;
        // The cheap test runs first on up to 32 slots, so that the invocations of a wave then do the narrow phase
        // together. It takes four slots at a time, from the last down.
        var number = (rows.ends.z + 3) & ~3;
        while number > 0 {
            var near = 0u;
            for (let stop = max(number - 32, 0); number > stop; number -= 4) {
                near = (near << 4u) | bit_if_near(search, rows, number - 4, 1u)
                    | bit_if_near(search, rows, number - 3, 2u) | bit_if_near(search, rows, number - 2, 4u)
                    | bit_if_near(search, rows, number - 1, 8u);
            }
            search_work += countOneBits(near);
            for (; near != 0u; near &= near - 1u) {
                narrow_phase(search.level,
                    words_of(entries[slot_in(rows, number + i32(firstTrailingBit(near)))]).x & NOBODY);
            }
        }
    }
}
