//! Rust structs with the same layout as those of the same name in `shaders/render`, which explain the fields.

use glam::{IVec2, UVec2, Vec2};

use crate::gpu::twins;

twins! {
    Scale { top: f32, of_pressure: f32 }
    View {
        _padding: u32, zoom: f32, reach: f32, glow: f32, walls: [Vec2; 2], background: [Vec2; 2], anchor: IVec2,
        anchor_on_screen: Vec2, pixels_per_unit: Vec2, size: UVec2, splat_shift: u32, quad_radius: f32,
        line_scale: f32, open_ceiling: u32, open_floor: u32, highlighted: u32, backdrop: u32, walk_frames: u32,
        period: Vec2, _more_padding: UVec2
    }
    Skin { axis: Vec2, tile: f32, image: u32 }
    Fixture { centre: Vec2, axis: Vec2, half_size: Vec2, detail: f32, look: u32 }
}
