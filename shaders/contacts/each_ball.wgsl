// The entry point of a stage that calls its `visit` once with the index of each ball of the slab.

#import contacts/step
#expects visit

// A workgroup's invocations, and how many balls each takes. The host's `Shape` explains them.
override LANES = 256u;
override BALLS_EACH = 1u;

@compute @workgroup_size(LANES)
fn each_ball(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let first = slab.first + group.x * LANES * BALLS_EACH;
    let end = min(first + LANES * BALLS_EACH, slab.first + slab.count);
    for (var index = first + local.x; index < end; index += LANES) {
        visit(index);
    }
}
