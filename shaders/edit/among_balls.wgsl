// Marks the sites at which a new ball would overlap a ball of one chunk.

#import common/workgroup
#import state/ball
#import state/store
#import state/world
#import state/wrap
#import edit/sites

var<uniform> chunk: Chunk;

@compute @workgroup_size(WORKGROUP)
fn test_sites(@builtin(global_invocation_id) at: vec3u) {
    let stored = unpack_position(motions[at.x][0]);
    let position = stored - laps_in(vec2f(stored - (all_sites.low >> vec2(1u)) - (all_sites.high >> vec2(1u))));
    let radius = radii[at.x];
    let outside = offset_between(clamp(position, all_sites.low, all_sites.high), position);
    if at.x < chunk.count && exists(radius) && length(outside) < radius {
        for (var site = 0u; site < all_sites.count; site++) {
            if length(shortest_offset(position, sites[site].position)) < radius + sites[site].radius {
                atomicStore(&sites[site].is_taken, 1u);
            }
        }
    }
}
