//! Making a scene's balls.
//!
//! It reads the scene and the obstacles, and writes every field of the store.

mod batch;
mod lattice;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use wgpu::ComputePass;

use self::batch::batch_for;
use self::lattice::Group;
use crate::Result;
use crate::gpu::{Gpu, Program};
use crate::scene::{Ball, Color, Obstacle, Scene, Shape, Swarm, World};
use crate::sim::common::layout::Look;
use crate::sim::state::{Piece, Store};

/// The most balls in one upload or copy, which bounds the staging memory.
const PIECE: u32 = 1 << 20;

/// The parts of a scene that decide whether its balls find free space.
#[derive(Debug, PartialEq)]
pub struct Placement {
    surroundings: (World, Vec<Obstacle>),
    swarms: Vec<Swarm>,
    copies: u64,
    /// A hash of the listed balls' positions and radii, since there may be millions.
    listed: u64,
}

impl Placement {
    pub fn of(scene: &Scene) -> Self {
        let mut listed = DefaultHasher::new();
        for ball in &scene.balls {
            (ball.position.to_array().map(f64::to_bits), ball.radius.to_bits()).hash(&mut listed);
        }
        let surroundings = (scene.world.clone(), scene.obstacles.clone());
        Self { surroundings, swarms: scene.swarms.clone(), copies: scene.copies, listed: listed.finish() }
    }
}

/// Writes `balls` to the slots from `first_slot` on.
pub fn add(gpu: &Gpu, store: &Store, first_slot: u32, balls: &[Ball]) -> Result<()> {
    let spawner = Spawner::new(gpu, store);
    spawner.upload(first_slot, balls)?;
    spawner.run("confine", &Swarm::new(&store.world, 0), first_slot..first_slot + balls.len() as u32)
}

/// Fills `slots` with balls like those of `swarm`.
pub fn generate(gpu: &Gpu, pass: &mut ComputePass, store: &Store, swarm: &Swarm, slots: Range<u32>) -> Result<()> {
    let spawner = Spawner::new(gpu, store);
    store.pieces(slots, u32::MAX).try_for_each(|piece| spawner.record(pass, "generate", swarm, piece))
}

/// Makes all of a scene's balls. Placing them without overlap takes readbacks.
pub async fn spawn(gpu: &Gpu, store: &Store, scene: &Scene) -> Result<()> {
    let spawner = Spawner::new(gpu, store);
    let listed = scene.balls.len() as u32;
    let mut next_id = listed + scene.copies as u32;
    let largest = scene.balls.iter().map(|ball| ball.radius).fold(0.0, f32::max);
    let everywhere = Swarm { radius: largest.into(), ..Swarm::new(&scene.world, 0) };
    let mut groups = vec![Group { name: "the copies".into(), ids: listed..next_id, swarm: &everywhere }];

    if listed > 0 {
        add(gpu, store, 0, &scene.balls)?;
    }
    if scene.copies > 0 {
        spawner.repeat(listed, next_id)?;
        spawner.run("scatter", &everywhere, listed..next_id)?;
    }
    for (index, swarm) in scene.swarms.iter().enumerate() {
        let first_id = next_id;
        next_id += swarm.count as u32;
        spawner.run("generate", swarm, first_id..next_id)?;
        groups.push(Group { name: format!("swarm {index}"), ids: first_id..next_id, swarm });
    }
    if scene.has_contacts() {
        lattice::place_without_overlap(gpu, store, listed, groups).await?;
    }
    gpu.check()
}

struct Spawner<'a> {
    gpu: &'a Gpu,
    store: &'a Store,
    program: Program,
}

impl<'a> Spawner<'a> {
    fn new(gpu: &'a Gpu, store: &'a Store) -> Self {
        Self { gpu, store, program: Program::compute(gpu, "spawn/generate") }
    }

    fn upload(&self, first_slot: u32, balls: &[Ball]) -> Result<()> {
        for piece in self.store.pieces(first_slot..first_slot + balls.len() as u32, PIECE) {
            if piece.first_slot > first_slot {
                self.gpu.wait_for(self.gpu.submit(|_| ()))?;
            }
            let balls = &balls[(piece.first_slot - first_slot) as usize..][..piece.count as usize];
            for field in self.store.fields().iter() {
                let buffer = &self.store.chunks[piece.chunk][field];
                let offset = u64::from(piece.first_index) * field.size_in_bytes();
                field.pack(balls, self.store.space, |bytes| self.gpu.queue.write_buffer(buffer, offset, bytes));
            }
        }
        Ok(())
    }

    /// Repeats the first `listed` balls up to the id `end`, doubling the part that is copied as it grows.
    fn repeat(&self, listed: u32, end: u32) -> Result<()> {
        // A buffer cannot be copied into itself, so the balls go through another.
        let slots = PIECE.min(end);
        let bytes = u64::from(slots) * self.store.fields().store_bytes();
        let staging = self.gpu.buffer("copies", bytes, wgpu::BufferUsages::COPY_SRC)?;
        let mut filled = listed;
        while filled < end {
            let source = filled % listed;
            let from = self.store.piece_at(source, slots.min(filled - source).min(end - filled));
            let to = self.store.piece_at(filled, from.count);
            self.gpu.submit(|encoder| {
                self.store.copy_out(encoder, from, &staging, 0, slots);
                for field in self.store.fields().iter() {
                    let bytes = |balls: u32| u64::from(balls) * field.size_in_bytes();
                    let (start, buffer) =
                        (u64::from(slots) * field.bytes_before(), &self.store.chunks[to.chunk][field]);
                    encoder.copy_buffer_to_buffer(&staging, start, buffer, bytes(to.first_index), bytes(to.count));
                }
            });
            filled += to.count;
        }
        Ok(())
    }

    /// Runs `entry` in a submission for each chunk.
    fn run(&self, entry: &str, swarm: &Swarm, ids: Range<u32>) -> Result<()> {
        let mut pieces = self.store.pieces(ids, u32::MAX);
        pieces.try_for_each(|piece| self.gpu.try_compute(|pass| self.record(pass, entry, swarm, piece)))
    }

    fn record(&self, pass: &mut ComputePass, entry: &str, swarm: &Swarm, piece: Piece) -> Result<()> {
        let kernel = self.program.kernel_with(entry, &self.store.obstacles.constants());
        let colors = swarm.colors.iter().map(|&color| Look::new(color, Shape::Circle));
        let shapes = swarm.shapes.iter().map(|&shape| Look::new(Color([0; 3]), shape));
        let images = swarm.images.iter().map(|&image| Look::default().with_image(Some(image)));
        let looks = Vec::from_iter(colors.chain(shapes).chain(images));
        let choices = self.gpu.storage::<Look>("a swarm's colours", looks.len() as u32)?;
        self.gpu.write_at(&choices, 0, &looks);
        let batch = self.gpu.uniform(&batch_for(self.store, swarm, piece))?;
        let own = [("batch", &batch), ("choices", &choices)];
        let buffers = || self.store.buffers(&self.store.chunks[piece.chunk]).chain(own);
        kernel.run(pass, &self.program.bind(buffers()), piece.count);
        if self.store.world.spin && entry == "generate" {
            let spins = Program::compute(self.gpu, "spawn/spins");
            spins.kernel(entry).run(pass, &spins.bind(buffers()), piece.count);
        }
        Ok(())
    }
}
