// Copies the solver's spins to the store.

#import state/spin
#import state/store
#import contacts/balls
#import contacts/sync/stored
#writes spins

fn exchange(index: u32, in_chunk: u32) {
    spins[in_chunk] = pack_spin(spin_at(index));
}
