// Copies the solver's motions to the store in a world with sinks. The store still has those of the tick before.

#import common/pair
#import state/ball
#import state/store
#import state/wrap
#import contacts/balls
#import contacts/step
#import contacts/sync/stored
#import flow/sinks
#writes motions radii

fn exchange(index: u32, in_chunk: u32) {
    let motion = Motion(wrapped(position_of(index)), velocity_of(index));
    let start = unpack_position(motions[in_chunk][0]);
    var is_near = false;
    for (var at = 0u; at < arrayLength(&sinks); at++) {
        is_near |= may_enter(sinks[at], start, motion.position);
    }
    // The radius lies far from the motion in memory, so it is loaded only for the few balls that are near a sink.
    if is_near && exists(radii[in_chunk]) && is_sunk(start, motion.position) {
        radii[in_chunk] = 0.0;
        let inverse_mass = words_of(bodies[step.capacity + index]).x;
        bodies[step.capacity + index] = pair_of(vec2(inverse_mass, bitcast<u32>(f32(GONE))));
    }
    motions[in_chunk] = pack_motion(motion);
}
