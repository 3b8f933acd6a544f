// Copies the solver's motions to the store.

#import state/ball
#import state/store
#import state/wrap
#import contacts/balls
#import contacts/sync/stored
#writes motions

fn exchange(index: u32, in_chunk: u32) {
    motions[in_chunk] = pack_motion(Motion(wrapped(position_of(index)), velocity_of(index)));
}
