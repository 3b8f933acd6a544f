// Gives new balls their spins, for which generate.wgsl has no binding to spare.

#import common/workgroup
#import state/spin
#import state/store
#import spawn/random
#writes spins

@compute @workgroup_size(WORKGROUP)
fn generate(@builtin(global_invocation_id) at: vec3u) {
    if at.x < batch.count {
        // The complement of the id starts a sequence that has nothing to do with the ball's other values.
        seed_random(~(batch.first_id + at.x));
        spins[batch.first_index + at.x] = pack_spin(Spin(0.0, random_in(batch.spin)));
    }
}
