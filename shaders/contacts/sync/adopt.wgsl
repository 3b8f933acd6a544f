// Takes up the store's changes to the balls in the range `step.ids`.

#import contacts/sync/copy_in
#import contacts/sync/stored

fn exchange(index: u32, in_chunk: u32) {
    if is_edited(in_chunk) {
        copy_in(index, in_chunk);
    }
}
