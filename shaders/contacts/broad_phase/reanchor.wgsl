// Keeps the grid true for a ball whose path has changed during the step.

// Whether both ends of a path are within the skin of the ball's anchor. If so, its entry is made to hold them.
fn keeps_anchor(index: u32, radius: f32, level: Level, end: vec2i, back: vec2f) -> bool {
    let anchor = atomicLoad(&tags[anchor_word(index)]);
    let stamp = atomicLoad(&tags[stamp_word(index)]) & ~QUEUED;
    let to_anchor = vec2f(places_to(anchor, place_in(level, end))) * level.px_per_place;
    let longest = sqrt(max(dot(to_anchor, to_anchor), dot(to_anchor - back, to_anchor - back)));
    if (longest <= level.skin) & (stamp != 0u) {
        entries[stamp - 1u] = pair_of(vec2(index | extent_bits(level, extent_for(radius, longest)), anchor));
    }
    return longest <= level.skin;
}

// Adds the ball to the second table.
fn reanchor(index: u32, level: Level, anchor: vec2i) {
    let place = place_in(level, anchor);
    atomicStore(&tags[anchor_word(index)], pack_place(place));
    atomicAnd(&tags[stamp_word(index)], QUEUED);
    let node = atomicAdd(&queues.counters.nodes, 1u);
    if node < step.node_capacity {
        let head = head_word(head_key_of(level, place >> vec2(PLACE_BITS + 1u)));
        entries[step.capacity + node] = pair_of(vec2(index, atomicExchange(&queues.words[head], node + 1u)));
    }
}
