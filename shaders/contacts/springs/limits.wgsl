// The speeds and distances that limit what springs handle. The impact stages need them too.

#import state/world
#import contacts/step
#import contacts/broad_phase/grid

// The top speed of depenetration, which undoes overlap that no force accounts for, in smaller radii a second.
const PARTING_RATE = 4.0;

// A blow is soft if its speed is below this share of the square root of gravity x radius. The balls of a gas are far
// faster.
const SOFT_BLOW = 0.25;

fn soft_blow(radius: f32) -> f32 {
    return SOFT_BLOW * sqrt(length(world.gravity) * radius);
}

// Springs damp, so elastic balls may be left to them only at rest. An impact counts as resting contact if it has less
// than this share of the balls' mean potential energy.
const RESTING_ENERGY = 0.015;
// The impact must also be so gentle that bearing the pile would take more than this many of them in a tick.
const RESTING_IMPACTS = 12.0;
// While a pile sinks into its springs, its balls' kinetic energy stays below this share of the mean potential energy.
const SINKING_ENERGY = 0.05;

// The speed, in px/s, up to which an impact of elastic balls counts as resting contact. The potential is gravity x the
// pile's layers x a radius, so it also gives the load on the lowest ball.
fn resting_speed(radius: f32) -> f32 {
    let for_load = step.potential / step.small_radius * (TICK / RESTING_IMPACTS);
    return max(soft_blow(radius), min(sqrt(2.0 * RESTING_ENERGY * step.potential), for_load));
}

// Whether an elastic ball is too fast to be part of a pile at rest.
fn is_on_its_way(velocity: vec2f) -> bool {
    return dot(velocity, velocity) > 2.0 * SINKING_ENERGY * step.potential;
}

// The gap, in px, within which a sprung ball lists surfaces. In a world with obstacles, it moves no further than this
// in a step.
fn surface_margin(level: Level, radius: f32) -> f32 {
    return 2.0 * level.skin + radius;
}

// The velocity that a sprung ball's anchor and Verlet list are made for, capped to keep the ball within the skin. A
// faster ball is most likely ringing on its springs, and goes nowhere.
fn listed_velocity(velocity: vec2f, level: Level) -> vec2f {
    return velocity * min(1.0, 2.0 * LEG_SHARE * level.skin / max(length(velocity) * step.duration, 1e-30));
}
