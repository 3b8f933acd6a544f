// Sorts each cell's entries by index, so that reordering the balls and adding up their overlaps are repeatable. A step
// needs no such order.

#import common/pair
#import contacts/balls
#import contacts/each_ball
#import contacts/notes
#import contacts/scratch
#import contacts/step
#import contacts/broad_phase/table

fn visit(index: u32) {
    let cell = scratch_of(index);
    let arrival = cell.y & 0xffffu;
    var slot = cell.x;
    for (var left = (cell.y >> 16u) - 1u; left > 0u; left--) {
        slot += u32((handover_of(cell.x + left - u32(left <= arrival)).x & NOBODY) < index);
    }
    entries[slot] = pair_of(handover_of(cell.x + arrival));
}
