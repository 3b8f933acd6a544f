//! Runs of bytes in buffers, moved to other buffers and to and from the host in bounded pieces.

use std::ops::Range;

use wgpu::{Buffer, BufferUsages};

use super::{Gpu, Readback};
use crate::Result;

/// The size of one transfer: small enough to stay in the host's cache, and large enough that round trips cost little.
const PIECE_BYTES: u64 = 4 << 20;

/// Some bytes of a buffer. Both ends are multiples of four.
#[derive(Clone, Debug)]
pub struct Part {
    buffer: Buffer,
    bytes: Range<u64>,
}

impl Part {
    /// The `elements` of an array, each `size` bytes.
    pub fn new(buffer: &Buffer, elements: Range<u32>, size: u64) -> Self {
        Self { buffer: buffer.clone(), bytes: u64::from(elements.start) * size..u64::from(elements.end) * size }
    }

    /// The size in bytes.
    pub fn size(&self) -> u64 {
        self.bytes.end - self.bytes.start
    }

    /// Submits a copy to a part of the same size.
    pub fn copy_to(&self, gpu: &Gpu, other: &Self) {
        gpu.submit(|encoder| {
            encoder.copy_buffer_to_buffer(&self.buffer, self.bytes.start, &other.buffer, other.bytes.start, self.size())
        });
    }

    /// Copies the bytes to a new buffer.
    pub fn detached(&self, gpu: &Gpu) -> Result<Self> {
        let copy = Self { buffer: gpu.buffer("a copy", self.size(), BufferUsages::COPY_SRC)?, bytes: 0..self.size() };
        self.copy_to(gpu, &copy);
        Ok(copy)
    }

    /// Cuts `parts` into bounded pieces, and gives each piece's buffer, offset and size.
    fn pieces(parts: &[Self]) -> impl Iterator<Item = (&Buffer, u64, u64)> {
        parts.iter().flat_map(|Self { buffer, bytes }| {
            bytes.clone().step_by(PIECE_BYTES as usize).map(move |at| (buffer, at, PIECE_BYTES.min(bytes.end - at)))
        })
    }

    /// Gives `each` all the bytes of `parts`, in order. The GPU copies one piece while the host takes the one before.
    pub fn read_all(gpu: &Gpu, parts: &[Self], mut each: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let largest = Self::pieces(parts).map(|(.., size)| size).max().unwrap_or(0);
        let mut trips = [(Readback::new(gpu, largest)?, 0), (Readback::new(gpu, largest)?, 0)];
        for piece in Self::pieces(parts).map(Some).chain([None]) {
            trips.reverse();
            let [(next, next_size), (last, last_size)] = &mut trips;
            if let Some((buffer, at, size)) = piece {
                next.request(|encoder, staging| encoder.copy_buffer_to_buffer(buffer, at, staging, 0, size));
                *next_size = size as usize;
            }
            if last.is_busy() {
                last.take(|bytes: &[u8]| each(&bytes[..*last_size]))??;
            }
        }
        Ok(())
    }

    /// Sets all the bytes of `parts`, in order, to what `fill` gives.
    pub fn write_all(gpu: &Gpu, parts: &[Self], mut fill: impl FnMut(&mut [u8]) -> Result<()>) -> Result<()> {
        let (mut bytes, mut last) = (Vec::new(), None);
        for (buffer, at, size) in Self::pieces(parts) {
            bytes.resize(size as usize, 0);
            fill(&mut bytes)?;
            gpu.queue.write_buffer(buffer, at, &bytes);
            last.replace(gpu.submit(|_| ())).map_or(Ok(()), |before| gpu.wait_for(before))?;
        }
        gpu.wait()
    }
}
