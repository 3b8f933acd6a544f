// The usual flight beside an obstacle: the ball passes it or bounces off it once, and nothing else is in reach. It
// advances from tangent plane to tangent plane as among_obstacles.wgsl does, but needs no search and no walls. That file
// takes every other case.

#import common/pair
#import state/ball
#import state/spin
#import state/walls
#import state/world
#import obstacles/distance_field
#import obstacles/shape
#import obstacles/surface
#import flight/grip
#import flight/rules

// Only a ball that barely grazes a curve needs more tangent planes than this.
const MAX_PLANES = 6u;

fn fly_by_one_obstacle(start: Motion, radius: f32, material: Material, duration: f32) -> Attempt {
    let reach = radius + bouncing_reach(start.velocity, duration);
    let number = lone_obstacle_within(start.position, reach);
    let is_lone = (number != 0u) & is_clear_of_walls(vec2f(start.position), reach);
    let obstacle = obstacles[number];
    let offset = offset_between(obstacle.position, start.position);
    let acceleration = pull_on(start) * world.drag_easing;
    let skin = distance_field.grid.skin;

    var time = 0.0;
    var way = vec2(0.0);
    var velocity = start.velocity;
    var normal = vec2(0.0);
    var width = 0.0;
    var hits = false;
    for (var plane = 0u; (plane < MAX_PLANES) & is_lone & !hits & (time < duration); plane++) {
        let gap = gap_to(obstacle, offset + way);
        normal = gap.normal;
        width = clearance_of(gap, radius);
        let parting = dot(velocity, normal);
        hits = ((width <= skin / 2.0) & (parting <= 0.0)) | (exit_speed(width) > 0.0);
        let to_plane = time_to_plane(width, parting, dot(acceleration, normal));
        time = min(time + select(to_plane, 0.0, hits), duration);
        way = (start.velocity + 0.5 * acceleration * time) * time;
        velocity = start.velocity + acceleration * time;
    }

    let impact = -dot(velocity, normal);
    let kept = kept_speed(impact, material.retention);
    var leaving = select(velocity, velocity + normal * (impact + kept), hits);
    if HAS_SPIN {
        let across = perpendicular(normal);
        let sliding = dot(velocity, across);
        let speeds = gripped(vec2(sliding, rotor.rim), select(0.0, max(impact + kept, 0.0), hits), 0.0);
        leaving += across * (speeds.x - sliding);
        rotor = Rotor(speeds.y, rotor.rim * time + speeds.y * (duration - time));
    }
    let later = (world.gravity - world.drag * leaving) * world.drag_easing;
    let time_left = duration - time;
    way += (leaving + 0.5 * later * time_left) * time_left;
    let stays_off = (kept > least_hop_speed()) & (kept + 0.5 * dot(later, normal) * time_left > 0.0);
    let succeeded = select(time == duration, stays_off & (exit_speed(width) == 0.0), hits);
    return Attempt(Motion(start.position + nearest(way * world.units_per_px), leaving + later * time_left), succeeded);
}
