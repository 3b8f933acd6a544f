// The second step of the counting sort: puts each ball's entry in its cell, in any order.

// In a step, the balls of a full cell are flagged. Between ticks no ball may change.
override IS_STEP = true;
// rank.wgsl follows, so the entries go to the first column of `shown` for now.
override RANKS = false;

fn visit(index: u32) {
    let counted = handover_of(index);
    let start = cells[counted.x];
    let count = cells[counted.x + 1u] - start;
    let is_full = count > FULL_CELL;
    let arrival = counted.y & NOBODY;
    let entry = vec2(select(index | (counted.y & WIDEST), NOBODY, is_full), atomicLoad(&tags[anchor_word(index)]));
    if RANKS {
        shown[start + arrival] = pair_of(entry);
        // A full cell has no order, so each of its entries counts as a cell of its own.
        set_scratch(index, select(vec2(start, (count << 16u) | arrival), vec2(start + arrival, 1u << 16u), is_full));
    } else {
        place_entry(start + arrival, entry);
    }
    if IS_STEP && is_full {
        let body = body_of(index);
        set_body(index, Body(body.radius, (body.status | CROWDED) & ~SPRUNG));
        forget(index);
    }
}
