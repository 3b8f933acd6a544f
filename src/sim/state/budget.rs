//! How many balls fit on a device, and in a world.

use super::fields::{Fields, PAIR_BYTES};
use crate::gpu::Gpu;
use crate::scene::World;
use crate::shaders::constants::INDEX_BITS;
use crate::{Error, Result};

/// The GPU memory for each ball that is kept free, so that any simulation can also be drawn.
pub const DRAWING_BYTES_PER_BALL: u64 = 5;
/// The GPU memory that a ball without contacts or spin takes, drawing included.
pub const BYTES_PER_FREE_BALL: u64 = ball_bytes(Fields::PLAIN, false) + DRAWING_BYTES_PER_BALL;
/// The most GPU memory that a ball with contacts and no spin takes, drawing included.
pub const BYTES_PER_COLLIDING_BALL: u64 = ball_bytes(Fields::PLAIN, true) + DRAWING_BYTES_PER_BALL;
/// The share of the plane that equal discs cover in a honeycomb.
const DENSEST_PACKING: f64 = 0.9069;
/// The memory that is reserved for pipelines, staging buffers and the pixels of a large window.
const FIXED_BYTES: u64 = 256 << 20;
/// The most ids that a simulation gives out, since an id has 32 bits.
const MAX_IDS: u64 = 4_000_000_000;

/// The most balls that fit on the device now, with or without contacts, and without spin.
pub fn most_balls(gpu: &Gpu, with_contacts: bool) -> u64 {
    safely_below(fitting(gpu, u64::MAX, Fields::PLAIN, with_contacts))
}

/// The most balls that fit on the device now, in a world like this one.
pub fn most_balls_in(gpu: &Gpu, world: &World) -> u64 {
    safely_below(fitting(gpu, u64::MAX, Fields::of(world), world.collisions))
}

/// The most balls that can collide on a device with memory to spare. Any ball may touch any other, so each buffer of
/// columns must fit in one binding.
pub fn solver_limit(gpu: &Gpu, fields: Fields) -> u64 {
    (gpu.largest_binding() / (fields.most_columns() * PAIR_BYTES)).min((1 << INDEX_BITS) - 1)
}

/// The most GPU memory that a ball without spin takes, drawing excluded.
pub fn bytes_per_ball(with_contacts: bool) -> u64 {
    ball_bytes(Fields::PLAIN, with_contacts)
}

/// The most GPU memory that a ball with these `fields` takes, drawing excluded.
pub const fn ball_bytes(fields: Fields, with_contacts: bool) -> u64 {
    fields.store_bytes() + if with_contacts { fields.solver_bytes() } else { 0 }
}

/// Checks that `wanted` more balls without spin fit on the device now, and returns that count.
pub fn check_fit(gpu: &Gpu, wanted: u64, with_contacts: bool) -> Result<u32> {
    check_fit_of(gpu, wanted, Fields::PLAIN, with_contacts)
}

/// As [`check_fit`], for balls with these `fields`.
pub fn check_fit_of(gpu: &Gpu, wanted: u64, fields: Fields, with_contacts: bool) -> Result<u32> {
    let fits = fitting(gpu, wanted, fields, with_contacts);
    if fits >= wanted {
        return Ok(wanted as u32);
    }
    let place = format!("on {}{}", gpu.info().name, if with_contacts { " with collisions on" } else { "" });
    Err(Error::DoesNotFit { wanted, largest: safely_below(fits), place })
}

/// Refuses `count` colliding balls whose `area` is more of the world than any packing covers.
pub fn check_area(world: &World, area: f64, count: u64) -> Result<()> {
    let space = DENSEST_PACKING * world.size.x * (world.size.y + world.sky());
    if area <= space || !world.has_contacts(count) {
        return Ok(());
    }
    let place = "in the world without overlap (enlarge its `size`, or turn collisions off)".into();
    Err(Error::DoesNotFit { wanted: count, largest: (count as f64 * space / area) as u64, place })
}

/// Refuses a `next_id` past the last id.
pub fn check_id_limit(next_id: u64) -> Result<()> {
    let place = "among the ids, which are never used twice".into();
    (next_id <= MAX_IDS).ok_or(Error::DoesNotFit { wanted: next_id, largest: MAX_IDS, place })
}

/// How many balls fit on the device now, up to `count`.
fn fitting(gpu: &Gpu, count: u64, fields: Fields, with_contacts: bool) -> u64 {
    let bytes_each = ball_bytes(fields, with_contacts) + DRAWING_BYTES_PER_BALL;
    let count = count.min(if with_contacts { solver_limit(gpu, fields) } else { MAX_IDS });
    (left_for_balls(gpu.allocatable(FIXED_BYTES + count * bytes_each)) / bytes_each).min(count)
}

/// The free memory less the fixed reserve. The reserve takes at most half, so a device with little memory still runs
/// small scenes.
fn left_for_balls(free_memory: u64) -> u64 {
    free_memory - FIXED_BYTES.min(free_memory / 2)
}

/// Rounds a count down by 1 to 2%, so that it still fits after free memory has fluctuated.
fn safely_below(count: u64) -> u64 {
    let count = count - count / 100;
    let step = 10_u64.pow(count.checked_ilog10().unwrap_or(0).saturating_sub(2));
    count / step * step
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reserve_never_takes_all_of_a_small_heap() {
        assert_eq!([0, 100, 240, 512, 8000].map(|mib| left_for_balls(mib << 20) >> 20), [0, 50, 120, 256, 7744]);
    }
}
