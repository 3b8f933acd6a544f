// An obstacle's surface, as a ball that touches it meets it.

#import obstacles/distance_field
#import obstacles/shape

// A ball that moves this nearly along a surface, in radians, is not approaching it.
const PARALLEL = 1e-5;
// A ball inside an obstacle leaves at this many times its depth a second, up to this many skins a second.
const EXIT_RATE = 12.0;
const FASTEST_EXIT = 60000.0;
// px: the skin in all but the smallest and the largest worlds.
const USUAL_SKIN = 0.002;
// Two surfaces that face each other more squarely than this sine crush a ball; otherwise they squeeze it out.
const MIN_WEDGE = 0.15;

struct Surface {
    // Out of it, or zero for none.
    normal: vec2f,
    velocity: vec2f,
}

// px from the ball's edge. Corners lie a little low, so that a ball rolls over the seam between two boxes without a
// bump.
fn clearance_of(gap: Gap, radius: f32) -> f32 {
    return gap.width - radius + select(0.0, distance_field.grid.skin, gap.is_round);
}

// px/s: 0 unless the ball is inside.
fn exit_speed(clearance: f32) -> f32 {
    let fastest = FASTEST_EXIT * min(distance_field.grid.skin, USUAL_SKIN);
    return select(0.0, min(-clearance * EXIT_RATE, fastest), clearance < -2.0 * distance_field.grid.skin);
}

// The velocity that leaves neither surface, and enters neither.
fn wedged_between(a: Surface, b: Surface) -> vec2f {
    let speeds = vec2(dot(a.velocity, a.normal), dot(b.velocity, b.normal));
    let sine = dot(perpendicular(a.normal), b.normal);
    return (perpendicular(a.normal) * speeds.y - perpendicular(b.normal) * speeds.x)
        / (select(-1.0, 1.0, sine > 0.0) * max(abs(sine), 1e-3));
}
