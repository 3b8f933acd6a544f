//! Reading balls back, a bounded number at a time.

use std::ops::Range;

use crate::gpu::{Gpu, Pending, Readback};
use crate::scene::Ball;
use crate::sim::state::fields::unpack;
use crate::sim::state::{Piece, Store};
use crate::{Error, Result};

/// The most balls in one readback.
const MAX_SLOTS: u32 = 1 << 17;

/// Reads the balls that are not erased in the store's `wanted` slots, in one trip.
pub fn read_at_once(gpu: &Gpu, store: &Store, wanted: Range<u32>) -> Pending<Vec<Ball>> {
    let (count, space, fields) = (wanted.len() as u32, store.space, store.fields());
    let most = gpu.device.limits().max_buffer_size / fields.store_bytes();
    if u64::from(count) > most {
        return Pending::known(Err(Error::Input(format!("this device reads at most {most} balls in one trip"))));
    }
    let record = |encoder: &mut wgpu::CommandEncoder, staging: &wgpu::Buffer| {
        for piece in store.pieces(wanted.clone(), count) {
            store.copy_out(encoder, piece, staging, piece.first_slot - wanted.start, count);
        }
    };
    Pending::request(gpu, u64::from(count) * fields.store_bytes(), record, move |bytes: &[u8]| {
        unpack(bytes, fields, count, count, space).into_iter().filter(|ball| ball.radius > 0.0).collect()
    })
}

/// Reads any number of balls in bounded memory, and waits for each readback. `each` gets runs of consecutive balls that
/// are not erased, with the first id of each run.
pub fn read_in_pieces(
    gpu: &Gpu,
    store: &Store,
    ranges: &[Range<u32>],
    mut each: impl FnMut(u32, &[Ball]) -> Result<()>,
) -> Result<()> {
    let slots = ranges.iter().map(|range| range.len() as u32).fold(0, u32::saturating_add).min(MAX_SLOTS);
    let mut readback = Readback::new(gpu, u64::from(slots) * store.fields().store_bytes())?;
    let mut pieces = ranges.iter().flat_map(|range| store.pieces(range.clone(), slots)).peekable();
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
        let balls = readback.take(|bytes| unpack(bytes, store.fields(), slots, filled, store.space))?;
        for (piece, slot) in trip {
            let mut next = piece.first_slot;
            for mut run in balls[slot as usize..][..piece.count as usize].split(|ball| ball.radius == 0.0) {
                while !run.is_empty() {
                    let count = store.ids.consecutive(next..next + run.len() as u32);
                    each(store.ids.id_in(next), &run[..count as usize])?;
                    (next, run) = (next + count, &run[count as usize..]);
                }
                next += 1;
            }
        }
    }
    Ok(())
}
