// A ball's path through the step. Its motion is stored as at the end of the step, as if nothing more were to happen,
// and its status gives the times between which that path is valid: `since` and `horizon`. So a ball that meets nothing
// is never touched again.

#import common/pair
#import state/ball
#import state/spin
#import state/walls
#import state/world
#import obstacles/distance_field
#import obstacles/query
#import flight/grip
#import flight/integrate
#import flight/rules
#import contacts/balls
#import contacts/impulses
#import contacts/step
#import contacts/tags
#import contacts/broad_phase/grid

// A flight does not pause for a bounce within this share of the ball's radius from its start. Here and below, the
// radius counts as at most two small radii.
const PAUSE_DISTANCE = 0.02;
// Nor does it pause for a bounce whose speed would cover less than this share of the radius in a step.
const GENTLE_BOUNCE = 0.05;

struct Ball {
    index: u32,
    // The motion at the end of the step.
    motion: Motion,
    body: Body,
}

fn ball_at(index: u32) -> Ball {
    return Ball(index, motion_of(index), body_of(index));
}

fn store(ball: Ball) {
    set_motion(ball.index, ball.motion);
    set_body(ball.index, ball.body);
}

// Converts a time of the status word, from 0 to END, to seconds before the end of the step. Times in that form are
// called `left`.
fn left_at(time: u32) -> f32 {
    return f32(i32(END - time)) * (step.duration / f32(END));
}

// The inverse of `left_at`, rounded towards the start of the step.
fn time_at(left: f32) -> u32 {
    return u32(nearest_small(floor(clamp(f32(END) - left * (f32(END) / step.duration) + 0.01, 0.0, f32(END)))));
}

fn since(body: Body) -> u32 {
    return body.status & END;
}

fn horizon(body: Body) -> u32 {
    return (body.status >> HORIZON_SHIFT) & END;
}

fn with_times(body: Body, since: u32, horizon: u32) -> Body {
    return Body(body.radius, (body.status & ~TIMES) | since | (horizon << HORIZON_SHIFT));
}

// The motion `time` s later, or earlier if that is negative, with no surface in the way.
fn coasted(motion: Motion, body: Body, time: f32) -> Motion {
    let pull = select(world.gravity - world.drag * motion.velocity, vec2(0.0), has(body, SUPPORTED));
    let decay = world.drag * time;
    let fall = time * time * (0.5 - decay * (1.0 / 6.0 - decay * (1.0 / 24.0 - decay / 120.0)));
    return Motion(moved(motion.position, motion.velocity * time + pull * fall),
        motion.velocity + pull * glide_in(time));
}

fn motion_at(ball: Ball, left: f32) -> Motion {
    return coasted(ball.motion, ball.body, -left);
}

fn is_inside_obstacle(position: vec2i, radius: f32) -> bool {
    return HAS_OBSTACLES && is_blocked(position, vec2(0.0), radius - 2.0 * distance_field.grid.skin);
}

// The time until which one anchor holds a ball that has this `speed` with `left` s to go.
fn leg_end(level: Level, speed: f32, left: f32) -> u32 {
    return clamp(time_at(left - 2.0 * LEG_SHARE * level.skin / max(speed, 1e-20)), min(time_at(left) + 1u, END), END);
}

var<private> in_flight: u32;

fn report_flight_so_far() {
    report_pushes_on(in_flight);
}

// Sets the path of a ball that is at `start` with `left` s to go, by the exact rules of the walls and obstacles. Its
// horizon is the next bounce, or the end of the leg that one anchor covers. The flight pauses there, because it can
// only be resumed from where it paused. It stores the new spin itself, which like the motion is as at the end of the
// step.
fn launched(ball: Ball, level: Level, start: Motion, left: f32) -> Ball {
    let radius = ball.body.radius;
    let bounds = bounds_for(radius);
    let material = Material(inertia_of(ball.index, ball.body).retention, friction_of(ball.index));
    let small = min(radius, 2.0 * step.small_radius);
    let near = PAUSE_DISTANCE * small / max(length(start.velocity), 1e-20);
    let until = leg_end(level, length(start.velocity) + length(world.gravity) * left, left);
    // A horizon is rounded towards the start, so the bounce that it stands for may come a little after.
    let after = clamp(near, 2.0 * step.duration / f32(END), step.duration / 16.0);
    let pause = Pause(after, GENTLE_BOUNCE * small / step.duration, min(left_at(until), left));
    var spin = Spin();
    if HAS_SPIN {
        spin = spin_after(spin_at(ball.index), -left);
        start_rotor(spin, radius);
    }
    in_flight = ball.index;
    let flight = fly_near(Motion(clamp(start.position, bounds.low, bounds.high), start.velocity), radius, material,
        left, pause);
    report_flight_so_far();
    if HAS_SPIN {
        set_spin(ball.index, spin_after(spin_after_flight(spin, radius), flight.time_left));
    }
    var body = with_times(ball.body, max(time_at(left), min(since(ball.body), 1u)), time_at(flight.time_left));
    body.status = (body.status & ~SUPPORTED) | select(0u, SUPPORTED, flight.supported);
    // A pause in the last instant leaves no event to bring the ball back from behind the surface, so it stays there.
    return Ball(ball.index, coasted(flight.ball, body, select(flight.time_left, 0.0, horizon(body) == END)), body);
}

// The part of a path that one anchor covers.
struct Stretch {
    anchor: vec2i,
    horizon: u32,
}

// The stretch that starts at `start`, with `left` s to go.
fn stretch_from(ball: Ball, level: Level, start: vec2i, left: f32) -> Stretch {
    let velocity = offset_between(start, ball.motion.position) / max(left, 1e-20);
    // The speed is understated a little, so that a flight which already paused at the end of a leg is not cut again.
    let until = min(horizon(ball.body), leg_end(level, 0.95 * length(velocity), left));
    return Stretch(moved(start, velocity * (0.5 * max(left - left_at(until), 0.0))), until);
}
