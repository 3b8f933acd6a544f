// Takes up what an edit changed in the store, apart from radii.

@group(0) @binding(5) var<storage, read> stored_motions: array<PackedMotion>;
@group(0) @binding(6) var<storage, read> materials: array<Pair>;
@group(0) @binding(7) var<storage, read> masses: array<f32>;
@group(0) @binding(8) var<storage, read_write> motions: array<PackedMotion>;
@group(0) @binding(9) var<storage, read_write> bodies: array<Pair>;

fn exchange(index: u32, in_chunk: u32) {
    let id = chunk.first_id + in_chunk;
    if id >= step.ids.x && id < step.ids.y {
        let inverse_mass = 1.0 / masses[in_chunk];
        var body = unpack_body(bodies[index]);
        body.mobility *= inverse_mass / inverse_mass_in(traits[index][0]);
        bodies[index] = pack_body(body);
        traits[index] = Traits(pair_of(vec2(bitcast<u32>(inverse_mass), id)), materials[in_chunk]);
        motions[index] = stored_motions[in_chunk];
    }
}
