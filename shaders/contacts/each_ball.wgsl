// The entry point of a stage that works ball by ball. The stage defines `visit(index)`, which does the work for one
// ball and is called once for each ball of the slab.

#import contacts/step
#expects visit

// The number of invocations in a workgroup. The host's `Shape` chooses this and BALLS_EACH.
override LANES = 256u;
// The number of balls that each invocation takes.
override BALLS_EACH = 1u;

@compute @workgroup_size(LANES)
fn each_ball(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let first = slab.first + group.x * LANES * BALLS_EACH;
    let end = min(first + LANES * BALLS_EACH, slab.first + slab.count);
    for (var index = first + local.x; index < end; index += LANES) {
        visit(index);
    }
}
