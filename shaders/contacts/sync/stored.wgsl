// For the stages that visit the solver's balls on behalf of one chunk of the store.

#import state/store
#import contacts/each_ball
#import contacts/notes
#expects exchange

// It is no uniform, because Mesa 22 allows only three.
var<storage, read> chunk: Chunk;

fn visit(index: u32) {
    let in_chunk = id_of(index) - chunk.first_id;
    if in_chunk < chunk.count {
        exchange(index, in_chunk);
    }
}
