//! Moving one ball by hand.

use glam::{DVec2, Vec2};
use wgpu::{BindGroup, Buffer};

use super::layout::{Motion, Placement};
use super::{Field, Store};
use crate::gpu::Access::{Read, Uniform, Write};
use crate::gpu::{Gpu, Kernel, Program};
use crate::{Result, shaders};

#[derive(Debug)]
pub struct Placer {
    place: Kernel,
    placement: Buffer,
    bindings: Vec<BindGroup>,
}

impl Placer {
    pub fn new(gpu: &Gpu, store: &Store) -> Result<Self> {
        let program = Program::compute(gpu, shaders::PLACE, &[Uniform, Uniform, Write, Read]);
        let placement = gpu.uniform(&Placement::default())?;
        let bindings = store.chunks.iter().map(|chunk| {
            program.bind(&[&store.world_uniform, &placement, &chunk[Field::Motion], &chunk[Field::Radius]])
        });
        Ok(Self { bindings: bindings.collect(), place: program.kernel("place"), placement })
    }

    /// Without a `position`, it stays where it is.
    pub fn place(&self, gpu: &Gpu, store: &Store, id: u32, position: Option<DVec2>, velocity: Vec2) {
        let piece = store.piece_at(id, 1);
        let motion = Motion { position: store.space.to_units(position.unwrap_or_default()), velocity };
        gpu.write(&self.placement, &Placement { motion, index: piece.first_index, moves: position.is_some().into() });
        gpu.compute(|pass| self.place.run(pass, &self.bindings[piece.chunk], 1));
    }
}
