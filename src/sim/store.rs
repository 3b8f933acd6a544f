//! The balls' buffers: one for each field, in id order, split into chunks that any device can bind.

use std::ops::{Index, Range};

use wgpu::{Buffer, BufferUsages};

use super::layout::{self, CHUNK_BITS, Look, Material, Motion, TURNS};
use super::space::{Space, world_uniform};
use crate::Result;
use crate::gpu::{Gpu, WORKGROUP};
use crate::scene::{Sizes, World};

/// The balls of one workgroup of a streaming kernel. Buffers are padded to whole tiles, with balls that nothing reads.
const TILE: u32 = WORKGROUP * TURNS;

/// What is stored for each ball. A pass reads only the fields that it needs.
#[derive(Clone, Copy, Debug)]
pub enum Field {
    /// Its position in units, as two `i32`, then its velocity in px/s, as two `f32`.
    Motion,
    /// An `f32`, in px.
    Radius,
    /// Its retention, then its friction, as two `f32`.
    Material,
    /// An `f32`.
    Mass,
    /// Bytes of red, green, blue and shape.
    Look,
}

impl Field {
    /// Every field.
    pub const ALL: [Self; 5] = [Self::Motion, Self::Radius, Self::Material, Self::Mass, Self::Look];

    /// For one ball.
    pub const fn size_in_bytes(self) -> u64 {
        (match self {
            Self::Motion => size_of::<Motion>(),
            Self::Radius | Self::Mass => size_of::<f32>(),
            Self::Material => size_of::<Material>(),
            Self::Look => size_of::<Look>(),
        }) as u64
    }

    /// Where this field starts if those of one ball are laid end to end.
    pub(super) const fn bytes_before(self) -> u64 {
        match (self as usize).checked_sub(1) {
            Some(previous) => Self::ALL[previous].bytes_before() + Self::ALL[previous].size_in_bytes(),
            None => 0,
        }
    }
}

/// All the fields of a ball.
pub const STATE_BYTES_PER_BALL: u64 = {
    let last = Field::ALL[Field::ALL.len() - 1];
    last.bytes_before() + last.size_in_bytes()
};

/// A run of balls with consecutive ids.
#[derive(Debug)]
pub struct Chunk {
    pub count: u32,
    pub uniform: Buffer,
    fields: Vec<Buffer>,
}

impl Chunk {
    /// In the order of [`Field::ALL`].
    pub fn fields(&self) -> impl Iterator<Item = &Buffer> {
        self.fields.iter()
    }
}

impl Index<Field> for Chunk {
    type Output = Buffer;

    fn index(&self, field: Field) -> &Buffer {
        &self.fields[field as usize]
    }
}

/// The part of a range of ids that lies in one chunk.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub chunk: usize,
    pub first_index: u32,
    pub first_id: u32,
    pub count: u32,
}

#[derive(Debug)]
pub struct Store {
    pub world: World,
    pub space: Space,
    pub world_uniform: Buffer,
    pub count: u32,
    pub sizes: Sizes,
    pub chunks: Vec<Chunk>,
    chunk_len: u32,
}

impl Store {
    pub fn new(gpu: &Gpu, world: &World, count: u32, sizes: Sizes) -> Result<Self> {
        let chunk_len =
            (gpu.largest_binding() / Field::Motion.size_in_bytes()).min(1 << CHUNK_BITS) as u32 / TILE * TILE;
        let chunk = |index| {
            let first_id = index * chunk_len;
            let count = chunk_len.min(count - first_id);
            let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
            let buffer = |field: Field| {
                gpu.buffer("the balls", u64::from(count.next_multiple_of(TILE)) * field.size_in_bytes(), usage)
            };
            let fields = Field::ALL.into_iter().map(buffer).collect::<Result<_>>()?;
            Ok(Chunk { count, uniform: gpu.uniform(&layout::Chunk { first_id, count, index })?, fields })
        };
        Ok(Self {
            world: world.clone(),
            space: Space::of(world),
            world_uniform: gpu.uniform(&world_uniform(world, 1))?,
            count,
            sizes,
            chunks: (0..count.div_ceil(chunk_len)).map(chunk).collect::<Result<_>>()?,
            chunk_len,
        })
    }

    /// The piece that starts at `id` and is as long as it can be, up to `most`.
    pub fn piece_at(&self, id: u32, most: u32) -> Piece {
        let first_index = id % self.chunk_len;
        Piece {
            chunk: (id / self.chunk_len) as usize,
            first_index,
            first_id: id,
            count: most.min(self.chunk_len - first_index),
        }
    }

    /// Cuts `ids` at the ends of chunks, and into pieces of at most `most` balls.
    pub fn pieces(&self, mut ids: Range<u32>, most: u32) -> impl Iterator<Item = Piece> {
        std::iter::from_fn(move || {
            let piece = (!ids.is_empty()).then(|| self.piece_at(ids.start, most.min(ids.end - ids.start)))?;
            ids.start += piece.count;
            Some(piece)
        })
    }

    /// Records a copy of all fields of `piece` into `staging`, where they take the slots from `slot` on of `slots`.
    pub fn copy_out(&self, encoder: &mut wgpu::CommandEncoder, piece: Piece, staging: &Buffer, slot: u32, slots: u32) {
        for field in Field::ALL {
            let bytes = |balls: u32| u64::from(balls) * field.size_in_bytes();
            let to = u64::from(slots) * field.bytes_before() + bytes(slot);
            encoder.copy_buffer_to_buffer(
                &self.chunks[piece.chunk][field],
                bytes(piece.first_index),
                staging,
                to,
                bytes(piece.count),
            );
        }
    }
}
