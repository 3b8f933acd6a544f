// Moves the balls to new indices, either to put them in the grid's order, so that neighbours are near in memory too, or
// to close the gaps that erased balls leave. One column moves at a time, out to the grid's entries and back. The
// scratch column holds each ball's new index.

#import common/pair
#import common/workgroup
#import contacts/scratch
#import contacts/step
#import contacts/broad_phase/table

struct Column {
    // Which column of `column_data` to move.
    number: u32,
    // Not 0 if `column_data` is a slab's contact lists, and not a buffer of all the balls.
    is_list: u32,
}

var<storage, read> column: Column;
var<storage, read_write> column_data: array<Pair>;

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
