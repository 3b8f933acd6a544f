// Adds the balls in the range `step.ids` to the solver, in id order, and sets their ids and radii. adopt.wgsl copies
// the rest.

#import common/workgroup
#import state/store
#import contacts/balls
#import contacts/notes
#import contacts/step

// This is a storage buffer because Mesa 22 allows only three uniforms.
var<storage, read> chunk: Chunk;

@compute @workgroup_size(WORKGROUP)
fn append(@builtin(global_invocation_id) at: vec3u) {
    let id = chunk.first_id + at.x;
    if at.x < chunk.count && id >= step.ids.x && id < step.ids.y {
        let index = step.first_index + id - step.ids.x;
        set_body(index, Body(radii[at.x], 0u));
        set_memory(index, Memory(id, vec2(0), 0u, 0u));
    }
}
