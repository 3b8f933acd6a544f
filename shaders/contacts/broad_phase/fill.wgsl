// The second step of the counting sort: puts each ball's entry in its cell, in any order.

// In a step, the balls of a full cell are flagged. Between ticks no ball may change.
override IS_STEP = true;
// rank.wgsl follows, so the entries go to the event words for now.
override RANKS = false;

fn visit(index: u32) {
    let counted = handover_of(index);
    let start = cells[counted.x];
    let is_full = cells[counted.x + 1u] - start > FULL_CELL;
    let entry = vec2(select(index | (counted.y & ~NOBODY), NOBODY, is_full), atomicLoad(&tags[anchor_word(index)]));
    if RANKS {
        set_event_words(start + (counted.y & NOBODY), entry);
    } else {
        entries[start + (counted.y & NOBODY)] = pair_of(entry);
    }
    if IS_STEP && is_full {
        let body = body_of(index);
        set_body(index, Body(body.radius, (body.status | CROWDED) & ~SPRUNG));
        forget(index);
    }
}
