// How a ball turns, in a world with spin. It is then a uniform disc, whose moment of inertia is mass x radius² / 2.

#import common/pair

// Without spin, all the code for it is compiled out.
override HAS_SPIN = false;

const DEGREES_PER_RADIAN = 57.29577951308232;

// Both are clockwise on screen.
struct Spin {
    // Degrees, from 0 to 360.
    angle: f32,
    // Degrees/s.
    rate: f32,
}

fn unpack_spin(packed: Pair) -> Spin {
    let both = bitcast<vec2f>(words_of(packed));
    return Spin(both.x, both.y);
}

fn pack_spin(spin: Spin) -> Pair {
    return pair_of(bitcast<vec2u>(vec2(spin.angle, spin.rate)));
}

// The speed of the ball's rim about its centre, in px/s.
fn rim_speed(spin: Spin, radius: f32) -> f32 {
    return spin.rate * (radius * (1.0 / DEGREES_PER_RADIAN));
}

// Converts a way along the rim to degrees, or a speed of the rim to degrees/s.
fn in_degrees(along_rim: f32, radius: f32) -> f32 {
    return along_rim * (DEGREES_PER_RADIAN / radius);
}

// The clamp is for an angle so large that a float no longer resolves one turn.
fn within_a_turn(angle: f32) -> f32 {
    return clamp(angle - 360.0 * floor(angle * (1.0 / 360.0)), 0.0, 360.0);
}

// The spin `time` s later, or earlier if that is negative, with no torque.
fn spin_after(spin: Spin, time: f32) -> Spin {
    return Spin(within_a_turn(spin.angle + spin.rate * time), spin.rate);
}
