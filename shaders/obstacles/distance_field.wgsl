// How far a point is from the solid obstacles.
//
// A fine grid holds the clearance around each cell, and a coarse one lists the obstacles that may reach into each.

#import common/pair
#import state/world
#import obstacles/shape

// A coarse cell is this many fine ones wide.
const COARSENESS = #host;

struct FieldGrid {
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

struct DistanceField {
    grid: FieldGrid,
    // The room in px around the middle of each fine cell, as floats; the starts; the obstacles' indices.
    words: array<u32>,
}

var<storage, read> distance_field: DistanceField;

fn fine_cell_at(on_field: vec2f) -> vec2i {
    return nearest(clamp(on_field / distance_field.grid.cell - 0.5, vec2(0.0), vec2f(distance_field.grid.last)));
}

// No obstacle but the player is nearer than this many px, wherever it is on its patrol.
fn clearance_around(position: vec2i) -> f32 {
    let on_field = offset_between(distance_field.grid.corner, position);
    let cell = fine_cell_at(on_field);
    let end = vec2f(distance_field.grid.last + 1) * distance_field.grid.cell;
    // Every obstacle is on the map, so a point off it has at least the room of the nearest point on it.
    let on_edge = clamp(on_field, vec2(0.0), end);
    let at_middle = bitcast<f32>(distance_field.words[cell.x + cell.y * (distance_field.grid.last.x + 1)]);
    let outside = abs(on_field - on_edge);
    return max(at_middle - distance(on_edge, (vec2f(cell) + 0.5) * distance_field.grid.cell), max(outside.x, outside.y));
}

// Whether all within `reach` px of `position` is surely free in this tick or step.
fn is_clear_of_obstacles(position: vec2i, reach: f32) -> bool {
    if !HAS_OBSTACLES {
        return true;
    }
    var clearance = clearance_around(position);
    if distance_field.grid.has_player != 0u {
        let travel = abs(obstacles[0].velocity) * (TICK / f32(world.steps));
        let beyond = abs(offset_between(obstacles[0].position, position)) - obstacles[0].half_size - travel;
        clearance = min(clearance, max(beyond.x, beyond.y) - obstacles[0].rounding);
    }
    return clearance > reach + 2.0 * distance_field.grid.skin;
}
