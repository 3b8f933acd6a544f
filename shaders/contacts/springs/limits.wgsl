// What the impact stages must know of the springs.

// Overlap that no force accounts for is undone at up to this many of the smaller radius a second.
const PARTING_RATE = 4.0;

// px: a sprung ball knows of the surfaces within this gap, and moves no further in a step if there are any near.
fn surface_margin(level: Level, radius: f32) -> f32 {
    return 2.0 * level.skin + radius;
}

// The velocity that a sprung ball's anchor and list are made for, which keeps it within the skin. One that is faster is
// most likely ringing, and goes nowhere.
fn listed_velocity(velocity: vec2f, level: Level) -> vec2f {
    return velocity * min(1.0, 2.0 * LEG_SHARE * level.skin / max(length(velocity) * step.duration, 1e-30));
}
