// Sorts each cell's entries by index. Impacts need no such order, but contact lists do, since their forces are summed.
// It is also where sprung balls first show their look-ahead positions.

override IS_STEP = true;

fn visit(index: u32) {
    let counted = handover_of(index);
    let start = cells[counted.x];
    let count = cells[counted.x + 1u] - start;
    let arrival = counted.y & NOBODY;
    var rank = select(0u, arrival, count > FULL_CELL);
    for (var other = 0u; (other + 1u < count) & (count <= FULL_CELL); other++) {
        rank += u32((event_words(start + other + u32(other >= arrival)).x & NOBODY) < index);
    }
    entries[start + rank] = pair_of(event_words(start + arrival));
    if IS_STEP && has(body_of(index), SPRUNG) {
        set_shown(0u, index, fine_position(position_of(index), memory_of(index)) + look_ahead_of(velocity_of(index)));
    }
}
