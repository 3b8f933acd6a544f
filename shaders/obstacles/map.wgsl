// Finding the solid obstacles near a point. The stage declares `obstacles`.
//
// A fine grid says how much room there is around each cell, and a coarse one lists what may reach into each.

// Without any, all of this is compiled out.
override HAS_OBSTACLES = false;

// A coarse cell is this many fine ones wide.
const COARSENESS = 4;

struct Map {
    // In units.
    corner: vec2i,
    // The last fine cell.
    last: vec2i,
    // Of a fine cell, in px.
    cell: f32,
    // px: rounding makes a smaller gap meaningless.
    skin: f32,
    // Where the coarse cells' starts are in `words`. Each is a place in `words` too.
    first_start: u32,
    has_player: u32,
}

struct Atlas {
    map: Map,
    // The room in px around the middle of each fine cell, as floats; the starts; the obstacles' indices.
    words: array<u32>,
}

@group(0) @binding(17) var<storage, read> atlas: Atlas;

fn fine_cell_at(on_map: vec2f) -> vec2i {
    return nearest(clamp(on_map / atlas.map.cell - 0.5, vec2(0.0), vec2f(atlas.map.last)));
}

// No obstacle but the player is nearer than this many px, wherever it is on its patrol.
fn room_around(position: vec2i) -> f32 {
    let on_map = offset_between(atlas.map.corner, position);
    let cell = fine_cell_at(on_map);
    let end = vec2f(atlas.map.last + 1) * atlas.map.cell;
    // Every obstacle is on the map, so a point off it has at least the room of the nearest point on it.
    let on_edge = clamp(on_map, vec2(0.0), end);
    let at_middle = bitcast<f32>(atlas.words[cell.x + cell.y * (atlas.map.last.x + 1)]);
    let outside = abs(on_map - on_edge);
    return max(at_middle - distance(on_edge, (vec2f(cell) + 0.5) * atlas.map.cell), max(outside.x, outside.y));
}

// Whether all within `reach` px of `position` is surely free in this tick or step.
fn is_clear_of_obstacles(position: vec2i, reach: f32) -> bool {
    if !HAS_OBSTACLES {
        return true;
    }
    var room = room_around(position);
    if atlas.map.has_player != 0u {
        let travel = abs(obstacles[0].velocity) * (TICK / f32(world.steps));
        let beyond = abs(offset_between(obstacles[0].position, position)) - obstacles[0].half_size - travel;
        room = min(room, max(beyond.x, beyond.y) - obstacles[0].rounding);
    }
    return room > reach + 2.0 * atlas.map.skin;
}

// Goes through the obstacles that may be in a box, some more than once.
struct Tour {
    // Coarse cells: the first and last column, and the next and last row.
    columns: vec2i,
    rows: vec2i,
    // The part of `words` that is left of this row.
    at: u32,
    end: u32,
    // The obstacle that it is at.
    index: u32,
    wants_player: bool,
}

// The box is from `low` to `high` px off `position`.
fn tour_of(position: vec2i, low: vec2f, high: vec2f, wants_player: bool) -> Tour {
    let on_map = offset_between(atlas.map.corner, position);
    let first = fine_cell_at(on_map + low) / COARSENESS;
    let last = fine_cell_at(on_map + high) / COARSENESS;
    return Tour(vec2(first.x, last.x), vec2(first.y, last.y), 0u, 0u, 0u, wants_player && atlas.map.has_player != 0u);
}

// The loop iterations of the tours since a caller cleared it. One that repeats tours stops once they come to the most,
// which keeps it short of a watchdog and of Mesa 22's limit where thousands of obstacles lie on each other.
var<private> tour_work: u32;
const MAX_TOUR_WORK = 12000u;

// Returns false at the end.
fn go_on(tour: ptr<function, Tour>) -> bool {
    if (*tour).wants_player {
        (*tour).wants_player = false;
        return true;
    }
    while (*tour).at < (*tour).end || (*tour).rows.x <= (*tour).rows.y {
        tour_work++;
        if (*tour).at >= (*tour).end {
            let row = atlas.map.first_start + u32((*tour).rows.x * (atlas.map.last.x / COARSENESS + 1));
            (*tour).at = atlas.words[row + u32((*tour).columns.x)];
            (*tour).end = atlas.words[row + u32((*tour).columns.y) + 1u];
            (*tour).rows.x++;
        } else {
            let before = (*tour).index;
            (*tour).index = atlas.words[(*tour).at];
            (*tour).at++;
            if (*tour).index != before {
                return true;
            }
        }
    }
    return false;
}

// Whether a rectangle with round corners reaches into a solid obstacle, or nearly does.
fn is_blocked(position: vec2i, half_size: vec2f, rounding: f32) -> bool {
    if is_clear_of_obstacles(position, length(half_size) + rounding) {
        return false;
    }
    var tour = tour_of(position, -half_size - rounding, half_size + rounding, true);
    while go_on(&tour) {
        let obstacle = obstacles[tour.index];
        let gap = gap_to(obstacle, offset_between(obstacle.position, position));
        if gap.width < rounding + dot(abs(gap.normal), half_size) {
            return true;
        }
    }
    return false;
}
