//! The keys that each table of a scene file may have.

pub const SECTIONS: [&str; 6] = ["world", "ball", "swarm", "import", "obstacle", "player"];
#[rustfmt::skip]
pub const WORLD_KEYS: [&str; 12] = [
    "size", "gravity", "bounce_stop", "drag", "ceiling", "floor", "collisions", "contact_friction", "overlap",
    "substeps", "seed", "background",
];
pub const BALL_KEYS: [&str; 8] = ["position", "velocity", "radius", "mass", "retention", "friction", "color", "shape"];
pub const SWARM_KEYS: [&str; 10] =
    ["count", "region", "speed", "velocity", "radius", "mass", "retention", "friction", "color", "shape"];
pub const OBSTACLE_KEYS: [&str; 16] = [
    "box",
    "circle",
    "segment",
    "ring",
    "path",
    "arc",
    "closed",
    "thickness",
    "angle",
    "solid",
    "color",
    "patrol",
    "turn",
    "shake",
    "falls",
    "damage",
];
pub const PLAYER_KEYS: [&str; 8] = ["position", "size", "shape", "moves", "speed", "jump", "health", "color"];
