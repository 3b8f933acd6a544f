//! A plain buffer-to-buffer copy, which measures the device's own memory bandwidth.

use std::time::Duration;

use wgpu::{Buffer, BufferUsages};

use super::checks::require;
use super::rig::Work;
use crate::Result;
use crate::gpu::{Gpu, Readback};
use crate::runner::time_on;
use crate::sim::Simulation;

/// The number of marker words, spread across the buffer, that are written before each sample and checked after it.
const MARKS: u32 = 64;

pub struct Copying {
    gpu: Gpu,
    from: Buffer,
    to: Buffer,
    /// It receives the first marker after a sample's last copy, which shows that the submission ran to its end.
    seal: Buffer,
    readback: Readback,
    sample: u32,
}

impl Copying {
    pub fn new(gpu: &Gpu, size_in_bytes: u64) -> Result<Self> {
        let buffer = |size| gpu.buffer("a copy", size, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let (from, to, seal) = (buffer(size_in_bytes)?, buffer(size_in_bytes)?, buffer(4)?);
        let readback = Readback::new(gpu, u64::from(MARKS + 1) * 4)?;
        Ok(Self { gpu: gpu.clone(), from, to, seal, readback, sample: 0 })
    }
}

impl Work for Copying {
    fn sim(&self) -> Option<&Simulation> {
        None
    }

    fn run(&mut self, repeats: u32) -> Result<Duration> {
        self.sample += 1;
        let Self { ref gpu, ref from, ref to, ref seal, ref mut readback, sample } = *self;
        let marks = || (0..MARKS).map(|mark| ((to.size() / 4 - 1) * u64::from(mark) / u64::from(MARKS - 1)) as u32);
        let places = || marks().map(|index| (to, index)).chain([(seal, 0)]);
        let mark_at = |index: u32| !index ^ sample;
        marks().for_each(|index| gpu.write_at(from, index, &[mark_at(index)]));
        gpu.submit(|_| ());
        let took = time_on(gpu, || {
            gpu.submit(|encoder| {
                (0..repeats).for_each(|_| encoder.copy_buffer_to_buffer(from, 0, to, 0, None));
                encoder.copy_buffer_to_buffer(to, 0, seal, 0, 4);
            });
            Ok(())
        })?;

        readback.request(|encoder, staging| {
            for ((buffer, index), slot) in places().zip(0..) {
                encoder.copy_buffer_to_buffer(buffer, u64::from(index) * 4, staging, slot * 4, 4);
            }
        });
        let expected = places().map(|(_, index)| mark_at(index));
        let arrived = readback.take(|words: &[u32]| words.iter().copied().eq(expected))?;
        require(arrived, || "the copy differs from its source".into()).map(|()| took)
    }
}
