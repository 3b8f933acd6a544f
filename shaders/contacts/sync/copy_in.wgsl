// Copies a ball's motion, material and mass from the store into the solver.

#import common/pair
#import state/ball
#import state/store
#import contacts/balls
#import contacts/step
#import contacts/tags

fn copy_in(index: u32, in_chunk: u32) {
    let material = words_of(materials[in_chunk]);
    let inverse_mass = bitcast<u32>(1.0 / masses[in_chunk]);
    bodies[step.capacity + index] = pair_of(vec2(inverse_mass, material.x));
    atomicStore(&tags[friction_word(index)], material.y);
    set_motion(index, unpack_motion(motions[in_chunk]));
}
