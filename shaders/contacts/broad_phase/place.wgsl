// How the last step of the sort stores an entry.

fn place_entry(slot: u32, entry: vec2u) {
    entries[slot] = pair_of(entry);
    if (entry.x < WIDEST) & (entry.x != NOBODY) {
        atomicStore(&tags[stamp_word(entry.x & NOBODY)], slot + 1u);
    }
}
