// Finds the solid obstacles in a box, from the lists of the distance field's coarse grid.

#import state/world
#import obstacles/distance_field
#import obstacles/shape

// An iterator over the obstacles that may be in a box. It may give an obstacle more than once.
struct Query {
    // The first and the last column of coarse cells.
    columns: vec2i,
    // The next and the last row of coarse cells.
    rows: vec2i,
    // The range of `distance_field.words` that is left of the current row.
    at: u32,
    end: u32,
    // The current obstacle.
    index: u32,
    wants_player: bool,
}

// Starts a query for the box from `low` to `high`, in px relative to `position`.
fn query_box(position: vec2i, low: vec2f, high: vec2f, wants_player: bool) -> Query {
    let on_field = offset_between(distance_field.grid.corner, position);
    let first = fine_cell_at(on_field + low) / COARSENESS;
    let last = fine_cell_at(on_field + high) / COARSENESS;
    return Query(vec2(first.x, last.x), vec2(first.y, last.y), 0u, 0u, 0u,
        wants_player && distance_field.grid.has_player != 0u);
}

// The loop iterations of all queries since a caller last cleared this.
var<private> query_work: u32;
// A caller that repeats queries stops once `query_work` reaches this. That keeps it short of a watchdog and of Mesa
// 22's loop limit where thousands of obstacles lie on each other.
const MAX_QUERY_WORK = 12000u;

// Advances `index` to the next obstacle. Returns false if there is none.
fn next_obstacle(query: ptr<function, Query>) -> bool {
    if (*query).wants_player {
        (*query).wants_player = false;
        return true;
    }
    while (*query).at < (*query).end || (*query).rows.x <= (*query).rows.y {
        query_work++;
        if (*query).at >= (*query).end {
            let row = distance_field.grid.first_start
                + u32((*query).rows.x * (distance_field.grid.last.x / COARSENESS + 1));
            (*query).at = distance_field.words[row + u32((*query).columns.x)];
            (*query).end = distance_field.words[row + u32((*query).columns.y) + 1u];
            (*query).rows.x++;
        } else {
            let before = (*query).index;
            (*query).index = distance_field.words[(*query).at];
            (*query).at++;
            if (*query).index != before {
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
    var query = query_box(position, -half_size - rounding, half_size + rounding, true);
    while next_obstacle(&query) {
        let obstacle = obstacles[query.index];
        let gap = gap_to(obstacle, offset_between(obstacle.position, position));
        if gap.width < rounding + dot(abs(gap.normal), half_size) {
            return true;
        }
    }
    return false;
}
