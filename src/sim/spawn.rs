//! Filling the store from a scene.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use glam::{UVec2, Vec2};

use super::fixtures::MAP_ACCESS;
use super::lattice::{self, Group};
use super::layout::{Batch, Look, Material, Motion};
use super::store::{Piece, STATE_BYTES_PER_BALL};
use super::{Field, Store};
use crate::gpu::Access::{Read, Uniform, Write};
use crate::gpu::{Gpu, Program};
use crate::scene::{Ball, Color, Obstacle, Scene, Shape, Span, Swarm, World};
use crate::{Result, shaders};

/// Balls in one upload or copy, which bounds the staging memory.
const PIECE: u32 = 1 << 20;

/// What decides whether a scene's balls find room.
#[derive(Debug, PartialEq)]
pub struct Placement {
    surroundings: (World, Vec<Obstacle>),
    swarms: Vec<Swarm>,
    copies: u64,
    /// A hash, since there may be millions.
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

/// Writes `balls` to the ids from `first_id` on.
pub fn add(gpu: &Gpu, store: &Store, first_id: u32, balls: &[Ball]) -> Result<()> {
    let spawner = Spawner::new(gpu, store);
    spawner.upload(first_id, balls)?;
    spawner.run("confine", &Swarm::new(&store.world, 0), first_id..first_id + balls.len() as u32)
}

/// Waits for the GPU.
pub fn spawn(gpu: &Gpu, store: &Store, scene: &Scene) -> Result<()> {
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
        lattice::spread(gpu, store, listed, groups)?;
    }
    gpu.wait()
}

struct Spawner<'a> {
    gpu: &'a Gpu,
    store: &'a Store,
    program: Program,
}

impl<'a> Spawner<'a> {
    fn new(gpu: &'a Gpu, store: &'a Store) -> Self {
        let access = [&[Uniform, Uniform, Read, Write, Write, Write, Write, Write][..], &MAP_ACCESS].concat();
        Self { gpu, store, program: Program::compute(gpu, shaders::SPAWN, &access) }
    }

    fn upload(&self, first_id: u32, balls: &[Ball]) -> Result<()> {
        for piece in self.store.pieces(first_id..first_id + balls.len() as u32, PIECE) {
            if piece.first_id > first_id {
                self.gpu.wait_for(self.gpu.submit(|_| ()))?;
            }
            let balls = &balls[(piece.first_id - first_id) as usize..][..piece.count as usize];
            let motion =
                |ball: &Ball| Motion { position: self.store.space.to_units(ball.position), velocity: ball.velocity };
            self.write(piece, Field::Motion, balls, motion);
            self.write(piece, Field::Radius, balls, |ball| ball.radius);
            self.write(piece, Field::Material, balls, |ball| Material {
                retention: ball.retention,
                friction: ball.friction,
            });
            self.write(piece, Field::Mass, balls, |ball| ball.mass);
            self.write(piece, Field::Look, balls, |ball| Look::new(ball.color, ball.shape));
        }
        Ok(())
    }

    fn write<T: bytemuck::Pod>(&self, piece: Piece, field: Field, balls: &[Ball], value: impl Fn(&Ball) -> T) {
        let values: Vec<T> = balls.iter().map(value).collect();
        self.gpu.write_at(&self.store.chunks[piece.chunk][field], piece.first_index, &values);
    }

    /// Repeats the first `listed` balls up to the id `end`, doubling the part that is copied as it grows.
    fn repeat(&self, listed: u32, end: u32) -> Result<()> {
        // A buffer cannot be copied into itself, so the balls go through another.
        let slots = PIECE.min(end);
        let staging =
            self.gpu.buffer("copies", u64::from(slots) * STATE_BYTES_PER_BALL, wgpu::BufferUsages::COPY_SRC)?;
        let mut filled = listed;
        while filled < end {
            let source = filled % listed;
            let from = self.store.piece_at(source, slots.min(filled - source).min(end - filled));
            let to = self.store.piece_at(filled, from.count);
            self.gpu.submit(|encoder| {
                self.store.copy_out(encoder, from, &staging, 0, slots);
                for field in Field::ALL {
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

    fn run(&self, entry: &str, swarm: &Swarm, ids: Range<u32>) -> Result<()> {
        let kernel = self.program.kernel_with(entry, &self.store.fixtures.constants());
        let colors = swarm.colors.iter().map(|&color| Look::new(color, Shape::Circle));
        let looks: Vec<Look> =
            colors.chain(swarm.shapes.iter().map(|&shape| Look::new(Color([0; 3]), shape))).collect();
        let choices = self.gpu.storage::<Look>("a swarm's colours", looks.len() as u32)?;
        self.gpu.write_at(&choices, 0, &looks);
        for piece in self.store.pieces(ids, u32::MAX) {
            let batch = self.gpu.uniform(&batch_for(self.store, swarm, piece))?;
            let shared = [&self.store.world_uniform, &batch, &choices].into_iter();
            let buffers = shared.chain(self.store.chunks[piece.chunk].fields()).chain(self.store.fixtures.map());
            let bindings = self.program.bind(&buffers.collect::<Vec<_>>());
            self.gpu.compute(|pass| kernel.run(pass, &bindings, piece.count));
        }
        Ok(())
    }
}

pub fn batch_for(store: &Store, swarm: &Swarm, piece: Piece) -> Batch {
    let range = |span: Span| Vec2::new(span.low, span.high);
    let region = swarm.region_inside(&store.world);
    Batch {
        seed: scrambled(store.world.seed),
        region_low: store.space.to_units(region.corner),
        region_high: store.space.to_units(region.corner + region.size),
        speed: range(swarm.speed),
        velocity_x: range(swarm.velocity[0]),
        velocity_y: range(swarm.velocity[1]),
        radius: range(swarm.radius),
        mass: range(swarm.mass.unwrap_or_default()),
        retention: range(swarm.retention),
        friction: range(swarm.friction),
        first_id: piece.first_id,
        first_index: piece.first_index,
        count: piece.count,
        colors: swarm.colors.len() as u32,
        shapes: swarm.shapes.len() as u32,
        _padding: 0,
    }
}

/// Spreads a seed over both words, so that neighbouring seeds share no balls.
fn scrambled(seed: u64) -> UVec2 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = (0..3).fold(seed, |bits, _| (bits ^ (bits >> 32)).wrapping_add(1).wrapping_mul(ODD));
    UVec2::new((mixed >> 32) as u32, mixed as u32)
}
