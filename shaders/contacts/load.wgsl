// Copies balls from a chunk of the store into the solver, in id order.

@group(0) @binding(3) var<storage, read> stored_motions: array<Motion>;
@group(0) @binding(4) var<storage, read> radii: array<f32>;
@group(0) @binding(5) var<storage, read> materials: array<Pair>;
@group(0) @binding(6) var<storage, read> masses: array<f32>;
@group(0) @binding(7) var<storage, read_write> motions: array<Motion>;
@group(0) @binding(8) var<storage, read_write> bodies: array<Pair>;
@group(0) @binding(9) var<storage, read_write> traits: array<Traits>;
@group(0) @binding(10) var<storage, read_write> statuses: array<Pair>;

@compute @workgroup_size(WORKGROUP)
fn load(@builtin(global_invocation_id) at: vec3u) {
    let id = slab.first_id + at.x;
    if at.x < slab.count && id >= step.ids.x && id < step.ids.y {
        let index = step.first_index + id - step.ids.x;
        let inverse_mass = 1.0 / masses[at.x];
        motions[index] = stored_motions[at.x];
        bodies[index] = pack_body(Body(radii[at.x], inverse_mass, false, false));
        traits[index] = Traits(pair_of(vec2(bitcast<u32>(inverse_mass), id)), materials[at.x]);
        statuses[index] = pack_status(Status());
    }
}
