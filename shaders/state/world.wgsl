// The world's constants, for one tick or one step of it.

const TICK = #host;
// A time or a distance that is never reached.
const NEVER = 1e30;

// Without solid obstacles, all the code for them is compiled out.
override HAS_OBSTACLES = false;

struct World {
    // Padding. Mesa 22 compiles a shader again at each dispatch if it branches on a uniform buffer and reads its first
    // word.
    _unread: u32,
    // The rolling friction that every ball has, or -1 if they may differ. Only free flight reads it.
    shared_friction: f32,
    // The world's width and height, in units.
    size: vec2i,
    units_per_px: vec2f,
    px_per_unit: vec2f,
    gravity: vec2f,
    // The sign of gravity on each axis.
    downhill: vec2f,
    // The coordinates of the walls that gravity points at, in units.
    downhill_wall: vec2i,
    // Free flight for a tick, or with contacts a step, is linear in the velocity v. The velocity becomes v * keep +
    // gain, and the ball moves by v * glide + fall units.
    gain: vec2f,
    glide: vec2f,
    fall: vec2f,
    // The centre and half size of a box, in units. A flight that ends inside it cannot have grazed a wall on the way.
    clear_centre: vec2f,
    clear_reach: vec2f,
    // A rebound against gravity up to this speed, in px/s, is too slow to rise measurably and is dropped.
    least_rebound: vec2f,
    // The world's size in units on the axes that wrap, and its inverse. Both are 0 on the others.
    period: vec2i,
    per_period: vec2f,
    keep: f32,
    // Scales a constant acceleration so that a tick ends at the velocity that drag really leaves.
    drag_easing: f32,
    drag: f32,
    bounce_stop: f32,
    // The ceiling's coordinate in units: 0, or the top of the sky if the ceiling is open.
    top: i32,
    // 1 where the floor respawns, else 0.
    respawns: i32,
    // The number of steps in a tick: 1, unless the contact solver divides it.
    steps: u32,
    // Not 0 if the contact solver moves the balls.
    has_contacts: u32,
    contact_friction: f32,
    rolling_resistance: f32,
}

var<uniform> world: World;

// The vector from `position` to `other`, in px.
fn offset_between(position: vec2i, other: vec2i) -> vec2f {
    return vec2f(other - position) * world.px_per_unit;
}

// How far a ball coasts in `time` s under drag, in px for each px/s of initial speed. The contact solver's steps are
// short enough for this Taylor series.
fn glide_in(time: f32) -> f32 {
    let decay = world.drag * time;
    return time * (1.0 - decay * (0.5 - decay * (1.0 / 6.0 - decay / 24.0)));
}
