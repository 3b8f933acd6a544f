// Marks the sites at which a new ball would overlap an obstacle.

#import common/workgroup
#import obstacles/query
#import edit/sites

@compute @workgroup_size(WORKGROUP)
fn test_sites(@builtin(global_invocation_id) at: vec3u) {
    if at.x < all_sites.count && is_blocked(sites[at.x].position, vec2(0.0), sites[at.x].radius) {
        atomicStore(&sites[at.x].is_taken, 1u);
    }
}
