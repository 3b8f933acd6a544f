//! A swarm in the terms of the shaders that make and place its balls.

use glam::{UVec2, Vec2};

use crate::scene::{Span, Swarm};
use crate::sim::common::layout::Batch;
use crate::sim::state::{Piece, Store};

pub fn batch_for(store: &Store, swarm: &Swarm, piece: Piece) -> Batch {
    let range = |span: Span| Vec2::new(span.low, span.high);
    let region = swarm.region_inside(&store.world);
    Batch {
        seed: scrambled(store.world.seed),
        region_low: store.space.to_units(region.corner),
        region_high: store.space.to_units(region.corner + region.size),
        speed: range(swarm.speed),
        velocity_x: range(swarm.velocity[0]),
        velocity_y: range(swarm.velocity[1]),
        radius: range(swarm.radius),
        mass: range(swarm.mass.unwrap_or_default()),
        retention: range(swarm.retention),
        friction: range(swarm.friction),
        spin: range(swarm.spin),
        first_id: store.ids.id_in(piece.first_slot),
        first_index: piece.first_index,
        count: piece.count,
        colors: swarm.colors.len() as u32,
        shapes: swarm.shapes.len() as u32,
        images: swarm.images.len() as u32,
    }
}

/// Spreads a seed over both words, so that neighbouring seeds share no balls.
fn scrambled(seed: u64) -> UVec2 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = (0..3).fold(seed, |bits, _| (bits ^ (bits >> 32)).wrapping_add(1).wrapping_mul(ODD));
    UVec2::new((mixed >> 32) as u32, mixed as u32)
}
