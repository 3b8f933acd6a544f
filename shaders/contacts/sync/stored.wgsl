// Pairs the solver's balls with their copies in one chunk of the store. The stage defines `exchange(index, in_chunk)`,
// which moves one ball's data between the two. It is called once for each ball of the slab that is in the chunk, with
// the ball's index in the solver and its index in the chunk.

#import state/store
#import contacts/each_ball
#import contacts/notes
#import contacts/step
#expects exchange

// This is a storage buffer because Mesa 22 allows only three uniforms.
var<storage, read> chunk: Chunk;

// Whether the ball is in the range `step.ids`.
fn is_edited(in_chunk: u32) -> bool {
    let id = chunk.first_id + in_chunk;
    return id >= step.ids.x && id < step.ids.y;
}

fn visit(index: u32) {
    let in_chunk = id_of(index) - chunk.first_id;
    if in_chunk < chunk.count {
        exchange(index, in_chunk);
    }
}
