// Notes what the surfaces do to one ball, while forces are measured. The stage that moves the ball then reports that.
//
// A gauge is what a force is measured for: a wall, or all the obstacles of one name.

#import state/world
#import obstacles/shape

// Unless forces are measured, all the code for them is compiled out.
override HAS_GAUGES = false;

// The gauge of an obstacle without a name.
const NO_GAUGE = 0u;
const LEFT_WALL = #host;
const RIGHT_WALL = #host;
const CEILING = #host;
const FLOOR = #host;

// The changes in the ball's velocity so far, in px/s. No loop indexes these, so they stay in registers.
struct Pushes {
    // Those by the four walls, in the order of their gauges, along the axis across each.
    by_walls: vec4f,
    // The named gauges that the ball has met, and their changes along x and y. The stage must report before a fifth.
    gauges: vec4u,
    along_x: vec4f,
    along_y: vec4f,
}

var<private> pushes: Pushes;
// The contact solver flies a ball again when another hits it. If a surface bore it on its old path, that has been
// reported already, until this many seconds are left.
var<private> borne_until: f32 = NEVER;

fn note_push(gauge: u32, change: vec2f) {
    if HAS_GAUGES {
        pushes.by_walls += select(vec4(0.0), change.xxyy, vec4(LEFT_WALL, RIGHT_WALL, CEILING, FLOOR) == vec4(gauge));
        let is_new = (gauge > FLOOR) & all(pushes.gauges != vec4(gauge));
        let is_free = pushes.gauges == vec4(NO_GAUGE);
        pushes.gauges = select(pushes.gauges, vec4(gauge), vec4(is_new) & is_free & vec4(true, !is_free.xyz));
        let is_its = (pushes.gauges == vec4(gauge)) & vec4(gauge > FLOOR);
        pushes.along_x += select(vec4(0.0), change.xxxx, is_its);
        pushes.along_y += select(vec4(0.0), change.yyyy, is_its);
    }
}

// Notes a change that the walls made along their normals.
fn note_walls(change: vec2f) {
    pushes.by_walls += vec4(max(change, vec2(0.0)), min(change, vec2(0.0))).xzyw;
}

fn has_pushes() -> bool {
    return HAS_GAUGES && (any(pushes.by_walls != vec4(0.0)) | (pushes.gauges.x != NO_GAUGE));
}

// Notes a change that two surfaces made together, each along its own normal.
fn note_wedge(gauges: vec2u, first_normal: vec2f, second_normal: vec2f, change: vec2f) {
    let sine = dot(perpendicular(first_normal), second_normal);
    let second = second_normal * select(0.0, dot(perpendicular(first_normal), change) / sine, abs(sine) > 1e-3);
    note_push(gauges.x, change - second);
    note_push(gauges.y, second);
}

// The part of a leg of `time` s that has not been reported, if it starts with `time_left` s to go.
fn unreported_time(time: f32, time_left: f32) -> f32 {
    return time - clamp(time_left - borne_until, 0.0, time);
}

// A bounce that `is_late` in a flight is one of the hops by which a surface bears a ball. An earlier one is new.
fn is_unreported_bounce(is_late: bool, time_left: f32) -> bool {
    return !is_late || time_left <= borne_until;
}
