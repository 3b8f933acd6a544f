// Friction and rolling resistance in an impact between two spinning balls.

#import state/spin
#import state/world

// Each vector has the first ball in x and the second in y.
struct Discs {
    radii: vec2f,
    // Each ball's inverse mass, over the sum of both.
    shares: vec2f,
    // The speeds of the rims, in px/s.
    rims: vec2f,
}

struct Rub {
    // The change in the second ball's speed along the tangent, relative to the first, in px/s.
    sliding: f32,
    // The changes in the spins, in degrees/s.
    spins: vec2f,
}

// What friction does while the balls' speed along the normal changes by `pressed`. They are `distance` px apart, and the
// second passes the first at the speed `sliding`. It stops the slip at most, so it never adds energy.
fn rub_between(discs: Discs, distance: f32, sliding: f32, pressed: f32) -> Rub {
    // The two arms add up to the distance even if the balls overlap, which keeps the angular momentum.
    let reach = discs.radii.x + discs.radii.y;
    let arm = distance / reach;
    let slip = sliding - arm * (discs.rims.x + discs.rims.y);
    let most_friction = world.contact_friction * pressed;
    let friction = -clamp(slip / (1.0 + 2.0 * arm * arm), -most_friction, most_friction);
    let rubbed = -2.0 * arm * friction * discs.shares;

    // The resisting torque is measured in the reduced radius, which leaves these levers to the rims.
    let levers = discs.radii.yx * vec2(1.0, -1.0) / reach;
    let most_torque = world.rolling_resistance * pressed;
    let to_stop = dot(discs.rims + rubbed, levers) / (2.0 * dot(discs.shares, levers * levers));
    let changes = rubbed - 2.0 * clamp(to_stop, -most_torque, most_torque) * discs.shares * levers;
    return Rub(friction, vec2(in_degrees(changes.x, discs.radii.x), in_degrees(changes.y, discs.radii.y)));
}
