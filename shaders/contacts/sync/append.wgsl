// Gives the balls that `step.ids` name their places in the solver, in id order, and their radii. adopt.wgsl does the
// rest.

@group(0) @binding(12) var<storage, read> chunk: Chunk;
@group(0) @binding(13) var<storage, read> stored_radii: array<f32>;

@compute @workgroup_size(WORKGROUP)
fn append(@builtin(global_invocation_id) at: vec3u) {
    let id = chunk.first_id + at.x;
    if at.x < chunk.count && id >= step.ids.x && id < step.ids.y {
        let index = step.first_index + id - step.ids.x;
        set_body(index, Body(stored_radii[at.x], 0u));
        set_memory(index, Memory(id, vec2(0), 0u, 0u));
    }
}
