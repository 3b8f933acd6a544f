// The distance field, which gives a lower bound on how far a point is from the solid obstacles.
//
// A fine grid holds the clearance around each cell, and a coarse one lists the obstacles that may reach into each.

#import common/pair
#import state/world
#import obstacles/shape

// A coarse cell is this many fine ones wide.
const COARSENESS = #host;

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
    has_player: u32,
}

struct DistanceField {
    grid: FieldGrid,
    // In order: the clearance in px around the middle of each fine cell, as floats; where each coarse cell's list
    // starts; and the lists of obstacle indices.
    words: array<u32>,
}

var<storage, read> distance_field: DistanceField;

fn fine_cell_at(on_field: vec2f) -> vec2i {
    return nearest(clamp(on_field / distance_field.grid.cell - 0.5, vec2(0.0), vec2f(distance_field.grid.last)));
}

// A lower bound, in px, on the distance to any obstacle but the player, wherever that obstacle is on its patrol.
fn clearance_around(position: vec2i) -> f32 {
    let on_field = offset_between(distance_field.grid.corner, position);
    let cell = fine_cell_at(on_field);
    let end = vec2f(distance_field.grid.last + 1) * distance_field.grid.cell;
    // Every obstacle is within the field, so a point outside has at least the clearance of the nearest point inside.
    let on_edge = clamp(on_field, vec2(0.0), end);
    let at_middle = bitcast<f32>(distance_field.words[cell.x + cell.y * (distance_field.grid.last.x + 1)]);
    let outside = abs(on_field - on_edge);
    return max(at_middle - distance(on_edge, (vec2f(cell) + 0.5) * distance_field.grid.cell),
        max(outside.x, outside.y));
}

// Whether no obstacle can come within `reach` px of `position` in this tick or step.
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
