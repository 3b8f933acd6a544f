// Puts each ball's marker in its cell's run, in index order, so that the sort is repeatable.

fn visit(in_slab: u32) {
    let index = slab.first_id + in_slab;
    let arrival = arrival_of(index);
    if arrival.count < FULL_CELL {
        var slot = arrival.start;
        for (var other = 0u; other + 1u < arrival.count; other++) {
            slot += u32(atomicLoad(&unsorted[arrival.start + other + u32(other >= arrival.rank)]) <= index);
        }
        sorted[slot] = arrivals[index][1];
    } else if arrival.rank < FULL_CELL {
        let slot = arrival.start + arrival.rank;
        let winner = atomicLoad(&unsorted[slot]);
        sorted[slot] = no_marker();
        if winner != 0u {
            sorted[slot] = arrivals[winner - 1u][1];
        }
    }
}
