//! Rust structs with the same layout as those of the same name in the simulation's shaders, which explain the fields.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, UVec2, Vec2};

use crate::gpu::twins;
use crate::scene::{Color, ImageId, Named, Shape};
use crate::shaders::constants::IMAGE_SHIFT;

twins! {
    Motion { position: IVec2, velocity: Vec2 }
    Chunk { first_id: u32, count: u32, index: u32, capacity: u32 }
    Stride { _unread: UVec2, ticks: u32, _padding: u32 }
    World {
        _unread: u32, shared_friction: f32, size: IVec2, units_per_px: Vec2, px_per_unit: Vec2, gravity: Vec2,
        downhill: Vec2, downhill_wall: IVec2, gain: Vec2, glide: Vec2, fall: Vec2,
        clear_centre: Vec2, clear_reach: Vec2, least_rebound: Vec2, period: IVec2, per_period: Vec2,
        keep: f32, drag_easing: f32, drag: f32,
        bounce_stop: f32, top: i32, respawns: i32, steps: u32, has_contacts: u32, contact_friction: f32,
        rolling_resistance: f32
    }
    Batch {
        seed: UVec2, region_low: IVec2, region_high: IVec2, speed: Vec2, velocity_x: Vec2, velocity_y: Vec2,
        radius: Vec2, mass: Vec2, retention: Vec2, friction: Vec2, spin: Vec2, first_id: u32, first_index: u32,
        count: u32, colors: u32, shapes: u32, images: u32
    }
    Lattice {
        corner: IVec2, cell: UVec2, cells: UVec2, first_id: u32, stride: u32, stride_fraction: u32, shuffled: u32
    }
    Brush { point: IVec2, remainder: Vec2, stroke: Vec2, radius: f32, speed: f32, first_index: u32, count: u32 }
    Change {
        motion: Motion, material: Vec2, material_weights: Vec2, sizes: Vec2, size_weights: Vec2, turning: Vec2,
        turning_weights: Vec2, motion_weights: Vec2, look: u32, look_mask: u32
    }
    Site { position: IVec2, radius: f32, is_taken: u32 }
    Sites { low: IVec2, high: IVec2, count: u32, _padding: u32 }
    Obstacle {
        position: IVec2, velocity: Vec2, axis: Vec2, half_size: Vec2, home: IVec2, by: Vec2, rounding: f32, pace: u32,
        look: u32, damage: f32
    }
    Drive { arm: Vec2, axis: Vec2, shake: Vec2, turning: Rate, shaking: Rate, falls: u32, _padding: u32 }
    Rate { pace: u32, cycles: f32 }
    FieldGrid {
        corner: IVec2, last: IVec2, cell: f32, skin: f32, first_start: u32, first_spin: u32, first_gauge: u32,
        has_player: u32
    }
    PlayerData {
        start: IVec2, end: IVec2, velocity: Vec2, facing: Vec2, tick: u32, step: u32, ground: u32, stride: f32,
        health: f32, hurt: u32, restarts: u32, _padding: u32
    }
    Controls {
        _unread: UVec2, home: IVec2, direction: Vec2, speed: f32, jump_speed: f32, full_health: f32, jumps: u32,
        flies: u32, _padding: u32
    }
    Sink { low: Vec2, high: Vec2, longest_rise: f32, removes: u32 }
    Admission { _unread: u32, first_index: u32, first_site: u32, count: u32, counter: u32 }
    Probe { point: IVec2, remainder: Vec2, px_per_unit: Vec2, reach: f32, solid_radius: f32 }
    Candidate { position: IVec2, id: u32, score: u32 }
    Tally { momentum: Vec2, checksum: UVec2, kinetic: f32, potential: f32, valid: u32, mass: f32 }
}

/// A ball's retention and friction, which the shaders load as one pair of words.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Material {
    pub retention: f32,
    pub friction: f32,
}

/// A ball's angle and how fast that changes, which the shaders load as one pair of words.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Spin {
    pub angle: f32,
    pub rate: f32,
}

/// A colour, a shape and an image in one word.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Look(pub u32);

impl Look {
    pub const SHAPE_BITS: u32 = (1 << IMAGE_SHIFT) - (1 << 24);

    pub fn new(Color([red, green, blue]): Color, shape: Shape) -> Self {
        Self(u32::from_le_bytes([red, green, blue, shape as u8]))
    }

    /// Adds an image to a look that has none.
    pub fn with_image(self, image: Option<ImageId>) -> Self {
        Self(self.0 | image.map_or(0, |ImageId(index)| u32::from(index) + 1) << IMAGE_SHIFT)
    }

    pub fn image(self) -> Option<ImageId> {
        ((self.0 >> IMAGE_SHIFT) as u8).checked_sub(1).map(ImageId)
    }

    pub fn unpack(self) -> (Color, Shape) {
        let [red, green, blue, _] = self.0.to_le_bytes();
        let code = ((self.0 & Self::SHAPE_BITS) >> 24) as u8;
        let shape = Shape::NAMES.iter().map(|&(_, shape)| shape).find(|&shape| shape as u8 == code);
        (Color([red, green, blue]), shape.unwrap_or_default())
    }
}
