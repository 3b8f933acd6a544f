//! The twins of the structs and constants in the contact shaders, where they are explained.

use glam::{IVec2, UVec2, Vec2};

use crate::gpu::twins;

pub const INDEX_BITS: u32 = 26;
pub const SLOTS: u32 = 12;
pub const MOST_LEVELS: usize = 24;
pub const STEP_BITS: u32 = 7;
pub const CENSUS_TURNS: u32 = 4;
pub const LOAD_ONE: u32 = 64;

twins! {
    Step {
        _unread: [u32; 4], grid: Grid,
        held_target: IVec2, held_id: u32, held_speed: f32, duration: f32, count: u32, compliance: f32,
        lasting_share: f32, relaxation: f32, urgency: f32, contact_friction: f32, overlap: f32, worst_overlap: f32,
        inbox_unit: f32, ids: UVec2, first_index: u32, _padding: [u32; 3]
    }
    Level {
        steps_per_unit: Vec2, px_per_step: Vec2, radii: Vec2, row_stride: u32, first_key: u32, slack: f32, index: u32,
        _padding: UVec2
    }
    Grid {
        levels: [Level; 24], level_count: u32, key_mask: u32, skin: f32, pressed_skin: f32, least_skin: f32,
        _padding: [u32; 3]
    }
    Inbox { kick: [i32; 2], contacts: u32, claim: u32 }
    Column { stride: u32, offset: u32 }
    Survey {
        speed: u32, held_speed: u32, travel: u32, worst_load: u32, load: u32, contacts: u32, crowded: u32,
        trimmed: u32
    }
    Census { pairs: u32, overlap: f32, support: f32, mass: f32, area: f32, footprint: f32 }
}
