// Sorts each cell's entries by index. Impacts need no such order, but contact lists do, since their forces are summed.
// It also leaves what those are made from: the outline of each slot, and the slot of each ball.

override IS_STEP = true;

fn visit(index: u32) {
    let cell = scratch_of(index);
    let arrival = cell.y & 0xffffu;
    var slot = cell.x;
    for (var left = (cell.y >> 16u) - 1u; left > 0u; left--) {
        slot += u32((words_of(shown[cell.x + left - u32(left <= arrival)]).x & NOBODY) < index);
    }
    let entry = words_of(shown[cell.x + arrival]);
    place_entry(slot, entry);
    if IS_STEP {
        let body = body_of(index);
        let level = level_for(body.radius);
        let shape = pack_outline(outline_on(level, body.radius, listed_velocity(velocity_of(index), level)), level);
        hand_over(slot, vec2(select(NOT_SPRUNG, shape, has(body, SPRUNG)), entry.y));
        set_scratch(index, vec2(slot, 0u));
    }
}
