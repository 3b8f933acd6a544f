// For the stages that visit the solver's balls on behalf of one chunk of the store.

#import state/store
#import contacts/each_ball
#import contacts/notes
#expects exchange

fn visit(index: u32) {
    let in_chunk = id_of(index) - chunk.first_id;
    if in_chunk < chunk.count {
        exchange(index, in_chunk);
    }
}
