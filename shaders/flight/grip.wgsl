// Friction between a spinning ball and a wall or an obstacle, which acts at the point where they touch.
//
// `speeds` are the ball's speed along the surface in x, and that of its rim in y. They are equal while it rolls, if the
// first is measured along the perpendicular of the surface's normal.

#import state/spin
#import state/world

// The turning of the ball that is in flight. The integrators update it as they go.
struct Rotor {
    // The speed of the rim, in px/s.
    rim: f32,
    // How far the rim has gone since the flight began, in px.
    way: f32,
}

var<private> rotor: Rotor;

fn start_rotor(spin: Spin, radius: f32) {
    rotor = Rotor(rim_speed(spin, radius), 0.0);
}

// What the flight has made of the spin that it started with.
fn spin_after_flight(start: Spin, radius: f32) -> Spin {
    return Spin(within_a_turn(start.angle + in_degrees(rotor.way, radius)), in_degrees(rotor.rim, radius));
}

// Turns the rotor for `time` s, in which its rim's speed changes evenly to `rim`.
fn turn_rotor(rim: f32, time: f32) {
    rotor = Rotor(rim, rotor.way + 0.5 * (rotor.rim + rim) * time);
}

// As turn_rotor, for a leg that was planned to take `planned` s and may have ended sooner.
fn turn_rotor_towards(rim: f32, planned: f32, time: f32) {
    turn_rotor(select(rotor.rim + (rim - rotor.rim) * (time / planned), rim, time >= planned), time);
}

// The most that rolling resistance and the ball's own rolling friction can change its rim's speed. A third of such a
// change is left once the ball rolls again, so rolling friction slows it by `braking`, as it does without spin.
fn most_resistance(pressed: f32, braking: f32) -> f32 {
    return 2.0 * world.rolling_resistance * pressed + 3.0 * braking;
}

// The speeds after a touch in which the surface changed the ball's speed along its normal by `pressed`. That is an
// impact, or a whole leg of rolling or sliding.
//
// Friction and the resisting torque take as much energy as their limits allow. Finding the torque as if nothing could
// slip, then the friction, and then the torque again gives that minimum exactly.
fn gripped(speeds: vec2f, pressed: f32, braking: f32) -> vec2f {
    let most_friction = world.contact_friction * pressed;
    let most_torque = most_resistance(pressed, braking);
    let to_rest = -(speeds.y + 2.0 * speeds.x);
    let to_roll = (speeds.y + clamp(to_rest, -most_torque, most_torque) - speeds.x) * (1.0 / 3.0);
    let friction = clamp(to_roll, -most_friction, most_friction);
    let rim = speeds.y - 2.0 * friction;
    let rests = (abs(to_rest) <= most_torque) & (abs(to_roll) <= most_friction);
    return select(vec2(speeds.x + friction, rim - clamp(rim, -most_torque, most_torque)), vec2(0.0), rests);
}

// As `gripped`, for a speed that is measured against the perpendicular of the normal if `side` is -1.
fn gripped_on(side: f32, speeds: vec2f, pressed: f32, braking: f32) -> vec2f {
    return gripped(speeds * vec2(side, 1.0), pressed, braking) * vec2(side, 1.0);
}

// The `side` for a speed along an axis, at the walls at the high or the low end of the other axis.
fn side_of_wall(is_side_wall: bool, is_high: bool) -> f32 {
    return select(-1.0, 1.0, is_high != is_side_wall);
}

// The rim's speed after a ball has spun for `time` s in a corner that it cannot leave.
fn rim_in_corner(rolling_friction: f32, time: f32) -> f32 {
    let pressed = length(world.gravity) * time;
    let most = 2.0 * world.contact_friction * pressed + most_resistance(pressed, rolling_friction * time);
    return rotor.rim - clamp(rotor.rim, -most, most);
}
