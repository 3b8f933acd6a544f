// Empties both hash tables of the grid, ready for the next build.

#import common/workgroup
#import contacts/queues
#import contacts/step
#import contacts/broad_phase/table

fn clear_grid(invocation: u32, invocations: u32) {
    for (var key = invocation; key <= step.key_mask + 1u; key += invocations) {
        cells[key] = 0u;
    }
    for (var key = invocation; key <= step.head_mask; key += invocations) {
        atomicStore(&queues.words[head_word(key)], 0u);
    }
}

@compute @workgroup_size(WORKGROUP)
fn clear(@builtin(global_invocation_id) at: vec3u, @builtin(num_workgroups) groups: vec3u) {
    clear_grid(at.x, groups.x * WORKGROUP);
    atomicStore(&queues.counters.full_cells, 0u);
}
