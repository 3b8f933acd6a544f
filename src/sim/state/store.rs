//! The balls' buffers: one for each field, in id order, split into chunks that any device can bind.

use std::ops::{Index, Range};
use std::sync::atomic::{AtomicU64, Ordering};

use wgpu::{Buffer, BufferUsages};

use super::Field;
use crate::Result;
use crate::gpu::{Gpu, NamedBuffer, Part, Program};
use crate::scene::{Obstacle, Player, Sizes, World};
use crate::shaders::constants::{CHUNK_BITS, TURNS, WORKGROUP};
use crate::sim::common::{Space, layout, world_uniform};
use crate::sim::obstacles::Obstacles;

/// The number of balls that one workgroup of a streaming kernel takes. Buffers are padded to whole tiles with erased
/// balls.
const TILE: u32 = WORKGROUP * TURNS;

/// A run of balls with consecutive ids, erased ones included.
#[derive(Debug)]
pub struct Chunk {
    first_id: u32,
    pub count: u32,
    pub capacity: u32,
    uniform: Buffer,
    fields: Vec<Buffer>,
}

impl Chunk {
    pub fn ids(&self) -> Range<u32> {
        self.first_id..self.first_id + self.count
    }

    /// Its fields, and the uniform that describes it.
    pub fn buffers(&self) -> impl Iterator<Item = NamedBuffer<'_>> {
        Field::ALL.into_iter().map(|field| (field.buffer_name(), &self[field])).chain([("chunk", &self.uniform)])
    }

    fn part(&self, field: Field, count: u32) -> Part {
        Part::new(&self[field], 0..count, field.size_in_bytes())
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

/// The balls, the world and the obstacles on the GPU.
#[derive(Debug)]
pub struct Store {
    pub world: World,
    pub space: Space,
    pub world_uniform: Buffer,
    pub obstacles: Obstacles,
    /// The id that the next new ball gets.
    pub next_id: u32,
    /// The number of balls that are not erased.
    pub count: u32,
    pub sizes: Sizes,
    pub chunks: Vec<Chunk>,
    /// Identifies the current set of buffers. It changes whenever one is replaced, and no two stores share a value.
    pub generation: u64,
    /// The number of balls in a full chunk.
    chunk_len: u32,
}

fn next_generation() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

impl Store {
    /// Makes a store with no balls and no obstacles.
    pub fn new(gpu: &Gpu, world: &World, space: Space, player: Option<Player>) -> Result<Self> {
        Ok(Self {
            world: world.clone(),
            space,
            world_uniform: gpu.uniform(&world_uniform(world, space, 1))?,
            obstacles: Obstacles::new(gpu, world, space, player)?,
            next_id: 0,
            count: 0,
            sizes: Sizes::default(),
            chunks: Vec::new(),
            generation: next_generation(),
            chunk_len: (gpu.largest_binding() / Field::Motion.size_in_bytes()).min(1 << CHUNK_BITS) as u32 / TILE
                * TILE,
        })
    }

    pub fn set_world(&mut self, gpu: &Gpu, world: World) {
        gpu.write(&self.world_uniform, &world_uniform(&world, self.space, self.obstacles.steps()));
        self.world = world;
    }

    /// Converts every position to the units of `space`, which must be no finer. [`Self::set_obstacles`] must follow.
    pub fn rescale(&mut self, gpu: &Gpu, space: Space) {
        let program = Program::compute(gpu, "state/rescale");
        let shift = (self.space.units_per_px / space.units_per_px).map(|ratio| ratio.log2().round());
        // The player's state starts with two positions. In the motions, every second pair is one.
        let motions = self.chunks.iter().map(|chunk| (&chunk[Field::Motion], chunk.capacity, 2.0));
        for (pairs, count, stride) in motions.chain([(&self.obstacles.player_data, 2, 1.0)]) {
            let constants = [("SHIFT_X", shift.x), ("SHIFT_Y", shift.y), ("COUNT", count.into()), ("STRIDE", stride)];
            let kernel = program.kernel_with("rescale", &constants);
            gpu.compute(|pass| kernel.run(pass, &program.bind([("pairs", pairs)]), count));
        }
        (self.space, self.obstacles.space, self.generation) = (space, space, next_generation());
        self.set_world(gpu, self.world.clone());
        self.obstacles.steer(gpu, &self.world, Default::default());
    }

    pub fn set_obstacles(&mut self, gpu: &Gpu, obstacles: Vec<Obstacle>, tick: u64) -> Result<()> {
        if self.obstacles.replace(gpu, (&self.world, &self.world_uniform), obstacles, tick)? {
            self.generation = next_generation();
        }
        self.set_world(gpu, self.world.clone());
        Ok(())
    }

    /// The buffers that belong to no chunk: the world, the obstacles and the player.
    pub fn shared_buffers(&self) -> impl Iterator<Item = NamedBuffer<'_>> {
        self.obstacles.buffers().into_iter().chain([("world", &self.world_uniform)])
    }

    /// All that a shader which works on one chunk may bind.
    pub fn buffers<'a>(&'a self, chunk: &'a Chunk) -> impl Iterator<Item = NamedBuffer<'a>> {
        chunk.buffers().chain(self.shared_buffers())
    }

    /// How many balls its buffers can hold.
    pub fn capacity(&self) -> u32 {
        self.chunks.iter().map(|chunk| chunk.capacity).sum()
    }

    /// Adds `more` ids and grows the buffers to hold them. The new balls count at once, and the caller must write them.
    /// If it fails, nothing has changed.
    pub fn extend(&mut self, gpu: &Gpu, more: u32) -> Result<()> {
        let (chunk_len, next_id) = (self.chunk_len, self.next_id + more);
        let count_in = |index: u32| chunk_len.min(next_id - index * chunk_len);
        let capacity_of = |index: u32| self.chunks.get(index as usize).map_or(0, |chunk| chunk.capacity);
        let indices = self.next_id / chunk_len..next_id.div_ceil(chunk_len);
        let larger = indices.clone().filter(|&index| count_in(index) > capacity_of(index)).map(|index| {
            let capacity = count_in(index).max(capacity_of(index) / 2 * 3).next_multiple_of(TILE).min(chunk_len);
            let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
            let buffer = |field: Field| gpu.buffer("the balls", u64::from(capacity) * field.size_in_bytes(), usage);
            let fields = Field::ALL.into_iter().map(buffer).collect::<Result<_>>()?;
            let uniform = gpu.uniform(&layout::Chunk::default())?;
            Ok((index as usize, Chunk { first_id: index * chunk_len, count: 0, capacity, uniform, fields }))
        });
        for (index, chunk) in larger.collect::<Result<Vec<_>>>()? {
            if let Some(old) = self.chunks.get(index) {
                Field::ALL
                    .into_iter()
                    .for_each(|field| old.part(field, old.count).copy_to(gpu, &chunk.part(field, old.count)));
                self.chunks.truncate(index);
            }
            self.chunks.push(chunk);
            self.generation = next_generation();
        }
        for index in indices {
            let chunk = &mut self.chunks[index as usize];
            chunk.count = count_in(index);
            let uniform =
                layout::Chunk { first_id: chunk.first_id, count: chunk.count, index, capacity: chunk.capacity };
            gpu.write(&chunk.uniform, &uniform);
        }
        (self.next_id, self.count) = (next_id, self.count + more);
        Ok(())
    }

    /// The name and the size in bytes of each of [`Self::sections`].
    pub fn section_sizes(next_id: u32, obstacles: usize) -> impl Iterator<Item = (&'static str, u64)> {
        let fields = Field::ALL.map(|field| (field.section_name(), u64::from(next_id) * field.size_in_bytes()));
        Obstacles::section_sizes(obstacles).into_iter().chain(fields)
    }

    /// Everything that it holds on the GPU, in a form that does not depend on the size of a chunk.
    pub fn sections(&self) -> impl Iterator<Item = Vec<Part>> {
        let of_field = |field| self.chunks.iter().map(|chunk| chunk.part(field, chunk.count)).collect();
        self.obstacles.parts().into_iter().map(|part| vec![part]).chain(Field::ALL.map(of_field))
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

    /// Records a copy of all fields of `piece` into `staging`. That buffer holds `slots` values of each field, one
    /// field after another, and the piece starts at `slot` in each.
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
