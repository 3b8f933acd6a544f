// Adds up the forces in a ball's contact list, as the last step left them.

#import common/pair
#import state/world
#import contacts/balls
#import contacts/notes
#import contacts/step
#import contacts/broad_phase/grid
#import contacts/springs/contact
#import contacts/springs/look_ahead

// Sums over a ball's compressed contacts. Each wide contact counts twice, since the other ball does not list it.
struct Load {
    contacts: f32,
    // The overlaps that the contacts would relax to, as shares of the smaller radius.
    overlap: f32,
    // The ball's share of the stress integral: half of force x distance.
    stress: f32,
    // The part of that stress which is along gravity.
    support: f32,
    // The normal forces. In this sum, a wide contact counts only once.
    force: f32,
}

fn add_load(load: ptr<function, Load>, index: u32, contact: Contact, weight: f32) {
    if contact.other != NOBODY {
        let offset = look_ahead_offset(1u, index, contact.other) * step.px_per_fine;
        let distance = length(offset);
        let compression = max(contact.rest_length * step.px_per_fine - distance, 0.0);
        let substep = max(step.substep, 1e-9);
        let force = compression * contact.mass * step.stiffness / (substep * substep);
        let along = dot(offset, world.gravity) / max(length(world.gravity) * distance, 1e-30);
        let smaller = min(body_of(index).radius, body_of(contact.other).radius);
        (*load).contacts += weight * f32(compression > 0.0);
        (*load).overlap += weight * compression / (smaller * step.lasting_share);
        (*load).stress += 0.5 * weight * force * distance;
        (*load).support += 0.5 * weight * force * distance * along * along;
        (*load).force += force;
    }
}

fn load_of(index: u32) -> Load {
    var load = Load();
    let body = body_of(index);
    let memory = memory_of(index);
    let scales = scales_for(inertia_of(index, body).inverse_mass, level_for(body.radius));
    for (var number = 0u; number < memory.compact; number++) {
        add_load(&load, index, unpack_compact(words_of(lists[compact_slot(index, number)]), scales), 1.0);
    }
    for (var number = 0u; number < memory.wide; number++) {
        let words = wide_words(index, number);
        if !is_plane(words) {
            add_load(&load, index, unpack_wide(words), 2.0);
        }
    }
    return load;
}
