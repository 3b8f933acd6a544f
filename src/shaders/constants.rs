//! The constants that Rust and WGSL share. The shader that declares each one explains it.

use crate::scene::limits::MAX_IMAGES;
use crate::scene::{Shape, TICKS_PER_SECOND};

/// One for each image and one for none, which all fit in the top bits of a look.
const IMAGE_NUMBERS: u32 = MAX_IMAGES as u32 + 1;

trait Literal {
    fn in_wgsl(self) -> String;
}

impl Literal for u32 {
    fn in_wgsl(self) -> String {
        format!("{self}u")
    }
}

impl Literal for i32 {
    fn in_wgsl(self) -> String {
        self.to_string()
    }
}

impl Literal for f32 {
    fn in_wgsl(self) -> String {
        format!("{self:?}")
    }
}

macro_rules! shared {
    ($($name:ident: $type:ty = $value:expr;)*) => {
        $(pub const $name: $type = $value;)*

        /// The value of a constant, as a WGSL literal.
        pub(super) fn in_wgsl(name: &str) -> String {
            match name {
                $(stringify!($name) => $name.in_wgsl(),)*
                _ => panic!("the host has no constant {name}"),
            }
        }
    };
}

shared! {
    // The most that WebGPU's default limits allow.
    WORKGROUP: u32 = 256;
    TURNS: u32 = 16;
    TICK: f32 = 1.0 / TICKS_PER_SECOND as f32;
    // A full chunk's motions fill WebGPU's default binding of 128 MiB.
    CHUNK_BITS: u32 = 23;
    CIRCLE: u32 = Shape::Circle as u32;
    SQUARE: u32 = Shape::Square as u32;
    TRIANGLE: u32 = Shape::Triangle as u32;
    IMAGE_SHIFT: u32 = u32::BITS - IMAGE_NUMBERS.ilog2();

    // Drawing.
    SPLAT_STRIP: u32 = 4;
    TILE_SIDE: u32 = 8;
    TILES_PER_GROUP: u32 = 8;
    MAX_TILED_RADIUS: f32 = 8.0;
    MAX_UNMARKED_RADIUS: f32 = 2.5;
    IMAGE_LEVELS: u32 = 32;
    IMAGE_SIZES_AT: u32 = 256;
    IMAGE_LEVELS_AT: u32 = IMAGE_SIZES_AT + IMAGE_NUMBERS;
    IMAGE_TEXELS_AT: u32 = IMAGE_LEVELS_AT + IMAGE_NUMBERS * IMAGE_LEVELS;

    // Obstacles.
    COARSENESS: i32 = 4;
    NEIGHBOUR_BITS: u32 = 17;
    COPIED_SHARE: f32 = crate::scene::COPIED_SHARE as f32;
    FAR_BOUND: i32 = 3 << 28;
    CLEARANCE_STEPS: f32 = 256.0;
    SOLID: u32 = 1 << 24;
    TRIPS_SHIFT: u32 = 26;
    AIRBORNE: u32 = u32::MAX;

    // Forces.
    LEFT_WALL: u32 = 1;
    RIGHT_WALL: u32 = 2;
    CEILING: u32 = 3;
    FLOOR: u32 = 4;
    SUM_WORDS: u32 = 10;

    // Contacts.
    INDEX_BITS: u32 = 26;
    SLOTS: u32 = 12;
    MAX_LEVELS: u32 = 32;
    PLACE_BITS: u32 = 6;
    COUNTED_ROUNDS: u32 = 24;
    SEGMENT_BITS: u32 = 3;
    SEGMENT_WORDS: u32 = 32;
    OVERLAP_TURNS: u32 = 8;
    PEER_MASS_RATIO: f32 = 32.0;
    MAX_SUBSTEP_TRAVEL: f32 = 0.4;
    LEG_SHARE: f32 = 0.85;
}
