// One tick for balls that pass through each other. Away from the walls it reads 20 bytes a ball and writes 16.

@group(0) @binding(1) var<uniform> chunk: Chunk;
@group(0) @binding(2) var<storage, read_write> motions: array<Motion>;
@group(0) @binding(3) var<storage, read> radii: array<f32>;
@group(0) @binding(4) var<storage, read> materials: array<Material>;

@compute @workgroup_size(WORKGROUP)
fn fly(@builtin(global_invocation_id) at: vec3u) {
    if at.x >= chunk.count {
        return;
    }
    let ball = motions[at.x];
    let radius = radii[at.x];
    let room = room_for(radius);
    let step = round(ball.velocity * world.glide + world.fall);
    var next = Motion(ball.position + vec2i(step), ball.velocity * world.keep + world.gain);
    // Compared as floats, because the step of a very fast ball does not fit in an integer.
    let near_low = step <= vec2f(room.low - ball.position) + world.graze_low;
    let near_high = step >= vec2f(room.high - ball.position) - world.graze_high;
    if any(near_low | near_high) {
        next = fly_among_walls(ball, radius, materials[at.x], TICK);
    }
    motions[at.x] = next;
}
