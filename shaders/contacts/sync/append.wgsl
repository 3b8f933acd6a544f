// Adds new balls to the solver.

#import state/store
#import contacts/balls
#import contacts/notes
#import contacts/sync/appended
#import contacts/sync/copy_in

fn take_in(index: u32, id: u32, in_chunk: u32) {
    set_body(index, Body(radii[in_chunk], 0u));
    set_memory(index, Memory(id, vec2(0), 0u, 0u));
    copy_in(index, in_chunk);
}
