// The world's constants, for one tick or one step of it.

const TICK = #host;
// A time or a distance that is never reached.
const NEVER = 1e30;

// Without solid obstacles, all the code for them is compiled out.
override HAS_OBSTACLES = false;

struct World {
    // Mesa 22 compiles a shader again at each dispatch if it branches on a uniform buffer and reads its first word.
    _unread: vec2u,
    // In units.
    size: vec2i,
    units_per_px: vec2f,
    px_per_unit: vec2f,
    gravity: vec2f,
    // The sign of gravity, and where the walls that it points at are, in units.
    downhill: vec2f,
    downhill_wall: vec2i,
    // Free flight for a tick, or with contacts a step, is linear in the velocity:
    // v becomes v * keep + gain, and moves the ball by v * glide + fall units.
    gain: vec2f,
    glide: vec2f,
    fall: vec2f,
    // The box, in units, in which a tick may end without having grazed a wall on the way.
    clear_centre: vec2f,
    clear_reach: vec2f,
    // px/s: a rebound against gravity that is too slow to rise measurably.
    least_rebound: vec2f,
    keep: f32,
    // Constant acceleration times this ends a tick at the velocity that drag really leaves.
    drag_easing: f32,
    drag: f32,
    bounce_stop: f32,
    // In units: 0, or the top of the sky.
    top: i32,
    // 1 where the floor respawns, else 0.
    respawns: i32,
    // In a tick: 1, or the contact solver's steps.
    steps: u32,
    // Not 0 for the contact solver.
    has_contacts: u32,
}

var<uniform> world: World;

// The way from `position` to `other`, in px.
fn offset_between(position: vec2i, other: vec2i) -> vec2f {
    return vec2f(other - position) * world.px_per_unit;
}
