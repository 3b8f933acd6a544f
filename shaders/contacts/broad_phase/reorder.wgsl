// Moves the balls to new indices: into the order of the grid, so that neighbours are near in memory too, or together
// over the gaps that erased ones leave. One column moves at a time, out to a spare one and back.

struct Column {
    // Where it starts in `column_data`, in lengths of a column.
    number: u32,
    // Not 0 if that is a slab's lists, and not a buffer of all the balls.
    is_list: u32,
}

@group(0) @binding(12) var<storage, read> column: Column;
@group(0) @binding(13) var<storage, read_write> column_data: array<Pair>;
// The scratch column holds each ball's new index, and the entries are the spare column.
@group(0) @binding(9) var<storage, read_write> entries: array<Pair>;

fn place_in_column(at: u32) -> u32 {
    return select(column.number * step.capacity + slab.first, column.number * slab.capacity, column.is_list != 0u) + at;
}

@compute @workgroup_size(WORKGROUP)
fn send(@builtin(global_invocation_id) at: vec3u) {
    if at.x < slab.count {
        let destination = scratch_of(slab.first + at.x).x;
        if destination != NOBODY {
            entries[destination] = column_data[place_in_column(at.x)];
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn receive(@builtin(global_invocation_id) at: vec3u) {
    if at.x < slab.count {
        column_data[place_in_column(at.x)] = entries[slab.first + at.x];
    }
}
