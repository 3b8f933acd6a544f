// Copies the solver's motions to the store in a world with sinks. The store still has those of the tick before.

#import common/pair
#import state/ball
#import state/store
#import contacts/balls
#import contacts/step
#import contacts/sync/stored
#import flow/sinks
#writes motions radii

fn exchange(index: u32, in_chunk: u32) {
    let motion = motion_of(index);
    if exists(radii[in_chunk]) && is_sunk(unpack_position(motions[in_chunk][0]), motion.position) {
        radii[in_chunk] = 0.0;
        let inverse_mass = words_of(bodies[step.capacity + index]).x;
        bodies[step.capacity + index] = pair_of(vec2(inverse_mass, bitcast<u32>(f32(GONE))));
    }
    motions[in_chunk] = pack_motion(motion);
}
