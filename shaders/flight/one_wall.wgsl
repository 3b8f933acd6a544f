// The usual flight beside a wall, in closed form: a ball bounces once, or lands, rolls and stops. It has no loop and no
// branch, so the invocations of a wave stay together. among_walls.wgsl takes every other case.

#import common/pair
#import state/ball
#import state/spin
#import state/walls
#import state/world
#import flight/grip
#import flight/rules

// Swaps a vector's parts so that the one across the wall comes first. Doing it twice gives the vector back.
fn wall_first(value: vec2f, is_side_wall: bool) -> vec2f {
    return select(value.yx, value, is_side_wall);
}

// Flies a ball for `duration`, given the `end` that a free flight would have, in units.
fn fly_by_one_wall(start: Motion, radius: f32, material: Material, duration: f32, end: vec2f) -> Attempt {
    let bounds = bounds_for(radius);
    let is_clear = clear_axes(end, radius);
    let is_side_wall = !is_clear.x;
    let are_high = end > world.clear_centre;
    let walls = select(bounds.low, bounds.high, are_high);
    let is_high = select(are_high.y, are_high.x, is_side_wall);
    // From here on, x points into the wall and y runs along it.
    let flip = vec2(select(-1.0, 1.0, is_high), 1.0);
    let gravity = wall_first(world.gravity, is_side_wall) * flip;
    let velocity = wall_first(start.velocity, is_side_wall) * flip;
    let gap = abs(wall_first(offset_between(start.position, walls), is_side_wall).x);

    // The first leg ends at the wall, or with the flight. For a ball that is rolling already, it takes no time.
    let pull = (gravity - world.drag * velocity) * world.drag_easing;
    let squared_speed = velocity.x * velocity.x + 2.0 * pull.x * gap;
    let speed = sqrt(max(squared_speed, 0.0));
    let arrival = time_to_arrive(gap, velocity.x, pull.x, speed);
    let hits = select(pull.x > 0.0, squared_speed > 0.0, velocity.x > 0.0) & (arrival <= duration);
    let time = select(duration, arrival, hits);
    let first_way = (velocity + 0.5 * pull * time) * time;
    var kept = kept_speed(speed, material.retention);
    kept = select(kept, 0.0, (kept <= wall_first(world.least_rebound, is_side_wall).x) & (gravity.x > 0.0));
    var leaving = select(velocity + pull * time, vec2(-kept, velocity.y + pull.y * time), hits);
    let side = side_of_wall(is_side_wall, is_high);
    if HAS_SPIN {
        let speeds = gripped_on(side, vec2(leaving.y, rotor.rim), select(0.0, speed + kept, hits), 0.0);
        leaving.y = speeds.x;
        rotor = Rotor(speeds.y, rotor.rim * time);
    }

    // In the second leg the ball rises from the wall, or rolls along it until friction stops it.
    let rolls = hits & (kept == 0.0) & (gravity.x > 0.0);
    let friction = select(0.0, material.friction, rolls & !HAS_SPIN);
    let later_pull = select(gravity - world.drag * leaving, vec2(0.0), vec2(rolls, false));
    let acceleration = after_friction(later_pull, leaving, vec2(0.0, friction)) * world.drag_easing;
    let stop_time = select(NEVER, time_to_stop(leaving.y, acceleration.y), rolls & !HAS_SPIN);
    let stops = stop_time <= duration - time;
    let times = vec2(duration - time, min(duration - time, stop_time));
    var second_way = (leaving + 0.5 * acceleration * times) * times;
    var end_velocity = select(leaving + acceleration * times, vec2(0.0), stops);
    if HAS_SPIN {
        let borne = select(0.0, times.y, rolls);
        let speeds = gripped_on(side, vec2(end_velocity.y, rotor.rim), gravity.x * borne, material.friction * borne);
        end_velocity.y = speeds.x;
        second_way.y = 0.5 * (leaving.y + speeds.x) * times.y;
        turn_rotor(speeds.y, times.y);
    }

    let way = wall_first((select(first_way, vec2(0.0, first_way.y), hits) + second_way) * flip, is_side_wall);
    let origin = select(start.position, walls, vec2(hits) & vec2(is_side_wall, !is_side_wall));
    let position = clamp(origin + nearest(way * world.units_per_px), bounds.low, bounds.high);

    let span = wall_first(offset_between(bounds.low, bounds.high), is_side_wall).x;
    let may_cross = gap + (abs(velocity.x) + abs(pull.x) * duration) * duration >= span;
    let bounces_again = second_way.x > 0.0;
    let rolls_back = stops & (abs(gravity.y) > friction);
    let may_fall_out = (world.respawns != 0) & is_high & !is_side_wall;
    // Spin may have driven the ball further along the wall than `end`.
    let overshoots = HAS_SPIN && !any(is_clear & clear_axes(vec2f(position), radius));
    let succeeded = any(is_clear) & !(may_cross | bounces_again | rolls_back | may_fall_out | overshoots);
    return Attempt(Motion(position, wall_first(end_velocity * flip, is_side_wall)), succeeded);
}
