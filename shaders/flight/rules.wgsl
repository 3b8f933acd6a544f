// The rules that a ball follows at any surface, be it a wall or an obstacle.
//
// A flight goes from event to event, with constant acceleration in between. An event is an impact, or friction bringing
// the ball to a stop. among_walls.wgsl and among_obstacles.wgsl differ in how they find the next one.

#import state/ball
#import state/world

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
    // s: bounces up to this far into the flight go ahead.
    after: f32,
    // px/s: so do those that are no faster than this.
    above: f32,
    // s: it pauses in any case with this much time left.
    time_left: f32,
}

const NO_PAUSE = Pause(NEVER, NEVER, 0.0);

struct Flight {
    ball: Motion,
    // s: not 0 if it paused.
    time_left: f32,
    // A surface bore the ball, so its path was nearer to a straight line than to a parabola.
    supported: bool,
}
