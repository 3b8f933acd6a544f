// Finds which of some new balls would overlap a stored ball or an obstacle.

struct Site {
    // In units.
    position: vec2i,
    radius: f32,
    // Set here.
    is_taken: atomic<u32>,
}

// A box around all the sites' balls, in units.
struct Sites {
    low: vec2i,
    high: vec2i,
    count: u32,
    _padding: u32,
}

@group(0) @binding(1) var<uniform> chunk: Chunk;
@group(0) @binding(2) var<uniform> all_sites: Sites;
@group(0) @binding(3) var<storage, read_write> sites: array<Site>;
@group(0) @binding(4) var<storage, read> motions: array<Motion>;
@group(0) @binding(5) var<storage, read> radii: array<f32>;

@compute @workgroup_size(WORKGROUP)
fn among_obstacles(@builtin(global_invocation_id) at: vec3u) {
    if at.x < all_sites.count && is_blocked(sites[at.x].position, vec2(0.0), sites[at.x].radius) {
        atomicStore(&sites[at.x].is_taken, 1u);
    }
}

@compute @workgroup_size(WORKGROUP)
fn among_balls(@builtin(global_invocation_id) at: vec3u) {
    let position = motions[at.x].position;
    let radius = radii[at.x];
    let outside = offset_between(clamp(position, all_sites.low, all_sites.high), position);
    if at.x < chunk.count && is_there(radius) && length(outside) < radius {
        for (var site = 0u; site < all_sites.count; site++) {
            if length(offset_between(position, sites[site].position)) < radius + sites[site].radius {
                atomicStore(&sites[site].is_taken, 1u);
            }
        }
    }
}
