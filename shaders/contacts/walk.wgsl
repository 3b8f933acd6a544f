// The balls that may be near one: those in the nine cells around it. A ball looks on its own level and on each above.
// The stage declares `cell_starts` and `sorted`.

// Three runs of `sorted`, one for each row, numbered as one.
struct Block {
    // What to add to a number in each run.
    shifts: vec3u,
    // Where the numbers of each run end.
    ends: vec3u,
    // The length of `sorted`.
    wrap: u32,
}

fn block_around(level: Level, place: vec2i) -> Block {
    let rows = vec3(0u - level.row_stride, 0u, level.row_stride);
    let keys = (key_at(level, place) - 1u + rows) & vec3(step.grid.key_mask);
    let starts = vec3(cell_starts[keys.x], cell_starts[keys.y], cell_starts[keys.z]);
    let after = (keys + 3u) & vec3(step.grid.key_mask);
    var counts = vec3(cell_starts[after.x], cell_starts[after.y], cell_starts[after.z]) - starts;
    // A row that passes the end of the table goes on at its start, and so does its run.
    let wrap = cell_starts[step.grid.key_mask + 1u];
    counts += select(vec3(0u), vec3(wrap), after < keys);
    let ends = vec3(counts.x, counts.x + counts.y, counts.x + counts.y + counts.z);
    return Block(starts + counts - ends, ends, wrap);
}

fn marker_in(block: Block, number: u32) -> Marker {
    let slot = number + select(select(block.shifts.z, block.shifts.y, number < block.ends.y), block.shifts.x,
        number < block.ends.x);
    return sorted[min(slot, slot - block.wrap)];
}
