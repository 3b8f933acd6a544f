//! Reading balls back, a bounded number at a time.

use std::ops::Range;

use bytemuck::Pod;

use super::layout::{Look, Material, Motion};
use super::store::{Piece, STATE_BYTES_PER_BALL};
use super::{Field, Store};
use crate::Result;
use crate::gpu::{Gpu, Readback};
use crate::scene::Ball;

/// Balls in one trip to the GPU.
const MAX_SLOTS: u32 = 1 << 17;

pub fn read_in_pieces(
    gpu: &Gpu,
    store: &Store,
    ranges: &[Range<u32>],
    mut each: impl FnMut(u32, &[Ball]) -> Result<()>,
) -> Result<()> {
    let slots = ranges.iter().map(|ids| ids.len() as u32).fold(0, u32::saturating_add).min(MAX_SLOTS);
    let mut readback = Readback::new(gpu, u64::from(slots) * STATE_BYTES_PER_BALL)?;
    let mut pieces = ranges.iter().flat_map(|ids| store.pieces(ids.clone(), slots)).peekable();
    while pieces.peek().is_some() {
        let mut trip: Vec<(Piece, u32)> = Vec::new();
        let mut filled = 0;
        while let Some(piece) = pieces.next_if(|piece| filled + piece.count <= slots) {
            trip.push((piece, filled));
            filled += piece.count;
        }
        readback.request(|encoder, staging| {
            trip.iter().for_each(|&(piece, slot)| store.copy_out(encoder, piece, staging, slot, slots));
        });
        let balls = readback.take(|bytes| unpack(store, bytes, slots, filled))?;
        for (piece, slot) in trip {
            let mut id = piece.first_id;
            for run in balls[slot as usize..][..piece.count as usize].split(|ball| ball.radius == 0.0) {
                if !run.is_empty() {
                    each(id, run)?;
                }
                id += run.len() as u32 + 1;
            }
        }
    }
    Ok(())
}

pub fn unpack(store: &Store, bytes: &[u8], slots: u32, filled: u32) -> Vec<Ball> {
    fn column<T: Pod>(bytes: &[u8], slots: u32, field: Field) -> &[T] {
        let start = slots as usize * field.bytes_before() as usize;
        bytemuck::cast_slice(&bytes[start..][..slots as usize * size_of::<T>()])
    }
    let motions: &[Motion] = column(bytes, slots, Field::Motion);
    let radii: &[f32] = column(bytes, slots, Field::Radius);
    let materials: &[Material] = column(bytes, slots, Field::Material);
    let masses: &[f32] = column(bytes, slots, Field::Mass);
    let looks: &[Look] = column(bytes, slots, Field::Look);
    let ball = |slot: usize| {
        let (Motion { position, velocity }, Material { retention, friction }) = (motions[slot], materials[slot]);
        let (color, shape) = looks[slot].unpack();
        let position = store.space.to_px(position);
        Ball { position, velocity, radius: radii[slot], mass: masses[slot], retention, friction, color, shape }
    };
    (0..filled as usize).map(ball).collect()
}
