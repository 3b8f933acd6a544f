// The distance field, which gives a lower bound on how far a point is from the solid obstacles.
//
// A fine grid holds the clearance around each cell, and a coarse one lists the obstacles that may reach into each.

#import common/pair
#import state/world
#import state/wrap
#import obstacles/shape

// A coarse cell is this many fine ones wide.
const COARSENESS = #host;
// A fine cell's clearance takes one byte, so that the grid stays in a cache. The byte's square counts steps, of which
// this many make a cell, so the clearance is most precise where it is small.
const CLEARANCE_STEPS = #host;
// A fine cell's neighbour word holds the number of the nearest obstacle in this many low bits, or 0 if that is far,
// moves or is a ring. Above them is the clearance from all the others, in the same steps, not squared.
const NEIGHBOUR_BITS = #host;

struct FieldGrid {
    // The grid's low corner, in units.
    corner: vec2i,
    // The last fine cell.
    last: vec2i,
    // The width of a fine cell, in px.
    cell: f32,
    // The contact tolerance, in px. Rounding makes a smaller gap meaningless.
    skin: f32,
    // The index in `words` of the first coarse cell's start. Each start is an index into `words` too.
    first_start: u32,
    // The index in `words` of obstacle 0's spin.
    first_spin: u32,
    // The index in `words` of obstacle 0's gauge.
    first_gauge: u32,
    has_player: u32,
}

struct DistanceField {
    grid: FieldGrid,
    // In order: the clearance around the middle of each fine cell, four to a word; each fine cell's neighbour word;
    // where each coarse cell's list starts; the lists of obstacle indices; how fast each obstacle turns; and the gauge
    // that measures the force on each.
    words: array<u32>,
}

var<storage, read> distance_field: DistanceField;

fn gauge_of(number: u32) -> u32 {
    return distance_field.words[distance_field.grid.first_gauge + number];
}

fn fine_cell_at(on_field: vec2f) -> vec2i {
    return nearest(clamp(on_field / distance_field.grid.cell - 0.5, vec2(0.0), vec2f(distance_field.grid.last)));
}

// Where a point is among the fine cells.
struct Spot {
    // The index of the nearest cell.
    cell: i32,
    // How far the point, once moved into the field, is from that cell's middle, in px.
    off_middle: f32,
    // How far it is outside the field, in px.
    outside: f32,
}

fn spot_at(position: vec2i) -> Spot {
    let on_field = offset_between(distance_field.grid.corner, position);
    let cell = fine_cell_at(on_field);
    let end = vec2f(distance_field.grid.last + 1) * distance_field.grid.cell;
    let on_edge = clamp(on_field, vec2(0.0), end);
    let outside = abs(on_field - on_edge);
    return Spot(cell.x + cell.y * (distance_field.grid.last.x + 1),
        distance(on_edge, (vec2f(cell) + 0.5) * distance_field.grid.cell), max(outside.x, outside.y));
}

// Every obstacle is within the field, so a point outside has at least the clearance of the nearest point inside.
fn clearance_at(spot: Spot, at_middle: f32) -> f32 {
    return max(at_middle - spot.off_middle, spot.outside);
}

// A lower bound, in px, on the distance to any obstacle but the player, wherever that obstacle has moved to.
fn clearance_around(position: vec2i) -> f32 {
    let spot = spot_at(position);
    let root = f32(i32((distance_field.words[spot.cell >> 2u] >> (8u * u32(spot.cell & 3))) & 0xffu));
    return clearance_at(spot, root * root * (distance_field.grid.cell / CLEARANCE_STEPS));
}

// Whether both the `clearance` and the player, in this tick or step, stay beyond `reach` px of `position`.
fn is_out_of_reach(clearance: f32, position: vec2i, reach: f32) -> bool {
    var least = clearance;
    if HAS_WRAP {
        least = min(least, copied_reach(position));
    }
    if distance_field.grid.has_player != 0u {
        let travel = abs(obstacles[0].velocity) * (TICK / f32(world.steps));
        let beyond = abs(offset_between(obstacles[0].position, position)) - obstacles[0].half_size - travel;
        least = min(least, max(beyond.x, beyond.y) - obstacles[0].rounding);
    }
    return least > reach + 2.0 * distance_field.grid.skin;
}

// Whether no obstacle can come within `reach` px of `position` in this tick or step.
fn is_clear_of_obstacles(position: vec2i, reach: f32) -> bool {
    if !HAS_OBSTACLES {
        return true;
    }
    return is_out_of_reach(clearance_around(position), position, reach);
}

// The number of the only obstacle that may be within `reach` px of `position`. It is 0 if that one moves or is a ring,
// or if there may be more.
fn lone_obstacle_within(position: vec2i, reach: f32) -> u32 {
    let spot = spot_at(position);
    let cells = (distance_field.grid.last.x + 1) * (distance_field.grid.last.y + 1);
    let word = distance_field.words[i32(distance_field.grid.first_start) - cells + spot.cell];
    let others = f32(i32(word >> NEIGHBOUR_BITS)) * (distance_field.grid.cell / CLEARANCE_STEPS);
    let is_lone = is_out_of_reach(clearance_at(spot, others), position, reach);
    return select(0u, word & ((1u << NEIGHBOUR_BITS) - 1u), is_lone);
}
