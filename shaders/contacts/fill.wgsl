// Puts each ball's index in its cell's run, in any order.

fn visit(in_slab: u32) {
    let index = slab.first_id + in_slab;
    let arrival = arrival_of(index);
    if arrival.count < FULL_CELL {
        atomicStore(&unsorted[arrival.start + arrival.rank], index + 1u);
    } else {
        // Who arrived first is chance. Who has the highest index among those that draw a slot is not.
        atomicMax(&unsorted[arrival.start + hash(index) % FULL_CELL], index + 1u);
        atomicStore(&unsorted[arrayLength(&unsorted) - 1u], 1u);
    }
}
