//! The balls' buffers: one for each field, in id order, split into chunks that any device can bind.

use std::ops::{Index, Range};
use std::sync::atomic::{AtomicU64, Ordering};

use wgpu::{Buffer, BufferUsages};

use super::{Field, Fields, Ids};
use crate::Result;
use crate::gpu::{Gpu, NamedBuffer, Part, Program};
use crate::scene::{Images, Obstacle, Player, Sizes, Span, World};
use crate::shaders::constants::{CHUNK_BITS, TURNS, WORKGROUP};
use crate::sim::common::gauges::IMPULSE_WORDS;
use crate::sim::common::{Space, layout, world_uniform};
use crate::sim::flow::{Flow, FlowState};
use crate::sim::obstacles::Obstacles;

/// The number of balls that one workgroup of a streaming kernel takes. Buffers are padded to whole tiles with erased
/// balls.
const TILE: u32 = WORKGROUP * TURNS;

/// A run of consecutive slots, erased ones included.
#[derive(Debug)]
pub struct Chunk {
    first_slot: u32,
    pub count: u32,
    pub capacity: u32,
    uniform: Buffer,
    fields: Vec<Buffer>,
}

impl Chunk {
    pub fn slots(&self) -> Range<u32> {
        self.first_slot..self.first_slot + self.count
    }

    /// Its fields, and the uniform that describes it.
    pub fn buffers(&self) -> impl Iterator<Item = NamedBuffer<'_>> {
        Field::ALL.into_iter().map(|field| (field.buffer_name(), &self[field])).chain([("chunk", &self.uniform)])
    }

    pub(super) fn part(&self, field: Field, count: u32) -> Part {
        Part::new(&self[field], 0..count, field.size_in_bytes())
    }
}

impl Index<Field> for Chunk {
    type Output = Buffer;

    fn index(&self, field: Field) -> &Buffer {
        &self.fields[field as usize]
    }
}

/// The part of a range of slots that lies in one chunk.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub chunk: usize,
    pub first_index: u32,
    pub first_slot: u32,
    pub count: u32,
}

/// The balls, the world and the obstacles on the GPU.
#[derive(Debug)]
pub struct Store {
    pub world: World,
    pub space: Space,
    pub world_uniform: Buffer,
    pub obstacles: Obstacles,
    pub flow: Flow,
    /// The sums of impulses on the walls and on named obstacles, while forces are measured.
    pub impulses: Option<Buffer>,
    /// What the looks and the obstacles refer to. They stay the same for the life of a store.
    pub images: Images,
    /// The number of slots that have been used. An erased ball keeps its slot until the store is compacted.
    pub slots: u32,
    pub ids: Ids,
    /// A copy of the compacted ids, which is a section of a checkpoint.
    pub id_buffer: Buffer,
    /// The number of balls that are not erased, and those that [`Flow`] has erased but not yet reported.
    pub count: u32,
    pub sizes: Sizes,
    /// A range that covers every ball's rolling friction, or `None` before the first ball. If it is one value, a ball
    /// that rolls in free flight need not load its own.
    frictions: Option<Span>,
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
            flow: Flow::new(gpu, Default::default())?,
            impulses: None,
            images: Images::default(),
            slots: 0,
            ids: Ids::default(),
            id_buffer: gpu.storage::<u32>("the ids", 0)?,
            count: 0,
            sizes: Sizes::default(),
            frictions: None,
            chunks: Vec::new(),
            generation: next_generation(),
            chunk_len: (gpu.largest_binding() / Field::Motion.size_in_bytes()).min(1 << CHUNK_BITS) as u32 / TILE
                * TILE,
        })
    }

    /// The fields that its balls have. They stay the same for the life of a store.
    pub fn fields(&self) -> Fields {
        Fields::of(&self.world)
    }

    /// The `override` constants for the kernels that work on its balls.
    pub fn constants(&self) -> Vec<(&'static str, f64)> {
        let own = [
            ("HAS_SPIN", self.world.spin.into()),
            ("HAS_WRAP", self.world.wraps().into()),
            ("HAS_GAUGES", self.impulses.is_some().into()),
        ];
        self.obstacles.constants().into_iter().chain(own).collect()
    }

    /// Starts or stops the adding up of impulses.
    pub fn set_gauging(&mut self, gpu: &Gpu, is_on: bool) -> Result<()> {
        self.impulses = is_on.then(|| gpu.storage::<u32>("the forces", IMPULSE_WORDS)).transpose()?;
        self.generation = next_generation();
        Ok(())
    }

    pub fn set_world(&mut self, gpu: &Gpu, world: World) {
        let uniform = world_uniform(&world, self.space, self.obstacles.steps());
        let shared_friction =
            self.frictions.filter(|it| it.low == it.high).map_or(uniform.shared_friction, |it| it.low);
        gpu.write(&self.world_uniform, &layout::World { shared_friction, ..uniform });
        self.world = world;
    }

    pub fn frictions(&self) -> Option<Span> {
        self.frictions
    }

    pub fn set_frictions(&mut self, gpu: &Gpu, frictions: Option<Span>) {
        if std::mem::replace(&mut self.frictions, frictions) != frictions {
            self.set_world(gpu, self.world.clone());
        }
    }

    /// Must be told of every friction that is given to a ball.
    pub fn cover_frictions(&mut self, gpu: &Gpu, more: impl IntoIterator<Item = Span>) {
        self.set_frictions(gpu, self.frictions.into_iter().chain(more).reduce(Span::joined));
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
        self.flow.place_sinks(gpu, &self.world, self.space);
        self.set_world(gpu, self.world.clone());
        Ok(())
    }

    /// Replaces the emitters and the sinks. The flow's counters must have been taken.
    pub fn set_flow(&mut self, gpu: &Gpu, state: FlowState) -> Result<()> {
        let lengths = |state: &FlowState| (state.emitters.len(), state.sinks.len());
        if lengths(&state) == lengths(&self.flow.state) {
            self.flow.state = state;
        } else {
            (self.flow, self.generation) = (Flow::new(gpu, state)?, next_generation());
        }
        self.flow.place_sinks(gpu, &self.world, self.space);
        Ok(())
    }

    /// The slot of the ball with this id, if it has one.
    pub fn slot_of(&self, id: u32) -> Option<u32> {
        self.ids.slot_of(id).filter(|&slot| slot < self.slots)
    }

    /// The id that the next new ball gets.
    pub fn next_id(&self) -> u32 {
        self.slots + self.ids.dropped
    }

    /// The buffers that belong to no chunk: the world, the obstacles and the player.
    pub fn shared_buffers(&self) -> impl Iterator<Item = NamedBuffer<'_>> {
        self.obstacles.buffers().into_iter().chain(self.flow.buffers()).chain([("world", &self.world_uniform)])
    }

    /// All that a shader which works on one chunk may bind.
    pub fn buffers<'a>(&'a self, chunk: &'a Chunk) -> impl Iterator<Item = NamedBuffer<'a>> {
        chunk.buffers().chain(self.shared_buffers())
    }

    /// How many balls its buffers can hold.
    pub fn capacity(&self) -> u32 {
        self.chunks.iter().map(|chunk| chunk.capacity).sum()
    }

    /// Adds `more` slots and grows the buffers to hold them. The new balls count at once, and the caller must write them.
    /// If it fails, nothing has changed.
    pub fn extend(&mut self, gpu: &Gpu, more: u32) -> Result<()> {
        let (chunk_len, slots) = (self.chunk_len, self.slots + more);
        let count_in = |index: u32| chunk_len.min(slots - index * chunk_len);
        let capacity_of = |index: u32| self.chunks.get(index as usize).map_or(0, |chunk| chunk.capacity);
        let indices = self.slots / chunk_len..slots.div_ceil(chunk_len);
        let larger = indices.clone().filter(|&index| count_in(index) > capacity_of(index)).map(|index| {
            let capacity = count_in(index).max(capacity_of(index) / 2 * 3).next_multiple_of(TILE).min(chunk_len);
            let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
            // Kernels bind every field that they name, so one that the world lacks gets a placeholder.
            let len = |field| if self.fields().has(field) { u64::from(capacity) } else { 1 };
            let buffer = |field: Field| gpu.buffer("the balls", len(field) * field.size_in_bytes(), usage);
            let fields = Field::ALL.into_iter().map(buffer).collect::<Result<_>>()?;
            let uniform = gpu.uniform(&layout::Chunk::default())?;
            Ok((index as usize, Chunk { first_slot: index * chunk_len, count: 0, capacity, uniform, fields }))
        });
        for (index, chunk) in larger.collect::<Result<Vec<_>>>()? {
            if let Some(old) = self.chunks.get(index) {
                self.fields()
                    .iter()
                    .for_each(|field| old.part(field, old.count).copy_to(gpu, &chunk.part(field, old.count)));
                self.chunks.truncate(index);
            }
            self.chunks.push(chunk);
            self.generation = next_generation();
        }
        (self.slots, self.count) = (slots, self.count + more);
        indices.for_each(|index| self.describe_chunk(gpu, index));
        Ok(())
    }

    /// Gives up all but the first `slots` slots, which must hold every ball.
    pub(super) fn shorten(&mut self, gpu: &Gpu, slots: u32) {
        self.slots = slots;
        let chunks = slots.div_ceil(self.chunk_len).max(1) as usize;
        if chunks < self.chunks.len() {
            self.chunks.truncate(chunks);
            self.generation = next_generation();
        }
        (0..self.chunks.len() as u32).for_each(|index| self.describe_chunk(gpu, index));
    }

    fn describe_chunk(&mut self, gpu: &Gpu, index: u32) {
        let chunk = &mut self.chunks[index as usize];
        chunk.count = self.chunk_len.min(self.slots - chunk.first_slot);
        let uniform = layout::Chunk { first_id: chunk.first_slot, count: chunk.count, index, capacity: chunk.capacity };
        gpu.write(&chunk.uniform, &uniform);
    }

    /// The name and the size in bytes of each of [`Self::sections`].
    pub fn section_sizes(fields: Fields, slots: u32, obstacles: usize) -> impl Iterator<Item = (&'static str, u64)> {
        let fields = fields.iter().map(move |field| (field.section_name(), u64::from(slots) * field.size_in_bytes()));
        Obstacles::section_sizes(obstacles).into_iter().chain(fields)
    }

    /// Everything that it holds on the GPU, in a form that does not depend on the size of a chunk.
    pub fn sections(&self) -> impl Iterator<Item = Vec<Part>> {
        let of_field = |field| self.chunks.iter().map(|chunk| chunk.part(field, chunk.count)).collect();
        self.obstacles.parts().into_iter().map(|part| vec![part]).chain(self.fields().iter().map(of_field))
    }

    /// The piece that starts at `slot` and is as long as it can be, up to `most`.
    pub fn piece_at(&self, slot: u32, most: u32) -> Piece {
        let (chunk, first_index) = ((slot / self.chunk_len) as usize, slot % self.chunk_len);
        Piece { chunk, first_index, first_slot: slot, count: most.min(self.chunk_len - first_index) }
    }

    /// Cuts `slots` at the ends of chunks, and into pieces of at most `most` balls.
    pub fn pieces(&self, mut slots: Range<u32>, most: u32) -> impl Iterator<Item = Piece> {
        std::iter::from_fn(move || {
            let piece = (!slots.is_empty()).then(|| self.piece_at(slots.start, most.min(slots.end - slots.start)))?;
            slots.start += piece.count;
            Some(piece)
        })
    }

    /// Records a copy of all fields of `piece` into `staging`. That buffer holds `slots` values of each field, one
    /// field after another, and the piece starts at `slot` in each.
    pub fn copy_out(&self, encoder: &mut wgpu::CommandEncoder, piece: Piece, staging: &Buffer, slot: u32, slots: u32) {
        for field in self.fields().iter() {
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
