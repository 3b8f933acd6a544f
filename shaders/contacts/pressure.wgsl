// The force of a ball's listed contacts for each px of its outline. It is for the eye only.

@group(0) @binding(5) var<storage, read> bodies: array<Pair>;
@group(0) @binding(6) var<storage, read> lists: array<Pair>;
@group(0) @binding(7) var<storage, read_write> pressures: array<f32>;

fn exchange(index: u32, in_chunk: u32) {
    var force = 0.0;
    var ended = false;
    for (var entry = 0u; entry < SLOTS; entry++) {
        let contact = unpack_contact(lists[slot_of(index - slab.first_id, entry)]);
        ended |= contact.other == NOBODY;
        force += select(contact.force, 0.0, ended);
    }
    pressures[in_chunk] = force / (6.2831853 * unpack_body(bodies[index]).radius);
}
