//! How many balls fit on a device.

use super::store::STATE_BYTES_PER_BALL;
use crate::gpu::Gpu;
use crate::{Error, Result};

/// Kept free so that any simulation can also be drawn.
pub const DRAWING_BYTES_PER_BALL: u64 = 5;
/// The GPU memory that a ball without contacts takes, drawing included.
pub const BYTES_PER_FREE_BALL: u64 = STATE_BYTES_PER_BALL + DRAWING_BYTES_PER_BALL;
/// Pipelines, staging buffers and the pixels of a large window.
const FIXED_BYTES: u64 = 256 << 20;
/// Ids are 32 bits.
const MOST_IDS: u64 = 4_000_000_000;

/// The most balls without contacts that fit on the device now.
pub fn most_balls(gpu: &Gpu) -> u64 {
    safely_below(fitting(gpu, MOST_IDS))
}

/// Returns `count` if that many fit.
pub(super) fn admit(gpu: &Gpu, count: u64) -> Result<u32> {
    match fitting(gpu, count.min(MOST_IDS)) {
        fits if fits >= count => Ok(count as u32),
        fits => Err(Error::DoesNotFit { wanted: count, largest: safely_below(fits), adapter: gpu.info().name }),
    }
}

fn fitting(gpu: &Gpu, count: u64) -> u64 {
    gpu.room(FIXED_BYTES + count * BYTES_PER_FREE_BALL).saturating_sub(FIXED_BYTES) / BYTES_PER_FREE_BALL
}

/// A round count 1 to 2% below, which still fits after free memory has wavered.
fn safely_below(count: u64) -> u64 {
    let count = count - count / 100;
    let step = 10_u64.pow(count.checked_ilog10().unwrap_or(0).saturating_sub(2));
    count / step * step
}
