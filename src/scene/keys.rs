//! The keys that each table of a scene file may have.

pub const SECTIONS: [&str; 8] = ["world", "ball", "swarm", "import", "emitter", "sink", "obstacle", "player"];
#[rustfmt::skip]
pub const WORLD_KEYS: [&str; 16] = [
    "size", "gravity", "bounce_stop", "drag", "ceiling", "floor", "sides", "collisions", "contact_friction", "spin",
    "rolling_resistance", "overlap", "substeps", "seed", "background", "backdrop",
];
pub const BALL_KEYS: [&str; 11] =
    ["position", "velocity", "angle", "spin", "radius", "mass", "retention", "friction", "color", "shape", "image"];
#[rustfmt::skip]
pub const SWARM_KEYS: [&str; 12] = [
    "count", "region", "speed", "velocity", "spin", "radius", "mass", "retention", "friction", "color", "shape", "image",
];
#[rustfmt::skip]
pub const EMITTER_KEYS: [&str; 15] = [
    "position", "width", "rate", "total", "start", "speed", "velocity", "spin", "radius", "mass", "retention",
    "friction", "color", "shape", "image",
];
pub const SINK_KEYS: [&str; 3] = ["box", "name", "remove"];
#[rustfmt::skip]
pub const OBSTACLE_KEYS: [&str; 19] = [
    "box", "circle", "segment", "ring", "path", "arc", "closed", "thickness", "angle", "solid", "color", "patrol", "turn",
    "shake", "falls", "damage", "image", "tile", "name",
];
pub const PLAYER_KEYS: [&str; 9] = ["position", "size", "shape", "moves", "speed", "jump", "health", "color", "image"];
