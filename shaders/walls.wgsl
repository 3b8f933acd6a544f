// The rules of the walls: where a ball may be, and how it flies, bounces, rolls and rests among them.

@group(0) @binding(0) var<uniform> world: World;

// After this many events in a tick, a ball that hits a wall waits on it until the next. It keeps its velocity.
const MAX_EVENTS = 32u;
const NEVER = 1e30;

// The positions that a ball's centre may take.
struct Room {
    low: vec2i,
    high: vec2i,
}

// In px.
fn offset_between(position: vec2i, other: vec2i) -> vec2f {
    return vec2f(other - position) * world.px_per_unit;
}

fn extent_of(radius: f32) -> vec2i {
    return min(nearest(radius * world.units_per_px), world.size >> vec2(1u));
}

fn room_for(radius: f32) -> Room {
    return room_within(extent_of(radius));
}

// A respawning floor is reached once the whole `extent`, in units, is out.
fn room_within(extent: vec2i) -> Room {
    return Room(extent + vec2(0, world.top), world.size - extent + vec2(0, 2 * extent.y * world.respawns));
}

// Where a ball may be put: it does not reach through the floor, whatever its kind.
fn placed_inside(position: vec2i, radius: f32) -> vec2i {
    return clamp(position, room_for(radius).low, world.size - extent_of(radius));
}

// Whether a tick that ends here, in units, has surely touched no wall.
fn is_clear_of_walls(end: vec2f, radius: f32) -> bool {
    return all(abs(end - world.clear_centre) + radius * world.units_per_px < world.clear_reach);
}

// The axes on which the ball is at rest and gravity, if there is any, holds it against a wall.
fn settled_axes(ball: Motion, radius: f32) -> vec2<bool> {
    let height = vec2f(world.downhill_wall - ball.position) * world.downhill;
    return (ball.velocity == vec2(0.0)) & (height <= round(radius * world.units_per_px));
}

fn fell_out(ball: Motion, room: Room) -> bool {
    return (world.respawns != 0) & (ball.position.y == room.high.y);
}

// Where a ball that fell out comes back in.
fn entrance_for(ball: Motion, room: Room) -> vec2i {
    return vec2(ball.position.x, room.low.y - world.top);
}

// With contacts it waits where it is, and the solver moves it once the entrance is clear.
fn respawned(ball: Motion, room: Room) -> Motion {
    return Motion(select(entrance_for(ball, room), ball.position, world.has_contacts != 0u), vec2(0.0));
}

// The first wall that a parabola meets, on each axis.
struct Impact {
    time: vec2f,
    // Into the wall.
    speed: vec2f,
    high: vec2<bool>,
}

fn next_impact(ball: Motion, acceleration: vec2f, room: Room) -> Impact {
    let gap_low = vec2f(ball.position - room.low) * world.px_per_unit;
    let gap_high = vec2f(room.high - ball.position) * world.px_per_unit;
    // Arrival speeds come from the energy, so a bounce neither gains nor loses any.
    let squared_low = ball.velocity * ball.velocity - 2.0 * acceleration * gap_low;
    let squared_high = ball.velocity * ball.velocity + 2.0 * acceleration * gap_high;
    let turns_back = (squared_low <= vec2(0.0)) & (acceleration > vec2(0.0));
    let high = select(turns_back, squared_high > vec2(0.0), ball.velocity > vec2(0.0));

    let speed = sqrt(max(select(squared_low, squared_high, high), vec2(0.0)));
    let approach = select(-ball.velocity, ball.velocity, high);
    // Of the two forms of the root, each takes the one that does not subtract near-equal numbers.
    let approaching = approach > vec2(0.0);
    let above = select(speed - approach, 2.0 * select(gap_low, gap_high, high), approaching);
    let below = select(abs(acceleration), speed + approach, approaching);
    return Impact(select(vec2(NEVER), above / max(below, vec2(1e-20)), speed > vec2(0.0)), speed, high);
}

// The speed with which a ball leaves a surface that it hit at `speed`.
fn kept_speed(speed: f32, retention: f32) -> f32 {
    return select(speed * retention, 0.0, (speed <= world.bounce_stop) & (retention < 1.0));
}

// The velocity with which a ball leaves each wall of an impact.
fn rebound(impact: Impact, retention: f32) -> vec2f {
    let speed = vec2(kept_speed(impact.speed.x, retention), kept_speed(impact.speed.y, retention));
    let too_low = (speed <= world.least_rebound) & (impact.high == (world.gravity > vec2(0.0)));
    return select(select(speed, -speed, impact.high), vec2(0.0), too_low | (speed == vec2(0.0)));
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

// Moves a ball for `duration`, from event to event: an impact, or friction bringing it to a stop.
// Between events its acceleration is constant.
fn fly_among_walls(start: Motion, radius: f32, material: Material, duration: f32, pause: Pause) -> Flight {
    let room = room_for(radius);
    var ball = start;
    var was_supported = false;
    var time_left = duration;
    var waiting = vec2(false);
    for (var event = 0u; event < MAX_EVENTS + 4u && time_left > pause.time_left; event++) {
        let supported = settled_axes(ball, radius) & (world.gravity != vec2(0.0));
        let rolling = supported.yx;
        let pull = select(world.gravity - world.drag * ball.velocity, vec2(0.0), supported);
        let friction = select(vec2(0.0), vec2(material.friction), rolling);
        let acceleration = after_friction(pull, ball.velocity, friction) * world.drag_easing;

        let impact = next_impact(ball, acceleration, room);
        let slowing = rolling & (sign(ball.velocity) * acceleration < vec2(0.0));
        let stop_time = select(vec2(NEVER), abs(ball.velocity) / max(abs(acceleration), vec2(1e-20)), slowing);
        let event_time = select(min(impact.time, stop_time), vec2(NEVER), waiting);
        let time = min(time_left - pause.time_left, min(event_time.x, event_time.y));
        let happens = event_time <= vec2(time);
        let hits = happens & (impact.time <= stop_time);

        let moving = select(vec2(time), vec2(0.0), waiting);
        let step = (ball.velocity + 0.5 * acceleration * moving) * moving * world.units_per_px;
        let flown = clamp(ball.position + nearest(step), room.low, room.high);
        ball.position = select(flown, select(room.low, room.high, impact.high), hits);
        let is_late = duration - time_left + time > pause.after;
        was_supported = any(supported) | (is_late & was_supported);
        if is_late & any(hits & (impact.speed > vec2(pause.above))) {
            ball.velocity += acceleration * moving;
            return Flight(ball, time_left - time, was_supported);
        }
        was_supported |= is_late & any(hits & (world.gravity != vec2(0.0)));
        let after_event = select(vec2(0.0), rebound(impact, material.retention), hits);
        ball.velocity = select(ball.velocity + acceleration * moving, after_event, happens);
        waiting |= hits & vec2(event >= MAX_EVENTS);
        time_left = select(time_left - time, pause.time_left, time == time_left - pause.time_left);

        if fell_out(ball, room) {
            return Flight(respawned(ball, room), 0.0, true);
        }
    }
    return Flight(ball, pause.time_left, was_supported);
}
