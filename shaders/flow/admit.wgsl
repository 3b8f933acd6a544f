// Puts an emitter's new balls at their sites, and erases those whose sites are taken.

#import common/workgroup
#import state/ball
#import state/store
#import edit/sites
#import flow/counters
#writes motions radii materials

// A run of new balls within one chunk.
struct Admission {
    // Padding, for the reason given in World.
    _unread: u32,
    first_index: u32,
    first_site: u32,
    count: u32,
    // The index of the emitter's counter of refusals.
    counter: u32,
}

var<uniform> admission: Admission;

@compute @workgroup_size(WORKGROUP)
fn admit(@builtin(global_invocation_id) at: vec3u) {
    if at.x < admission.count {
        let index = admission.first_index + at.x;
        let site = admission.first_site + at.x;
        motions[index][0] = pack_position(sites[site].position);
        if atomicLoad(&sites[site].is_taken) != 0u {
            radii[index] = 0.0;
            materials[index] = pack_material(Material(GONE, 0.0));
            atomicAdd(&flow_counters[admission.counter], 1u);
            count_erased();
        }
    }
}
