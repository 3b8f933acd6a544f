// Chooses each ball's new index for reorder.wgsl.

#import common/pair
#import common/workgroup
#import contacts/balls
#import contacts/scratch
#import contacts/step
#import contacts/broad_phase/table

// Gives each ball the index of its slot in the grid. The order within a full cell is not repeatable, so if any cell is
// full, no ball moves.
@compute @workgroup_size(WORKGROUP)
fn by_grid(@builtin(global_invocation_id) at: vec3u) {
    let index = slab.first + at.x;
    if at.x < slab.count {
        let is_sorted = atomicLoad(&queues.counters.full_cells) == 0u;
        set_scratch(select(index, words_of(entries[index]).x & NOBODY, is_sorted), vec2(index, 0u));
    }
}

// Notes whether any cell is full. It runs before `by_grid`.
@compute @workgroup_size(WORKGROUP)
fn find_full_cells(@builtin(global_invocation_id) at: vec3u) {
    if at.x < slab.count && words_of(entries[slab.first + at.x]).x == NOBODY {
        atomicStore(&queues.counters.full_cells, 1u);
    }
}

// Closes the gaps that erased balls leave. `cells` holds a prefix sum of the marks from sync/mark.wgsl.
@compute @workgroup_size(WORKGROUP)
fn by_marks(@builtin(global_invocation_id) at: vec3u) {
    let index = slab.first + at.x;
    if at.x < slab.count {
        set_scratch(index, vec2(select(cells[index], NOBODY, cells[index] == cells[index + 1u]), 0u));
    }
}
