// Takes up the motion, material and mass that the store has for the balls that `step.ids` name.

@group(0) @binding(13) var<storage, read> stored_motions: array<PackedMotion>;
@group(0) @binding(14) var<storage, read> stored_materials: array<Pair>;
@group(0) @binding(15) var<storage, read> stored_masses: array<f32>;

fn exchange(index: u32, in_chunk: u32) {
    let id = chunk.first_id + in_chunk;
    if id >= step.ids.x && id < step.ids.y {
        let material = words_of(stored_materials[in_chunk]);
        let inverse_mass = bitcast<u32>(1.0 / stored_masses[in_chunk]);
        bodies[step.capacity + index] = pair_of(vec2(inverse_mass, material.x));
        atomicStore(&tags[friction_word(index)], material.y);
        set_motion(index, unpack_motion(stored_motions[in_chunk]));
    }
}
