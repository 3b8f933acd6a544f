// How a ball moves where there are obstacles as well as walls, by the rules of rules.wgsl.
//
// The method is conservative advancement. An obstacle is convex, so the ball cannot reach it before it reaches the
// tangent plane at its nearest point. Each sweep flies the ball to the first such plane, and the next sweep starts from
// there. On a flat side that is exact, on a curve it converges quickly, and at no speed can the ball tunnel.
//
// A ring's hollow side bends towards the ball, and so may an obstacle that turns. There a leg also ends where the ball
// could be a little way in, and the next sweep lifts it out again.

#import common/pair
#import state/ball
#import state/spin
#import state/walls
#import state/world
#import state/wrap
#import obstacles/distance_field
#import obstacles/pose
#import obstacles/query
#import obstacles/shape
#import obstacles/surface
#import obstacles/wedge
#import forces/pushes
#import flight/grip
#import flight/rules
#expects report_flight_so_far

// After this many sweeps in a tick or step, a ball waits for the next tick or step. It keeps its velocity.
const MAX_SWEEPS = 48u;
// The length of one sweep near obstacles, at most, in fine cells of the distance field. It bounds the number of
// obstacles that a sweep tests.
const LONGEST_LEG = 32.0;
// How far a leg may take a ball into a surface that bends towards it, as shares of its radius: at least x and at most
// y. Within those, a ball that slides along it needs about BENT_LEGS legs for the rest of its flight.
const BENT_DEPTH = vec2(0.005, 0.25);
const BENT_LEGS = 12.0;

// One stretch of steady acceleration, and what ends it.
struct Leg {
    ball: Motion,
    acceleration: vec2f,
    time: f32,
    // The surface that the ball is hitting right now, if any. The leg then takes no time.
    hit: Surface,
    hit_gauge: u32,
    // The shift, in px, that takes the ball out of a surface that bends towards it.
    lift: vec2f,
}

// Shortens the leg to its time of impact with a plane that is `gap` px away, or records a hit if it touches already.
fn consider(leg: ptr<function, Leg>, gap: f32, surface: Surface, gauge: u32) {
    let relative = (*leg).ball.velocity - surface.velocity;
    // Both velocities are rounded, so the margin grows with the surface's too.
    let speeds = abs(relative) + abs(surface.velocity);
    let parting = dot(relative, surface.normal) + PARALLEL * (speeds.x + speeds.y);
    let pull = dot((*leg).acceleration, surface.normal) + PARALLEL * (abs(world.gravity.x) + abs(world.gravity.y));
    // A ball whose hop would be too low to measure counts as hitting the surface.
    if gap <= distance_field.grid.skin / 2.0
        && (parting < 0.0 || parting * parting < -2.0 * pull * distance_field.grid.skin) {
        let hit = (*leg).hit;
        if (*leg).time > 0.0 || parting < dot((*leg).ball.velocity - hit.velocity, hit.normal) {
            (*leg).time = 0.0;
            (*leg).hit = surface;
            (*leg).hit_gauge = gauge;
        }
        return;
    }
    (*leg).time = min((*leg).time, time_to_plane(gap, parting, pull));
}

// Shortens the leg so that the ball cannot get far into a ring or a turning obstacle, and notes the lift that it needs
// now. Returns the ball's clearance after that lift.
fn consider_bend(
    leg: ptr<function, Leg>, obstacle: Obstacle, spin: f32, offset: vec2f, gap: Gap, radius: f32, time_left: f32
) -> f32 {
    let width = clearance_of(gap, radius);
    let relative = (*leg).ball.velocity - obstacle.velocity;
    let fastest = length(relative) + length((*leg).acceleration) * (*leg).time;
    // The gap closes faster than it would to a plane by at most this acceleration: Coriolis and centrifugal terms.
    var bend = abs(spin) * (2.0 * fastest + abs(spin) * length(offset));
    var share = 1.0;
    if is_ring(obstacle) {
        // The squared distance from the centre must stay below that of the hollow. Dividing by its diameter gives the
        // equation of a plane, in which the gap and the motion count by a `share`.
        let hollow = max(obstacle.half_size.x - obstacle.rounding - radius, distance_field.grid.skin);
        let is_in_hollow = !gap.is_round & (dot(gap.normal, offset) <= 0.0);
        bend = select(0.0, fastest * fastest / hollow, is_in_hollow);
        share = select(1.0, min(length(offset) / hollow, 1.0), is_in_hollow);
        if gap.is_round {
            // Past an end, the plane says nothing of the rest of the arc, but all of that is at least as far away.
            let way = max(width, 0.0) + BENT_DEPTH.y * (radius + obstacle.rounding);
            (*leg).time = min((*leg).time, way / max(fastest + abs(spin) * obstacle.half_size.x, 1e-20));
        }
    }
    let leg_time = time_left / BENT_LEGS;
    let depth = clamp(0.5 * bend * leg_time * leg_time, BENT_DEPTH.x * radius, BENT_DEPTH.y * radius);
    let parting = dot(relative - spin * perpendicular(offset), gap.normal);
    let pull = dot((*leg).acceleration, gap.normal);
    let room = 0.5 * (1.0 + share) * max(width, 0.0) + depth;
    (*leg).time = min((*leg).time, time_to_plane(room, share * parting, share * pull - bend));
    // The last leg may have been allowed a little more depth than this one.
    let lift = clamp(-width, 0.0, 2.0 * depth);
    (*leg).lift = select((*leg).lift, gap.normal * lift, lift > 0.0);
    return width + lift;
}

// One sweep: ends the leg at the first wall or obstacle in its way. While the ball is `crushed`, obstacles stop it but
// do not push it, so a moving obstacle may pass over it.
fn find_next_surface(leg: ptr<function, Leg>, radius: f32, time_left: f32, crushed: bool) {
    let ball = (*leg).ball;
    let bounds = bounds_for(radius);
    let walls = vec4f(vec4(ball.position - bounds.low, bounds.high - ball.position)) * world.px_per_unit.xyxy;
    consider(leg, walls.x, Surface(vec2(1.0, 0.0), vec2(0.0)), LEFT_WALL);
    consider(leg, walls.y, Surface(vec2(0.0, 1.0), vec2(0.0)), CEILING);
    consider(leg, walls.z, Surface(vec2(-1.0, 0.0), vec2(0.0)), RIGHT_WALL);
    if world.respawns == 0 {
        consider(leg, walls.w, Surface(vec2(0.0, -1.0), vec2(0.0)), FLOOR);
    }

    let fastest = length(ball.velocity) + length((*leg).acceleration) * (*leg).time;
    var longest = max(LONGEST_LEG * distance_field.grid.cell, clearance_around(ball.position) - radius);
    if HAS_WRAP {
        longest = min(longest, copied_reach(ball.position) - radius);
    }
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
        let bound = length(core_extent(obstacle)) + obstacle.rounding + reach;
        if dot(miss, miss) <= bound * bound {
            let spin = spin_of(query.index);
            let gap = gap_before_end(obstacle, spin, offset, time_left);
            var width = clearance_of(gap, radius);
            if is_ring(obstacle) || spin != 0.0 {
                width = consider_bend(leg, obstacle, spin, offset, gap, radius, time_left);
            }
            let velocity = surface_velocity(obstacle, spin, offset, gap);
            let push = select(exit_speed(width), -max(dot(velocity, gap.normal), 0.0), crushed);
            consider(leg, width, Surface(gap.normal, velocity + gap.normal * push), gauge_of(query.index));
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
    // The gauges of the support, and of the one before it, which is the other side of a wedge.
    var gauges = vec2(NO_GAUGE);
    var last_normal = vec2(0.0);
    var is_wedged = false;
    var crushed = false;
    var was_supported = false;
    // The periods that have been taken off the position, in units. The caller gets a path without jumps.
    var laps = vec2(0);
    query_work = 0u;
    for (var sweep = 0u; sweep < MAX_SWEEPS && query_work < MAX_QUERY_WORK && time_left > pause.time_left; sweep++) {
        // A sweep notes up to three gauges, and `pushes` holds four.
        if HAS_GAUGES && pushes.gauges.y != NO_GAUGE {
            report_flight_so_far();
        }
        // Each leg starts within the world, where the obstacles around it are known.
        laps += ball.position - wrapped(ball.position);
        ball.position = wrapped(ball.position);
        var leg = Leg(ball, vec2(0.0), time_left - pause.time_left, Surface(), NO_GAUGE, vec2(0.0));
        let pull = select(pull_on(ball), vec2(0.0), is_wedged);
        leg.acceleration = pull * world.drag_easing;
        let along = perpendicular(support.normal);
        let speed = dot(ball.velocity - support.velocity, along);
        var stop_time = NEVER;
        // With spin, friction acts evenly over all the time that is left, so stopping is no event.
        let planned = leg.time;
        var rolled = vec2(speed, rotor.rim);
        if HAS_SPIN && is_wedged {
            rolled.y = rim_in_corner(material.friction, planned);
        } else if HAS_SPIN && dot(pull, support.normal) < 0.0 {
            let free = vec2(speed + dot(leg.acceleration, along) * planned, rotor.rim);
            rolled = gripped(free, -dot(pull, support.normal) * planned, material.friction * planned);
            leg.acceleration = along * ((rolled.x - speed) / planned);
            stop_time = select(NEVER, planned, rolled.x == 0.0);
        } else if dot(pull, support.normal) < 0.0 {
            let rolling = select(speed, 0.0, abs(speed) <= PARALLEL * length(support.velocity));
            let downhill = after_friction(vec2(dot(pull, along)), vec2(rolling), vec2(material.friction)).x;
            let rate = downhill * world.drag_easing;
            leg.acceleration = along * rate;
            stop_time = time_to_stop(rolling, rate);
            leg.time = min(leg.time, stop_time);
        }
        find_next_surface(&leg, radius, time_left, crushed);
        if HAS_GAUGES && is_wedged {
            note_wedge(gauges, support.normal, last_normal, -world.gravity * unreported_time(leg.time, time_left));
        } else if HAS_GAUGES && dot(pull, support.normal) < 0.0 {
            note_push(gauges.x, (leg.acceleration - pull * world.drag_easing) * unreported_time(leg.time, time_left));
        }

        if (HAS_RINGS || HAS_TURNING) && any(leg.lift != vec2(0.0)) && !crushed {
            ball = Motion(ball.position + nearest(leg.lift * world.units_per_px),
                velocity_after_shift(ball.velocity, leg.lift));
        }
        ball = accelerated(ball, leg.acceleration, vec2(leg.time), bounds);
        ball.velocity = select(ball.velocity, support.velocity, leg.time >= stop_time);
        if HAS_SPIN {
            turn_rotor_towards(rolled.y, planned, leg.time);
        }
        time_left = left_after(leg.time, time_left, pause);
        if fell_out(ball, bounds) {
            rotor.rim = 0.0;
            return Flight(respawned(Motion(ball.position + laps, ball.velocity), bounds), 0.0, true);
        }
        let hit = leg.hit;
        if all(hit.normal == vec2(0.0)) {
            continue;
        }

        let relative = ball.velocity - hit.velocity;
        let impact = -dot(relative, hit.normal);
        let is_late = duration - time_left > pause.after;
        if is_late && impact > pause.above {
            return Flight(Motion(ball.position + laps, ball.velocity), time_left, was_supported);
        }
        was_supported |= is_late & (abs(dot(hit.normal, world.gravity)) > 1e-3 * length(world.gravity));
        let across = perpendicular(hit.normal);
        var sliding = dot(relative, across);
        // A ball that rattles between two closing surfaces stops rebounding, or it would gain speed without bound.
        let is_rattling = sweep > MAX_SWEEPS / 4u && any(hit.velocity != vec2(0.0));
        let kept = select(kept_speed(impact, material.retention), 0.0, is_rattling);
        let rebounds =
            kept > least_speed * max(-dot(hit.normal, world.gravity), 0.0) / max(length(world.gravity), 1e-20);
        if HAS_SPIN {
            let speeds = gripped(vec2(sliding, rotor.rim), max(impact + select(0.0, kept, rebounds), 0.0), 0.0);
            sliding = speeds.x;
            rotor.rim = speeds.y;
        }
        let gauge = select(NO_GAUGE, leg.hit_gauge, is_unreported_bounce(is_late, time_left));
        note_push(gauge, across * (sliding - dot(relative, across)) + hit.normal * (impact + select(0.0, kept, rebounds)));
        if rebounds {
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
            note_push(gauge, -ball.velocity);
            gauges = vec2(NO_GAUGE);
            crushed = true;
            is_wedged = true;
            ball.velocity = vec2(0.0);
            support = Surface();
            continue;
        }
        let in_the_corner = wedged_between(hit, support);
        if abs(sine) > 1e-3 && (is_pinched || distance(ball.velocity, in_the_corner) <= least_speed) {
            if HAS_GAUGES && is_unreported_bounce(is_late, time_left) {
                note_wedge(vec2(gauge, gauges.x), hit.normal, support.normal, in_the_corner - ball.velocity);
            }
            ball.velocity = in_the_corner;
            let pull_on_hit = world.gravity - hit.normal * min(dot(world.gravity, hit.normal), 0.0);
            is_wedged = dot(pull_on_hit, support.normal) < 0.0;
        }
        gauges = vec2(leg.hit_gauge, gauges.x);
        last_normal = support.normal;
        support = hit;
    }
    // A ball that ran out of sweeps stood still for the rest of the time, so it counts as supported.
    ball.position += laps;
    return Flight(ball, pause.time_left, was_supported || time_left > pause.time_left);
}
