// Flight of a ball that can hit only the walls, by the rules of rules.wgsl. The walls lie along the axes, so each axis
// has its next event in closed form.

#import state/ball
#import state/spin
#import state/walls
#import state/world
#import state/wrap
#import forces/pushes
#import flight/grip
#import flight/rules

// After this many events in a tick, a ball that hits a wall waits on it until the next. It keeps its velocity.
const MAX_EVENTS = 32u;

// The first wall that a parabola meets, on each axis.
struct Impact {
    time: vec2f,
    // The speed into the wall on arrival, in px/s.
    speed: vec2f,
    // Whether the wall is the one at the high end of the axis.
    high: vec2<bool>,
}

fn next_impact(ball: Motion, acceleration: vec2f, bounds: Bounds) -> Impact {
    let gap_low = vec2f(ball.position - bounds.low) * world.px_per_unit;
    let gap_high = vec2f(bounds.high - ball.position) * world.px_per_unit;
    // Arrival speeds come from the energy, so a bounce neither gains nor loses any.
    let squared_low = ball.velocity * ball.velocity - 2.0 * acceleration * gap_low;
    let squared_high = ball.velocity * ball.velocity + 2.0 * acceleration * gap_high;
    let turns_back = (squared_low <= vec2(0.0)) & (acceleration > vec2(0.0));
    let high = select(turns_back, squared_high > vec2(0.0), ball.velocity > vec2(0.0));

    let speed = sqrt(max(select(squared_low, squared_high, high), vec2(0.0)));
    let approach = select(-ball.velocity, ball.velocity, high);
    let gap = select(gap_low, gap_high, high);
    let time = vec2(time_to_arrive(gap.x, approach.x, acceleration.x, speed.x),
        time_to_arrive(gap.y, approach.y, acceleration.y, speed.y));
    return Impact(select(vec2(NEVER), time, (speed > vec2(0.0)) & !wrapping_axes()), speed, high);
}

// The velocity with which a ball leaves each wall of an impact.
fn rebound(impact: Impact, retention: f32) -> vec2f {
    let speed = vec2(kept_speed(impact.speed.x, retention), kept_speed(impact.speed.y, retention));
    let too_low = (speed <= world.least_rebound) & (impact.high == (world.gravity > vec2(0.0)));
    return select(select(speed, -speed, impact.high), vec2(0.0), too_low | (speed == vec2(0.0)));
}

// The velocity in xy, and the rim's speed in z, after a spinning ball has touched one wall.
fn gripped_by_wall(velocity: vec2f, is_side_wall: bool, is_high: bool, pressed: f32, braking: f32) -> vec3f {
    let along = select(velocity.x, velocity.y, is_side_wall);
    let speeds = gripped_on(side_of_wall(is_side_wall, is_high), vec2(along, rotor.rim), pressed, braking);
    return vec3(select(velocity, speeds.xx, vec2(!is_side_wall, is_side_wall)), speeds.y);
}

// As gripped_by_wall, after `time` s in which the walls on the `supported` axes bear the ball.
fn rolled_along_wall(ball: Motion, supported: vec2<bool>, rolling_friction: f32, time: f32) -> vec3f {
    let is_side_wall = !supported.y;
    let across = vec2(is_side_wall, !is_side_wall);
    let load = select(world.gravity.y, world.gravity.x, is_side_wall);
    let free = select(ball.velocity + pull_on(ball) * (world.drag_easing * time), vec2(0.0), across);
    let rolled = gripped_by_wall(free, is_side_wall, load > 0.0, abs(load) * time, rolling_friction * time);
    let is_cornered = all(supported) & (rolled.x * world.gravity.x > 0.0);
    return select(rolled, vec3(0.0, 0.0, rim_in_corner(rolling_friction, time)), is_cornered);
}

// Moves a ball for `duration`, from event to event: an impact, or friction bringing it to a stop.
// Between events its acceleration is constant.
fn fly_among_walls(start: Motion, radius: f32, material: Material, duration: f32, pause: Pause) -> Flight {
    let bounds = bounds_for(radius);
    var ball = start;
    var was_supported = false;
    var time_left = duration;
    var waiting = vec2(false);
    for (var event = 0u; event < MAX_EVENTS + 4u && time_left > pause.time_left; event++) {
        let supported = settled_axes(ball, radius) & (world.gravity != vec2(0.0));
        let rolling = supported.yx;
        let pull = select(pull_on(ball), vec2(0.0), supported);
        let friction = select(vec2(0.0), vec2(material.friction), rolling);
        var acceleration = after_friction(pull, ball.velocity, friction) * world.drag_easing;
        // With spin, friction acts evenly over all the time that is left, so stopping is no event.
        let planned = time_left - pause.time_left;
        var rolled = vec3(0.0, 0.0, rotor.rim);
        if HAS_SPIN && any(supported) {
            rolled = rolled_along_wall(ball, supported, material.friction, planned);
            acceleration = (rolled.xy - ball.velocity) / planned;
        }

        let impact = next_impact(ball, acceleration, bounds);
        let stops = vec2(time_to_stop(ball.velocity.x, acceleration.x), time_to_stop(ball.velocity.y, acceleration.y));
        let stop_time = select(vec2(NEVER), stops, rolling & vec2(!HAS_SPIN));
        let event_time = select(min(impact.time, stop_time), vec2(NEVER), waiting);
        let time = min(planned, min(event_time.x, event_time.y));
        let happens = event_time <= vec2(time);
        let hits = happens & (impact.time <= stop_time);

        ball = accelerated(ball, acceleration, select(vec2(time), vec2(0.0), waiting), bounds);
        ball.position = select(ball.position, select(bounds.low, bounds.high, impact.high), hits);
        if HAS_SPIN {
            turn_rotor_towards(rolled.z, planned, time);
            ball.velocity = select(ball.velocity, rolled.xy, any(supported) & (time == planned) & !any(waiting));
        }
        let is_late = duration - time_left + time > pause.after;
        if HAS_GAUGES {
            note_walls(select(vec2(0.0), -world.gravity * unreported_time(time, time_left), supported));
        }
        was_supported = any(supported) | (is_late & was_supported);
        if is_late & any(hits & (impact.speed > vec2(pause.above))) {
            return Flight(ball, time_left - time, was_supported);
        }
        was_supported |= is_late & any(hits & (world.gravity != vec2(0.0)));
        let after_event = select(vec2(0.0), rebound(impact, material.retention), hits);
        ball.velocity = select(ball.velocity, after_event, happens);
        if HAS_GAUGES && is_unreported_bounce(is_late, time_left - time) {
            note_walls(select(vec2(0.0), after_event - select(-impact.speed, impact.speed, impact.high), hits));
        }
        if HAS_SPIN && any(hits) {
            let pressed = impact.speed + abs(after_event);
            let touched = gripped_by_wall(ball.velocity, !hits.y, select(impact.high.x, impact.high.y, hits.y),
                select(pressed.x, pressed.y, hits.y), 0.0);
            ball.velocity = touched.xy;
            rotor.rim = touched.z;
        }
        waiting |= hits & vec2(event >= MAX_EVENTS);
        time_left = left_after(time, time_left, pause);

        if fell_out(ball, bounds) {
            rotor.rim = 0.0;
            return Flight(respawned(ball, bounds), 0.0, true);
        }
    }
    return Flight(ball, pause.time_left, was_supported);
}
