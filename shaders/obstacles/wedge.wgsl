// A flat surface that a ball touches, and the ball's way between two of them.

#import obstacles/shape

// A ball that moves this nearly along a surface, in radians, is not approaching it.
const PARALLEL = 1e-5;
// Two opposed surfaces crush a ball if the sine of the angle between them is less than this. Otherwise they squeeze it
// out.
const MIN_WEDGE = 0.15;

struct Surface {
    // Points out of the surface. Zero stands for no surface.
    normal: vec2f,
    velocity: vec2f,
}

// The velocity that leaves neither surface, and enters neither.
fn wedged_between(a: Surface, b: Surface) -> vec2f {
    let speeds = vec2(dot(a.velocity, a.normal), dot(b.velocity, b.normal));
    let sine = dot(perpendicular(a.normal), b.normal);
    return (perpendicular(a.normal) * speeds.y - perpendicular(b.normal) * speeds.x)
        / (select(-1.0, 1.0, sine > 0.0) * max(abs(sine), 1e-3));
}
