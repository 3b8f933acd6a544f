// The bytes of a free tick, and none of its physics: 20 in and 16 out for each ball.

@group(0) @binding(0) var<storage, read_write> motions: array<vec4u>;
@group(0) @binding(1) var<storage, read> radii: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn stream(@builtin(global_invocation_id) at: vec3u) {
    if at.x < arrayLength(&radii) {
        motions[at.x] += vec4(radii[at.x] + 1u);
    }
}
