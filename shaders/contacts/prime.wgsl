// Gives the contacts of a pile that is already at rest the forces that its overlaps stand for.

@group(0) @binding(3) var<storage, read> motions: array<Motion>;
// Only the flag `pressed` changes here, which no other ball reads.
@group(0) @binding(4) var<storage, read_write> bodies: array<Pair>;
@group(0) @binding(5) var<storage, read_write> statuses: array<Pair>;
@group(0) @binding(6) var<storage, read_write> lists: array<Pair>;

fn visit(in_slab: u32) {
    let index = slab.first_id + in_slab;
    var body = unpack_body(bodies[index]);
    for (var entry = 0u; entry < SLOTS && !body.crowded; entry++) {
        var contact = unpack_contact(lists[slot_of(in_slab, entry)]);
        if contact.other == NOBODY {
            break;
        }
        let other = unpack_body(bodies[contact.other]);
        let distance = length(offset_between(motions[index].position, motions[contact.other].position));
        let depth = clamp(body.radius + other.radius - distance, 0.0, 0.5 * min(body.radius, other.radius));
        contact.force = step.lasting_share * depth / ((body.mobility + other.mobility) * step.compliance);
        lists[slot_of(in_slab, entry)] = pack_contact(contact);
        body.pressed |= depth > 0.0;
    }
    bodies[index] = pack_body(body);
    statuses[index] = pack_status(Status(0.0, 0u, select(0u, 0xffffu, body.pressed), false));
}
