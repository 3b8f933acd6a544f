// The rules that a ball follows at any surface, be it a wall or an obstacle.
//
// A flight goes from event to event, with constant acceleration in between. An event is an impact, or friction bringing
// the ball to a stop. among_walls.wgsl and among_obstacles.wgsl differ in how they find the next one.

#import common/pair
#import state/ball
#import state/spin
#import state/walls
#import state/world
#import flight/grip

// The speed with which a ball leaves a surface that it hit at `speed`.
fn kept_speed(speed: f32, retention: f32) -> f32 {
    return select(speed * retention, 0.0, (speed <= world.bounce_stop) & (retention < 1.0));
}

// The acceleration along a surface, on each axis, once friction has acted on a ball that gravity pulls along it.
fn after_friction(pull: vec2f, velocity: vec2f, friction: vec2f) -> vec2f {
    return pull - select(sign(velocity) * friction, clamp(pull, -friction, friction), velocity == vec2(0.0));
}

// The contact solver must know of each bounce before it happens, because another ball may get in the way first.
// So a flight can pause on arrival at a surface, with the velocity that it arrived at.
struct Pause {
    // Bounces up to this many seconds into the flight happen without a pause.
    after: f32,
    // Bounces no faster than this, in px/s, also happen without a pause.
    above: f32,
    // The flight pauses in any case when this many seconds are left.
    time_left: f32,
}

const NO_PAUSE = Pause(NEVER, NEVER, 0.0);

struct Flight {
    ball: Motion,
    // The seconds that were left when the flight paused, or 0 if it ran to the end.
    time_left: f32,
    // A surface bore the ball, so its path was nearer to a straight line than to a parabola.
    supported: bool,
}

// The result of an integrator that handles only the usual flights.
struct Attempt {
    ball: Motion,
    // False if the flight had more events than the integrator handles. The ball is then meaningless.
    succeeded: bool,
}

// The time in which a ball crosses a `gap` to a plane. It starts with the speed `approach` towards the plane, has the
// acceleration `pull`, and arrives at `speed`. Of the root's two forms, it takes the one that subtracts no near-equals.
fn time_to_arrive(gap: f32, approach: f32, pull: f32, speed: f32) -> f32 {
    let is_approaching = approach > 0.0;
    return select(speed - approach, 2.0 * gap, is_approaching)
        / max(select(abs(pull), speed + approach, is_approaching), 1e-20);
}

// The time until a ball reaches a plane that is `gap` px away, or NEVER. Its speed `parting` and its acceleration `pull`
// are positive away from the plane.
fn time_to_plane(gap: f32, parting: f32, pull: f32) -> f32 {
    let squared_speed = parting * parting - 2.0 * pull * max(gap, 0.0);
    let time = time_to_arrive(gap, -parting, pull, sqrt(max(squared_speed, 0.0)));
    let arrives = select((pull < 0.0), (squared_speed > 0.0), (parting < 0.0));
    return select(NEVER, time, arrives);
}

// The time in which friction stops a ball that slides at `speed`, or NEVER if it does not slow down.
fn time_to_stop(speed: f32, acceleration: f32) -> f32 {
    return select(NEVER, abs(speed) / max(abs(acceleration), 1e-20), sign(speed) * acceleration < 0.0);
}

// The motion after `time` s of constant acceleration on each axis. Rounding never takes the ball out of its bounds.
fn accelerated(ball: Motion, acceleration: vec2f, time: vec2f, bounds: Bounds) -> Motion {
    let way = (ball.velocity + 0.5 * acceleration * time) * time;
    let position = clamp(ball.position + nearest(way * world.units_per_px), bounds.low, bounds.high);
    return Motion(position, ball.velocity + acceleration * time);
}

// The velocity of a ball that is shifted by `way` px and keeps its energy, as far as its speed can pay for that.
fn velocity_after_shift(velocity: vec2f, way: vec2f) -> vec2f {
    let squared_speed = max(dot(velocity, velocity), 1e-20);
    return velocity * inverseSqrt(squared_speed) * sqrt(max(squared_speed + 2.0 * dot(world.gravity, way), 0.0));
}

// The time that is left after a leg. A leg that runs up to the pause ends exactly there, whatever the rounding.
fn left_after(leg_time: f32, time_left: f32, pause: Pause) -> f32 {
    return select(time_left - leg_time, pause.time_left, leg_time == time_left - pause.time_left);
}

// The acceleration in free flight, before `drag_easing`.
fn pull_on(ball: Motion) -> vec2f {
    return world.gravity - world.drag * ball.velocity;
}

// An upper bound, in px, on how far a ball gets from its start in a free flight of `duration`.
fn flight_reach(velocity: vec2f, duration: f32) -> f32 {
    return (length(velocity) + 0.5 * length(world.gravity) * duration) * duration;
}

// As flight_reach, for a ball that may touch a surface on the way. That can turn its spin into speed.
fn bouncing_reach(velocity: vec2f, duration: f32) -> f32 {
    if HAS_SPIN {
        return flight_reach(velocity, duration) + abs(rotor.rim) * duration;
    }
    return flight_reach(velocity, duration);
}
