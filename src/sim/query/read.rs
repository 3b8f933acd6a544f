//! Reading balls back, a bounded number at a time.

use std::ops::Range;

use crate::Result;
use crate::gpu::{Gpu, Readback};
use crate::scene::Ball;
use crate::sim::state::fields::{STORE_BYTES_PER_BALL, unpack};
use crate::sim::state::{Piece, Store};

/// Balls in one trip to the GPU.
const MAX_SLOTS: u32 = 1 << 17;

pub fn read_in_pieces(
    gpu: &Gpu,
    store: &Store,
    ranges: &[Range<u32>],
    mut each: impl FnMut(u32, &[Ball]) -> Result<()>,
) -> Result<()> {
    let slots = ranges.iter().map(|ids| ids.len() as u32).fold(0, u32::saturating_add).min(MAX_SLOTS);
    let mut readback = Readback::new(gpu, u64::from(slots) * STORE_BYTES_PER_BALL)?;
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
        let balls = readback.take(|bytes| unpack(bytes, slots, filled, store.space))?;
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
