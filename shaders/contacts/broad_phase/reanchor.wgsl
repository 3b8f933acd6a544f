// Keeps the grid true for a ball whose path has changed during the step.

#import common/pair
#import state/world
#import contacts/balls
#import contacts/queues
#import contacts/step
#import contacts/tags
#import contacts/broad_phase/grid
#import contacts/broad_phase/table

// Whether the ball's entry in the grid can cover its new path from `start` to `end`. If so, the entry is updated. A
// ball whose stamp gives its slot may move its anchor anywhere within its cell, so few have to leave the first table.
fn keeps_anchor(index: u32, radius: f32, level: Level, start: vec2i, end: vec2i) -> bool {
    let stamp = atomicLoad(&tags[stamp_word(index)]) & ~QUEUED;
    let place = place_in(level, start);
    let way = offset_between(start, end);
    // The corner of the entry's cell, in places from the start. The start is on the old path, so it is at most one cell
    // away.
    let corner = cell_near(stamp, place >> vec2(PLACE_BITS)) * (PLACE_MASK + 1) - place;
    let middle = clamp(0.5 * way / level.px_per_place, vec2f(corner), vec2f(corner + PLACE_MASK));
    var anchor = vec2(nearest_small(middle.x), nearest_small(middle.y));
    if stamp == 0u {
        anchor = places_to(atomicLoad(&tags[anchor_word(index)]), place);
    }
    let to_anchor = vec2f(anchor) * level.px_per_place;
    let longest = sqrt(max(dot(to_anchor, to_anchor), dot(to_anchor - way, to_anchor - way)));
    let fits = longest <= level.skin + select(level.radii.y - radius, 0.0, stamp == 0u);
    if fits & (stamp != 0u) {
        let extent = extent_bits(level, extent_for(radius, longest));
        entries[(stamp & NOBODY) - 1u] = pair_of(vec2(index | extent, pack_place(place + anchor)));
    }
    return fits;
}

// Adds the ball to the second table at a new anchor, which makes it a stray.
fn reanchor(index: u32, level: Level, anchor: vec2i) {
    let place = place_in(level, anchor);
    atomicStore(&tags[anchor_word(index)], pack_place(place));
    atomicAnd(&tags[stamp_word(index)], QUEUED);
    let node = atomicAdd(&queues.counters.nodes, 1u);
    if node < step.node_capacity {
        let cell = place >> vec2(PLACE_BITS + 1u);
        let next = atomicExchange(&queues.words[head_word(head_key_of(level, cell))], STRAY_NEAR | (node + 1u));
        entries[step.capacity + node] = pair_of(vec2(index, next & ~STRAY_NEAR));
        for (var row = -1; row <= 1; row++) {
            let key = head_key_of(level, cell + vec2(0, row));
            atomicOr(&queues.words[head_word(key - 1u)], STRAY_NEAR);
            atomicOr(&queues.words[head_word(key)], STRAY_NEAR);
            atomicOr(&queues.words[head_word(key + 1u)], STRAY_NEAR);
        }
    }
}
