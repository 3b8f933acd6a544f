// What the impact stages must know of the springs.

#import state/world
#import contacts/step
#import contacts/broad_phase/grid

// Overlap that no force accounts for is undone at up to this many of the smaller radius a second.
const PARTING_RATE = 4.0;

// A blow is soft below this share of the square root of gravity x radius, which the balls of a gas are far above.
const SOFT_BLOW = 0.25;

fn soft_blow(radius: f32) -> f32 {
    return SOFT_BLOW * sqrt(length(world.gravity) * radius);
}

// Springs damp, so elastic balls may be left to them only at rest. An impact counts as that if it has less than this
// share of their potential energy, and is so gentle that bearing the pile would take more than this many in a tick.
const RESTING_ENERGY = 0.015;
const RESTING_IMPACTS = 12.0;
// A pile's balls stay below this share of that energy while it sinks into its springs.
const SINKING_ENERGY = 0.05;

// In px/s. The potential is gravity x the pile's layers x a radius, so it also tells the load on the lowest ball.
fn resting_speed(radius: f32) -> f32 {
    let for_load = step.potential / step.small_radius * (TICK / RESTING_IMPACTS);
    return max(soft_blow(radius), min(sqrt(2.0 * RESTING_ENERGY * step.potential), for_load));
}

// Whether an elastic ball is too fast to be part of a pile at rest.
fn is_on_its_way(velocity: vec2f) -> bool {
    return dot(velocity, velocity) > 2.0 * SINKING_ENERGY * step.potential;
}

// px: a sprung ball knows of the surfaces within this gap, and moves no further in a step if there are any near.
fn surface_margin(level: Level, radius: f32) -> f32 {
    return 2.0 * level.skin + radius;
}

// The velocity that a sprung ball's anchor and list are made for, which keeps it within the skin. One that is faster is
// most likely ringing, and goes nowhere.
fn listed_velocity(velocity: vec2f, level: Level) -> vec2f {
    return velocity * min(1.0, 2.0 * LEG_SHARE * level.skin / max(length(velocity) * step.duration, 1e-30));
}
