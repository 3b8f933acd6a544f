// The entry point of a stage that calls its `visit` once with the index of each ball of the slab.

// 1 on a GPU. A software driver is slow to start an invocation, so there each takes several.
override BALLS_EACH = 1u;

@compute @workgroup_size(WORKGROUP)
fn each_ball(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let first = slab.first + group.x * WORKGROUP * BALLS_EACH;
    let end = min(first + WORKGROUP * BALLS_EACH, slab.first + slab.count);
    for (var index = first + local.x; index < end; index += WORKGROUP) {
        visit(index);
    }
}
