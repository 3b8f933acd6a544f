// The bytes of a free tick, and none of its physics: 20 in and 16 out for each ball.

@group(0) @binding(0) var<storage, read_write> motions: array<array<Pair, 2>>;
@group(0) @binding(1) var<storage, read> radii: array<u32>;

const WORKGROUP = 256u;
const TURNS = 16u;

@compute @workgroup_size(WORKGROUP)
fn stream(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let first = group.x * WORKGROUP * TURNS + local.x;
    var loaded: array<array<Pair, 2>, TURNS>;
    for (var turn = 0u; turn < TURNS; turn++) {
        let motion = motions[first + turn * WORKGROUP];
        let change = Pair(radii[first + turn * WORKGROUP] + 1u);
        loaded[turn] = array(motion[0] + change, motion[1] + change);
    }
    for (var turn = 0u; turn < TURNS; turn++) {
        motions[first + turn * WORKGROUP] = loaded[turn];
    }
}
