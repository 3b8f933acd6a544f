//! Copying between the store, which is in id order, and the solver's own buffers. Only publishing is done often
//! enough to be bound ahead.

use wgpu::{Buffer, ComputePass};

use super::buffers::{Buffers, Stage};
use crate::gpu::Access::{Read, Write};
use crate::gpu::Gpu;
use crate::shaders;
use crate::sim::{Field, Store};

/// The stages that copy every ball's motion to the store.
pub fn publishers(gpu: &Gpu, store: &Store, b: &Buffers) -> Vec<Stage> {
    let stages = store.chunks.iter().map(|chunk| {
        b.stage(gpu, shaders::PUBLISH, |_| {
            [(Read, &chunk.uniform), (Write, &b.traits), (Write, &chunk[Field::Motion]), (Read, &b.motions)]
        })
    });
    stages.collect()
}

/// All of each ball that the step's `ids` name, to its `first_index` and on.
pub fn load(gpu: &Gpu, store: &Store, b: &Buffers) {
    let program = Buffers::program(gpu, shaders::LOAD, &[Read, Read, Read, Read, Write, Write, Write, Write]);
    for chunk in &store.chunks {
        let stored = [Field::Motion, Field::Radius, Field::Material, Field::Mass].map(|field| &chunk[field]);
        let buffers =
            [&[&b.world, &b.step, &chunk.uniform][..], &stored, &[&b.motions, &b.bodies, &b.traits, &b.statuses]];
        gpu.compute(|pass| program.kernel("load").run(pass, &program.bind(&buffers.concat()), chunk.count));
    }
}

/// The motion, material and mass of each ball that the step's `ids` name.
pub fn adopt(gpu: &Gpu, store: &Store, b: &Buffers) {
    for chunk in &store.chunks {
        let [motions, materials, masses] =
            [Field::Motion, Field::Material, Field::Mass].map(|field| (Read, &chunk[field]));
        let stage = b.stage(gpu, shaders::ADOPT, |_| {
            [
                (Read, &chunk.uniform),
                (Write, &b.traits),
                motions,
                materials,
                masses,
                (Write, &b.motions),
                (Write, &b.bodies),
            ]
        });
        gpu.compute(|pass| stage.run(pass, b));
    }
}

/// Marks, in the table of cells, the balls that are still there.
pub fn mark_kept(gpu: &Gpu, pass: &mut ComputePass, store: &Store, b: &Buffers) {
    for chunk in &store.chunks {
        let stage = b.stage(gpu, shaders::MARK, |_| {
            [(Read, &chunk.uniform), (Write, &b.traits), (Read, &chunk[Field::Radius]), (Write, b.cell_starts.values())]
        });
        stage.run(pass, b);
    }
}

pub fn write_pressures(gpu: &Gpu, store: &Store, b: &Buffers, targets: &[Buffer]) {
    for (chunk, target) in store.chunks.iter().zip(targets) {
        let stage = b.stage(gpu, shaders::PRESSURE, |slab| {
            [(Read, &chunk.uniform), (Write, &b.traits), (Read, &b.bodies), (Read, &slab.lists), (Write, target)]
        });
        gpu.compute(|pass| stage.run(pass, b));
    }
}
