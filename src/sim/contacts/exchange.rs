//! Copying between the store, which is in id order, and the solver's own buffers.

use wgpu::{BindGroup, ComputePass};

use super::buffers::{Buffers, Slabs};
use crate::gpu::Access::{Read, Write};
use crate::gpu::{Gpu, Kernel};
use crate::shaders;
use crate::sim::{Field, Store};

#[derive(Debug)]
pub struct Exchange {
    load: Kernel,
    load_chunks: Vec<(BindGroup, u32)>,
    publish: Kernel,
    adopt_held: Kernel,
    chunks: Vec<Slabs>,
}

impl Exchange {
    pub fn new(gpu: &Gpu, store: &Store, b: &Buffers) -> Self {
        let load = Buffers::program(gpu, shaders::LOAD, &[Read, Read, Read, Read, Write, Write, Write, Write]);
        let load_chunks = store.chunks.iter().map(|chunk| {
            let stored = [Field::Motion, Field::Radius, Field::Material, Field::Mass].map(|field| &chunk[field]);
            let buffers =
                [&[&b.world, &b.step, &chunk.uniform][..], &stored, &[&b.motions, &b.bodies, &b.traits, &b.statuses]];
            (load.bind(&buffers.concat()), chunk.count)
        });
        let publish = Buffers::program(gpu, shaders::PUBLISH, &[Read, Write, Write, Read]);
        let chunks = store
            .chunks
            .iter()
            .map(|chunk| b.bind(&publish, |_| [&chunk.uniform, &chunk[Field::Motion], &b.motions, &b.traits]));
        Self {
            load_chunks: load_chunks.collect(),
            chunks: chunks.collect(),
            load: load.kernel("load"),
            publish: publish.kernel("publish"),
            adopt_held: publish.kernel("adopt_held"),
        }
    }

    /// All of every ball, from the store.
    pub fn load(&self, pass: &mut ComputePass) {
        self.load_chunks.iter().for_each(|(bindings, count)| self.load.run(pass, bindings, *count));
    }

    /// Every ball's motion, to the store.
    pub fn publish(&self, pass: &mut ComputePass) {
        self.chunks.iter().for_each(|slabs| slabs.run(pass, &self.publish, 1));
    }

    /// The held ball's motion, from the store.
    pub fn adopt_held(&self, pass: &mut ComputePass) {
        self.chunks.iter().for_each(|slabs| slabs.run(pass, &self.adopt_held, 1));
    }
}
