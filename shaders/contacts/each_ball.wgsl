// The entry point of a stage that calls its `visit` once for each ball of the slab, with the ball's place in it.

// 1 on a GPU. A software driver is slow to start an invocation, so there each takes several.
override BALLS_EACH = 1u;

@compute @workgroup_size(WORKGROUP)
fn each_ball(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let first = group.x * WORKGROUP * BALLS_EACH;
    for (var at = first + local.x; at < min(first + WORKGROUP * BALLS_EACH, slab.count); at += WORKGROUP) {
        visit(at);
    }
}
