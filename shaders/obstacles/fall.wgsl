// Lets an obstacle fall, straight along y, onto the solid obstacles and the walls.

#import common/pair
#import state/world
#import obstacles/bodies
#import obstacles/distance_field
#import obstacles/query
#import obstacles/shape

// An obstacle's outline and position. It reads no field that a fall is writing meanwhile.
fn outline_of(index: u32) -> Obstacle {
    var shape = Obstacle();
    shape.position = obstacles[index].position;
    shape.axis = obstacles[index].axis;
    shape.half_size = obstacles[index].half_size;
    shape.rounding = obstacles[index].rounding;
    return shape;
}

// How far the obstacle moves along y in this tick, in units, from `start`. It moved by `last` in the tick before.
fn fall_from(index: u32, start: vec2i, last: f32) -> f32 {
    let body = outline_of(index);
    let down = select(1.0, -1.0, world.gravity.y < 0.0);
    // Under constant acceleration each tick's way exceeds the last by the same gain, and the first is half of that.
    let gain = abs(world.gravity.y) * TICK * TICK;
    let before = down * last * world.px_per_unit.y;
    let wanted = select(0.5 * gain, before + gain, before > 0.25 * gain);

    let extent = vec2(half_width_along(body, vec2(1.0, 0.0)), half_width_along(body, vec2(0.0, 1.0))) + body.rounding;
    let to_wall = f32(select(-start.y, world.size.y - start.y, down > 0.0)) * world.px_per_unit.y - extent.y;
    var way = min(wanted, max(to_wall, 0.0));
    let end = vec2(0.0, down * way);
    query_work = 0u;
    var query = query_box(start, min(end, vec2(0.0)) - extent, max(end, vec2(0.0)) + extent, false);
    while query_work < MAX_QUERY_WORK && next_obstacle(&query) {
        let other = outline_of(query.index);
        let gap = gap_between(body, other, offset_between(other.position, start));
        let facing = -down * gap.normal.y;
        // Ground lifts it, as it walks uphill or rides a lift. A steeper surface only stops it.
        if query.index != index && facing > 1e-3 {
            way = min(way, select(max(gap.width, 0.0), gap.width, facing > GROUND) / facing);
        }
    }
    // The distance field expects its centre between the walls, or no further out than it started.
    let moved = down * way * world.units_per_px.y;
    return round(clamp(moved, f32(min(-start.y, 0)), f32(max(world.size.y - start.y, 0))));
}
