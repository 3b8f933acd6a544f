//! A plain copy from one buffer to another, as the device's own limit of bandwidth.

use wgpu::BufferUsages;

use super::checks::require;
use super::{Effort, Observer, Samples};
use crate::Result;
use crate::gpu::{Gpu, Readback};

/// Words, spread from the first to the last, that are written before and looked for afterwards.
const MARKS: u32 = 64;

pub fn time_copy(gpu: &Gpu, effort: &Effort, observer: &dyn Observer, size_in_bytes: u64) -> Result<Samples> {
    let buffer = || gpu.buffer("a copy", size_in_bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let (from, to) = (buffer()?, buffer()?);
    let marks = || (0..MARKS).map(|mark| ((size_in_bytes / 4 - 1) * u64::from(mark) / u64::from(MARKS - 1)) as u32);
    marks().for_each(|index| gpu.write_at(&from, index, &[!index]));

    let samples = effort.sample(observer, |repeats| {
        gpu.time(|| {
            gpu.submit(|encoder| (0..repeats).for_each(|_| encoder.copy_buffer_to_buffer(&from, 0, &to, 0, None)));
            Ok(())
        })
    })?;

    let mut readback = Readback::new(gpu, u64::from(MARKS) * 4)?;
    readback.request(|encoder, staging| {
        for (index, slot) in marks().zip(0..) {
            encoder.copy_buffer_to_buffer(&to, u64::from(index) * 4, staging, slot * 4, 4);
        }
    });
    let arrived = readback.take(|words: &[u32]| words.iter().copied().eq(marks().map(|index| !index)))?;
    require(arrived, || "the copy differs from its source".into()).map(|()| samples)
}
