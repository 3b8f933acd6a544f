// Marks the balls that have not been erased, for a prefix sum that gives them their new indices.

#import state/ball
#import state/store
#import contacts/sync/stored

var<storage, read_write> cells: array<u32>;

fn exchange(index: u32, in_chunk: u32) {
    cells[index] = u32(exists(radii[in_chunk]));
}
