// Finds the balls of one level that may come near a circle. The stage supplies `meet`, which is called with each.

// A longer run of entries has a full cell in it, or lies under a ball thousands of times as wide.
const LONGEST_RUN = 2048u;
const MOST_ROWS = 2048;

struct Search {
    level: Level,
    // The circle's middle, and the px from it within which the edge of a ball would be, were it at its anchor.
    place: vec2i,
    reach: f32,
    // The first and the last cell to look in.
    low: vec2i,
    high: vec2i,
    own: u32,
    // Each pair of one level is wanted once, by the ball that is earlier in the order of cells and then of indices.
    // This is the searching ball's cell.
    is_half: bool,
    own_cell: vec2i,
}

// Loop iterations so far, for a caller that must bound them.
var<private> search_work: u32;

// For the balls whose edges may come within `radius` px of `centre`.
fn search_around(level: Level, own: u32, centre: vec2i, radius: f32) -> Search {
    let place = place_in(level, centre);
    let reach = radius + level.skin + level.rounding;
    let extent = nearest(min((reach + level.radii.y) / level.px_per_place, vec2(1e9)));
    let low = (place - extent) >> vec2(PLACE_BITS);
    return Search(level, place, reach, low, (place + extent) >> vec2(PLACE_BITS), own, false, vec2(0));
}

// Three rows of cells are three runs of entries, which are numbered as one so that a loop over them is evenly long.
struct Rows {
    first: i32,
    // What to add to a number in each run, and where the numbers of each run end.
    shifts: vec3u,
    ends: vec3u,
}

fn rows_from(search: Search, first: i32) -> Rows {
    let level = search.level;
    let left = select(search.low.x, search.own_cell.x, search.is_half & (first == search.own_cell.y));
    let rows = key_of(level, vec2(0, first)) + vec3(0u, 1u, 2u) * level.row_stride;
    let mask = vec3(step.key_mask);
    let keys = (rows + bitcast<vec3u>(vec3(left, search.low.x, search.low.x))) & mask;
    let after = (rows + bitcast<u32>(search.high.x + 1)) & mask;
    let starts = vec3(cells[keys.x], cells[keys.y], cells[keys.z]);
    // A row that passes the end of the table goes on at its start, and so does its run.
    var counts = vec3(cells[after.x], cells[after.y], cells[after.z]) - starts
        + select(vec3(0u), vec3(step.count), after < keys);
    counts = select(counts, vec3(step.count), search.high.x - search.low.x >= i32(step.key_mask));
    counts = select(counts, vec3(0u), (first + vec3(0, 1, 2) > vec3(search.high.y)) | (counts > vec3(LONGEST_RUN)));
    let ends = vec3(counts.x, counts.x + counts.y, counts.x + counts.y + counts.z);
    return Rows(first, starts + counts - ends, ends);
}

fn entry_in(rows: Rows, number: u32) -> vec2u {
    let at = number + select(select(rows.shifts.z, rows.shifts.y, number < rows.ends.y), rows.shifts.x,
        number < rows.ends.x);
    return words_of(entries[min(min(at, at - step.count), step.count - 1u)]);
}

fn bit_if_near(search: Search, rows: Rows, number: u32) -> u32 {
    let entry = entry_in(rows, number);
    let other = entry.x & NOBODY;
    let places = places_to(entry.y, search.place);
    let offset = vec2f(places) * search.level.px_per_place;
    let limit = search.reach + radius_in(search.level, entry.x);
    // Other rows share these keys, and an entry must count only in its own.
    let cell = (search.place + places) >> vec2(PLACE_BITS);
    let is_in_row = ((cell.y - rows.first - i32(number >= rows.ends.x) - i32(number >= rows.ends.y)) & 1023) == 0;
    let is_theirs = search.is_half & all(cell == search.own_cell) & (other < search.own);
    let is_wanted = (number < rows.ends.z) & (other != search.own) & (other != NOBODY) & is_in_row & !is_theirs;
    return u32(is_wanted & (dot(offset, offset) < limit * limit)) << (number & 31u);
}

// Each ball is met once. So may be a few of other levels, which `is_on` tells apart.
fn search_grid(search: Search) {
    let top = select(search.low.y, search.own_cell.y, search.is_half);
    for (var first = top; first <= min(search.high.y, top + MOST_ROWS); first += 3) {
        let rows = rows_from(search, first);
        search_work += 1u + rows.ends.z / 2u;
        // The cheap test comes first for all, so that the invocations of a wave then do the costly one together.
        for (var base = 0u; base < rows.ends.z; base += 32u) {
            var near = 0u;
            for (var number = base; number < min(rows.ends.z, base + 32u); number += 2u) {
                near |= bit_if_near(search, rows, number) | bit_if_near(search, rows, number + 1u);
            }
            search_work += countOneBits(near);
            for (; near != 0u; near &= near - 1u) {
                meet(search.level, entry_in(rows, base + firstTrailingBit(near)).x & NOBODY);
            }
        }
    }
}
