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
// The most gauges that one ball can push on in one step.
const MAX_PUSHES = 8u;

struct Push {
    gauge: u32,
    // The change in the ball's velocity, in px/s.
    change: vec2f,
}

var<private> pushes: array<Push, MAX_PUSHES>;
var<private> push_count: u32;
// The contact solver flies a ball again when another hits it. If a surface bore it on its old path, that has been
// reported already, until this many seconds are left.
var<private> borne_until: f32 = NEVER;

fn note_push(gauge: u32, change: vec2f) {
    if HAS_GAUGES && gauge != NO_GAUGE && any(change != vec2(0.0)) {
        var at = 0u;
        while at < push_count && pushes[at].gauge != gauge {
            at++;
        }
        if at < MAX_PUSHES {
            pushes[at] = Push(gauge, select(vec2(0.0), pushes[at].change, at < push_count) + change);
            push_count = max(push_count, at + 1u);
        }
    }
}

// Notes a change that the walls made along their normals.
fn note_walls(change: vec2f) {
    note_push(select(RIGHT_WALL, LEFT_WALL, change.x > 0.0), vec2(change.x, 0.0));
    note_push(select(FLOOR, CEILING, change.y > 0.0), vec2(0.0, change.y));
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
