// Takes up the store's changes to the balls in the range `step.ids`.

#import contacts/step
#import contacts/sync/copy_in
#import contacts/sync/stored

fn exchange(index: u32, in_chunk: u32) {
    let id = chunk.first_id + in_chunk;
    if id >= step.ids.x && id < step.ids.y {
        copy_in(index, in_chunk);
    }
}
