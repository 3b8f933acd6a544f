// Pairs one chunk's balls in the range `step.ids` with their new indices in the solver, which are in id order. The stage
// defines `take_in(index, id, in_chunk)`, which is called once for each.

#import common/workgroup
#import state/store
#import contacts/step
#expects take_in

// The id of the chunk's first ball. It is a constant because append.wgsl has no binding to spare.
override FIRST_ID = 0u;

@compute @workgroup_size(WORKGROUP)
fn append(@builtin(global_invocation_id) at: vec3u) {
    let id = max(step.ids.x, FIRST_ID) + at.x;
    let in_chunk = id - FIRST_ID;
    if id < step.ids.y && in_chunk < arrayLength(&radii) {
        take_in(step.first_index + id - step.ids.x, id, in_chunk);
    }
}
