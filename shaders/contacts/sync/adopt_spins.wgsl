// As adopt.wgsl, for the spins, for which that has no binding to spare.

#import state/spin
#import state/store
#import contacts/balls
#import contacts/sync/stored

fn exchange(index: u32, in_chunk: u32) {
    if is_edited(in_chunk) {
        set_spin(index, unpack_spin(spins[in_chunk]));
    }
}
