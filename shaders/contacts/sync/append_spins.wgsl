// Gives new balls their spins, for which append.wgsl has no binding to spare.

#import state/spin
#import state/store
#import contacts/balls
#import contacts/sync/appended

fn take_in(index: u32, id: u32, in_chunk: u32) {
    set_spin(index, unpack_spin(spins[in_chunk]));
}
