//! Packs the store's balls together in their order, so that the slots of erased ones can be used again.

use super::{Field, Store};
use crate::Result;
use crate::gpu::{Gpu, Part, Program};

/// The slots of the balls that are not erased, in order. Waits for the GPU.
pub fn filled_slots(gpu: &Gpu, store: &Store) -> Result<Vec<u32>> {
    let radii = Vec::from_iter(store.chunks.iter().map(|chunk| chunk.part(Field::Radius, chunk.count)));
    let (mut filled, mut slots) = (Vec::with_capacity(store.count as usize), 0..);
    Part::read_all(gpu, &radii, |bytes| {
        let radii = bytemuck::cast_slice::<_, f32>(bytes).iter().zip(&mut slots);
        filled.extend(radii.filter(|(radius, _)| **radius != 0.0).map(|(_, slot)| slot));
        Ok(())
    })?;
    Ok(filled)
}

/// Moves the balls in the `kept` slots to the first slots. If it fails, nothing has changed.
pub fn compact(gpu: &Gpu, store: &mut Store, kept: &[u32]) -> Result<()> {
    let ids = store.ids.keeping(kept, store.slots);
    let id_buffer = gpu.storage::<u32>("the ids", kept.len() as u32)?;
    gpu.write_at(&id_buffer, 0, &ids.compacted);
    let most = store.chunks.first().map_or(0, |chunk| chunk.count);
    let (sources, gathered) = (gpu.storage::<u32>("the ids", most)?, gpu.storage::<[u32; 4]>("the balls", most)?);
    let program = Program::compute(gpu, "state/gather");

    for chunk in &store.chunks {
        let [first, end] = [chunk.slots().start, chunk.slots().end].map(|slot| kept.partition_point(|&it| it < slot));
        gpu.write_at(&sources, 0, &Vec::from_iter(kept[first..end].iter().map(|slot| slot - chunk.slots().start)));
        gpu.submit(|encoder| {
            for field in store.fields().iter() {
                let bytes = |balls: u32| u64::from(balls) * field.size_in_bytes();
                let kernel = program.kernel_with("gather", &[("WORDS", (field.size_in_bytes() / 4) as f64)]);
                let bindings = program.bind([("field", &chunk[field]), ("sources", &sources), ("gathered", &gathered)]);
                kernel.run(&mut encoder.begin_compute_pass(&Default::default()), &bindings, (end - first) as u32);
                if let Field::Radius = field {
                    encoder.clear_buffer(&chunk[field], 0, None);
                }
                // No ball moves to a later slot, so none is overwritten before it has been gathered.
                for piece in store.pieces(first as u32..end as u32, u32::MAX) {
                    let (from, to) = (bytes(piece.first_slot - first as u32), &store.chunks[piece.chunk][field]);
                    encoder.copy_buffer_to_buffer(&gathered, from, to, bytes(piece.first_index), bytes(piece.count));
                }
            }
        });
    }
    (store.ids, store.id_buffer) = (ids, id_buffer);
    store.shorten(gpu, kept.len() as u32);
    Ok(())
}
