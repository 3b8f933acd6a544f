// How a ball moves where there are obstacles as well as walls, by the rules of rules.wgsl.
//
// The method is conservative advancement. An obstacle is convex, so the ball cannot reach it before it reaches the
// tangent plane at its nearest point. Each sweep flies the ball to the first such plane, and the next sweep starts from
// there. On a flat side that is exact, on a curve it converges quickly, and at no speed can the ball tunnel.

#import state/ball
#import state/walls
#import state/world
#import obstacles/distance_field
#import obstacles/query
#import obstacles/shape
#import obstacles/surface
#import flight/rules

// After this many sweeps in a tick or step, a ball waits for the next tick or step. It keeps its velocity.
const MAX_SWEEPS = 48u;
// The length of one sweep near obstacles, at most, in fine cells of the distance field. It bounds the number of
// obstacles that a sweep tests.
const LONGEST_LEG = 32.0;

// One stretch of steady acceleration, and what ends it.
struct Leg {
    ball: Motion,
    acceleration: vec2f,
    time: f32,
    // The surface that the ball is hitting right now, if any. The leg then takes no time.
    hit: Surface,
}

// Shortens the leg to its time of impact with a plane that is `gap` px away, or records a hit if it touches already.
fn consider(leg: ptr<function, Leg>, gap: f32, surface: Surface) {
    let relative = (*leg).ball.velocity - surface.velocity;
    let parting = dot(relative, surface.normal) + PARALLEL * (abs(relative.x) + abs(relative.y));
    let pull = dot((*leg).acceleration, surface.normal) + PARALLEL * (abs(world.gravity.x) + abs(world.gravity.y));
    // A ball whose hop would be too low to measure counts as hitting the surface.
    if gap <= distance_field.grid.skin / 2.0
        && (parting < 0.0 || parting * parting < -2.0 * pull * distance_field.grid.skin) {
        let hit = (*leg).hit;
        if (*leg).time > 0.0 || parting < dot((*leg).ball.velocity - hit.velocity, hit.normal) {
            (*leg).time = 0.0;
            (*leg).hit = surface;
        }
        return;
    }
    (*leg).time = min((*leg).time, time_to_plane(gap, parting, pull));
}

// One sweep: ends the leg at the first wall or obstacle in its way. While the ball is `crushed`, obstacles stop it but
// do not push it, so a moving obstacle may pass over it.
fn find_next_surface(leg: ptr<function, Leg>, radius: f32, time_left: f32, crushed: bool) {
    let ball = (*leg).ball;
    let bounds = bounds_for(radius);
    let walls = vec4f(vec4(ball.position - bounds.low, bounds.high - ball.position)) * world.px_per_unit.xyxy;
    consider(leg, walls.x, Surface(vec2(1.0, 0.0), vec2(0.0)));
    consider(leg, walls.y, Surface(vec2(0.0, 1.0), vec2(0.0)));
    consider(leg, walls.z, Surface(vec2(-1.0, 0.0), vec2(0.0)));
    if world.respawns == 0 {
        consider(leg, walls.w, Surface(vec2(0.0, -1.0), vec2(0.0)));
    }

    let fastest = length(ball.velocity) + length((*leg).acceleration) * (*leg).time;
    let longest = max(LONGEST_LEG * distance_field.grid.cell, clearance_around(ball.position) - radius);
    (*leg).time = min((*leg).time, longest / max(fastest, 1e-20));
    let time = (*leg).time;
    let way = (ball.velocity + 0.5 * (*leg).acceleration * time) * time;
    // The parabola stays this close to its chord.
    let reach = radius + length((*leg).acceleration) * time * time / 8.0 + 2.0 * distance_field.grid.skin;
    var query = query_box(ball.position, min(way, vec2(0.0)) - reach, max(way, vec2(0.0)) + reach, true);
    while next_obstacle(&query) {
        let obstacle = obstacles[query.index];
        let offset = offset_between(obstacle.position, ball.position) + obstacle.velocity * time_left;
        let chord = way - obstacle.velocity * time;
        let miss = offset + chord * saturate(-dot(offset, chord) / max(dot(chord, chord), 1e-20));
        let bound = length(obstacle.half_size) + obstacle.rounding + reach;
        if dot(miss, miss) <= bound * bound {
            let gap = gap_to(obstacle, offset);
            let width = clearance_of(gap, radius);
            let push = select(exit_speed(width), -max(dot(obstacle.velocity, gap.normal), 0.0), crushed);
            consider(leg, width, Surface(gap.normal, obstacle.velocity + gap.normal * push));
        }
    }
}

// Moves a ball to the end of the tick or step, which is `duration` away. It bounces, rolls and rests.
fn fly_among_obstacles(start: Motion, radius: f32, material: Material, duration: f32, pause: Pause) -> Flight {
    let bounds = bounds_for(radius);
    let least_speed = least_hop_speed();
    var ball = start;
    var time_left = duration;
    var support = Surface();
    var is_wedged = false;
    var crushed = false;
    var was_supported = false;
    query_work = 0u;
    for (var sweep = 0u; sweep < MAX_SWEEPS && query_work < MAX_QUERY_WORK && time_left > pause.time_left; sweep++) {
        var leg = Leg(ball, vec2(0.0), time_left - pause.time_left, Surface());
        let pull = select(pull_on(ball), vec2(0.0), is_wedged);
        leg.acceleration = pull * world.drag_easing;
        let along = perpendicular(support.normal);
        let speed = dot(ball.velocity - support.velocity, along);
        var stop_time = NEVER;
        if dot(pull, support.normal) < 0.0 {
            let rolling = select(speed, 0.0, abs(speed) <= PARALLEL * length(support.velocity));
            let downhill = after_friction(vec2(dot(pull, along)), vec2(rolling), vec2(material.friction)).x;
            let rate = downhill * world.drag_easing;
            leg.acceleration = along * rate;
            stop_time = time_to_stop(rolling, rate);
            leg.time = min(leg.time, stop_time);
        }
        find_next_surface(&leg, radius, time_left, crushed);

        ball = accelerated(ball, leg.acceleration, vec2(leg.time), bounds);
        ball.velocity = select(ball.velocity, support.velocity, leg.time >= stop_time);
        time_left = left_after(leg.time, time_left, pause);
        if fell_out(ball, bounds) {
            return Flight(respawned(ball, bounds), 0.0, true);
        }
        let hit = leg.hit;
        if all(hit.normal == vec2(0.0)) {
            continue;
        }

        let relative = ball.velocity - hit.velocity;
        let impact = -dot(relative, hit.normal);
        let is_late = duration - time_left > pause.after;
        if is_late && impact > pause.above {
            return Flight(ball, time_left, was_supported);
        }
        was_supported |= is_late & (abs(dot(hit.normal, world.gravity)) > 1e-3 * length(world.gravity));
        let across = perpendicular(hit.normal);
        let sliding = dot(relative, across);
        // A ball that rattles between two closing surfaces stops rebounding, or it would gain speed without bound.
        let is_rattling = sweep > MAX_SWEEPS / 4u && any(hit.velocity != vec2(0.0));
        let kept = select(kept_speed(impact, material.retention), 0.0, is_rattling);
        if kept > least_speed * max(-dot(hit.normal, world.gravity), 0.0) / max(length(world.gravity), 1e-20) {
            ball.velocity = hit.velocity + across * sliding + hit.normal * kept;
            support = Surface();
            is_wedged = false;
            continue;
        }
        was_supported = true;
        ball.velocity = hit.velocity + across * sliding;

        let leaving = dot(ball.velocity - support.velocity, support.normal);
        let sine = dot(across, support.normal);
        let is_pinched = leaving < -PARALLEL * abs(sliding);
        if abs(sine) < MIN_WEDGE && dot(hit.normal, support.normal) < 0.0 && is_pinched {
            crushed = true;
            is_wedged = true;
            ball.velocity = vec2(0.0);
            support = Surface();
            continue;
        }
        let in_the_corner = wedged_between(hit, support);
        if abs(sine) > 1e-3 && (is_pinched || distance(ball.velocity, in_the_corner) <= least_speed) {
            ball.velocity = in_the_corner;
            let pull_on_hit = world.gravity - hit.normal * min(dot(world.gravity, hit.normal), 0.0);
            is_wedged = dot(pull_on_hit, support.normal) < 0.0;
        }
        support = hit;
    }
    // A ball that ran out of sweeps stood still for the rest of the time, so it counts as supported.
    return Flight(ball, pause.time_left, was_supported || time_left > pause.time_left);
}
