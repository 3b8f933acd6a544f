// Adds one chunk's balls in the range `step.ids` to the solver, in id order.

#import common/workgroup
#import state/store
#import contacts/balls
#import contacts/notes
#import contacts/step
#import contacts/sync/copy_in

// The id of the chunk's first ball. It is a constant because this stage has no binding to spare.
override FIRST_ID = 0u;

@compute @workgroup_size(WORKGROUP)
fn append(@builtin(global_invocation_id) at: vec3u) {
    let id = max(step.ids.x, FIRST_ID) + at.x;
    let in_chunk = id - FIRST_ID;
    if id < step.ids.y && in_chunk < arrayLength(&radii) {
        let index = step.first_index + id - step.ids.x;
        set_body(index, Body(radii[in_chunk], 0u));
        set_memory(index, Memory(id, vec2(0), 0u, 0u));
        copy_in(index, in_chunk);
    }
}
