// Copies motions between the solver and one chunk of the store, which stays in id order for all that reads it.

@group(0) @binding(3) var<storage, read> chunk: Chunk;
@group(0) @binding(4) var<storage, read_write> stored_motions: array<PackedMotion>;
@group(0) @binding(5) var<storage, read_write> motions: array<PackedMotion>;
@group(0) @binding(6) var<storage, read> traits: array<Traits>;

@compute @workgroup_size(WORKGROUP)
fn publish(@builtin(global_invocation_id) at: vec3u) {
    if at.x < slab.count {
        let in_chunk = id_in(traits[slab.first_id + at.x][0]) - chunk.first_id;
        if in_chunk < chunk.count {
            stored_motions[in_chunk] = motions[slab.first_id + at.x];
        }
    }
}

// The other way, for the held ball alone, after it was changed in the store.
@compute @workgroup_size(WORKGROUP)
fn adopt_held(@builtin(global_invocation_id) at: vec3u) {
    let in_chunk = step.held_id - chunk.first_id;
    if at.x < slab.count && in_chunk < chunk.count && id_in(traits[slab.first_id + at.x][0]) == step.held_id {
        motions[slab.first_id + at.x] = stored_motions[in_chunk];
    }
}
