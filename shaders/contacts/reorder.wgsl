// Moves the solver's data into the order of the grid, so that neighbours are near in memory too. One column of pairs
// moves at a time, out to its new places in a spare buffer and then back, so nothing needs to be stored twice.

struct Column {
    // A ball's pair is at its index x stride + offset. A stride of 0 means that slot of the lists.
    stride: u32,
    offset: u32,
}

@group(0) @binding(3) var<storage, read> column: Column;
@group(0) @binding(4) var<storage, read> sorted: array<Pair>;
// Each ball's new index. The last word is set if a cell was full: then `sorted` lacks balls, and none moves.
@group(0) @binding(5) var<storage, read_write> destinations: array<u32>;
@group(0) @binding(6) var<storage, read_write> spare: array<Pair>;
// A buffer of all balls, or this slab's lists.
@group(0) @binding(7) var<storage, read_write> data: array<Pair>;
// The sum of what mark.wgsl wrote.
@group(0) @binding(8) var<storage, read> kept_before: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn route(@builtin(global_invocation_id) at: vec3u) {
    if at.x < slab.count {
        let index = slab.first_id + at.x;
        destinations[select(index, words_of(sorted[index]).x & NOBODY,
            destinations[arrayLength(&destinations) - 1u] == 0u)] = index;
    }
}

// Instead of `route`: closes the gaps that erased balls leave.
@compute @workgroup_size(WORKGROUP)
fn route_kept(@builtin(global_invocation_id) at: vec3u) {
    if at.x < slab.count {
        let index = slab.first_id + at.x;
        destinations[index] = select(kept_before[index], NOBODY, kept_before[index] == kept_before[index + 1u]);
    }
}

fn place_in_data(at: u32) -> u32 {
    let in_lists = slot_of(at, column.offset);
    return select((slab.first_id + at) * column.stride + column.offset, in_lists, column.stride == 0u);
}

@compute @workgroup_size(WORKGROUP)
fn send(@builtin(global_invocation_id) at: vec3u) {
    if at.x < slab.count && destinations[slab.first_id + at.x] != NOBODY {
        var words = words_of(data[place_in_data(at.x)]);
        let other = words.x & NOBODY;
        // Slots past a list's end hold old entries, which are never read but are still indices.
        if column.stride == 0u && other != NOBODY {
            // An entry with no force is dropped by the rebuild that follows.
            words = select(words + vec2(destinations[other] - other, 0u), vec2(0u), destinations[other] == NOBODY);
        }
        spare[destinations[slab.first_id + at.x]] = pair_of(words);
    }
}

@compute @workgroup_size(WORKGROUP)
fn receive(@builtin(global_invocation_id) at: vec3u) {
    if at.x < slab.count {
        data[place_in_data(at.x)] = spare[slab.first_id + at.x];
    }
}
