//! Rust structs with the same layout as those of the same name in the contact shaders, which explain the fields.

use glam::{IVec2, UVec2, Vec2};

use crate::gpu::twins;

twins! {
    Step {
        _unread: [u32; 4], levels: [Level; 32], held_target: IVec2, fine_shift: UVec2, ids: UVec2, first_index: u32,
        level_count: u32, key_mask: u32, head_mask: u32, node_capacity: u32, count: u32, capacity: u32, index_bits: u32,
        held_id: u32, held_speed: f32, slow_speed: f32, ringing_speed: f32, potential: f32, duration: f32,
        substep: f32, fine_per_px: f32, px_per_fine: f32, small_radius: f32, stiffness: f32, lasting_share: f32,
        yielding_share: f32, relaxation: f32, deepest_overlap: f32, heavy_below: f32,
        reserved_planes: u32, loosens: u32, substeps: u32, patience: u32, _padding: UVec2
    }
    Level {
        scale: UVec2, px_per_place: Vec2, radii: Vec2, row_stride: u32, first_key: u32, skin: f32, rounding: f32,
        length_unit: f32, index: u32, period: IVec2, _padding: UVec2
    }
    Slab { _unread: UVec2, first: u32, count: u32, capacity: u32, first_sample: u32, samples: u32, parity: u32 }
    Activity {
        events: u32, rounds: u32, left_over: u32, worst_overlap: u32, ploughing_speed: u32, round_sizes: [u32; 24]
    }
    Counters {
        earliest: [u32; 2], nodes: u32, activity: Activity, predict_round: u32, resolve_round: u32,
        last_substep: u32, full_cells: u32, earliest_undone: u32, longest_search: u32
    }
    Sample {
        top_speed: f32, top_heavy_speed: f32, held_speed: f32, least_inverse_mass: f32, most_inverse_mass: f32,
        least_retention: f32, kinetic_energy: f32, mass: f32, potential_energy: f32,
        pressed: f32, pressed_mass: f32, pressed_potential: f32, pressed_energy: f32, weight: f32, speed: f32,
        is_pressed: u32, level: u32,
        contacts: f32, overlap: f32, stress: f32, support: f32
    }
    Column { number: u32, is_list: u32 }
    OverlapSum { pairs: u32, overlap: f32, support: f32, mass: f32, area: f32, footprint: f32 }
}
