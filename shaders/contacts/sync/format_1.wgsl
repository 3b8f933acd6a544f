// Restores the solver's state from a snapshot of format 1, so that a pile keeps its forces and its friction.
//
// The host has put that format's arrays where they fit: each ball's inverse mass, id and material in `look_aheads`, its
// radius and flags in `bodies`, its count of loaded substeps in the handover, and its twelve contacts in `lists`.

#import common/pair
#import common/workgroup
#import state/world
#import contacts/balls
#import contacts/notes
#import contacts/step
#import contacts/broad_phase/grid
#import contacts/springs/contact
#import contacts/springs/look_ahead

// The first pass, after which adopt.wgsl fetches the rest of each ball from the store.
@compute @workgroup_size(WORKGROUP)
fn take_balls(@builtin(global_invocation_id) at: vec3u) {
    let index = slab.first + at.x;
    if at.x < slab.count {
        // The radius is negative if the ball was too crowded to have a list.
        let radius = body_of(index).radius;
        let has_list = (handover_of(index).y >> 16u) > 0u && radius > 0.0;
        set_body(index, Body(abs(radius), select(0u, PRESSED | SPRUNG, has_list)));
        set_memory(index, Memory(words_of(look_aheads[2u * index]).y, vec2(0), 0u, 0u));
    }
}

// Converts a contact of format 1. That holds the other ball's index, then the force as a float without its sign and
// last 9 bits, then in 16 bits the share of the friction limit that was in use.
fn converted(index: u32, words: vec2u, mass: f32) -> Contact {
    let other = words.x & NOBODY;
    let force = bitcast<f32>(((words.y >> 16u) << 15u) | ((words.x >> INDEX_BITS) << 9u));
    let friction_share = f32(bitcast<i32>(words.y << 16u)) / 2147418112.0;
    let offset = offset_between(position_of(index), position_of(other)) * step.fine_per_px;
    let compression = force * step.substep * step.substep / (step.stiffness * mass) * step.fine_per_px;
    let turned = friction_share * world.contact_friction * compression
        / max(stretch_per_angle(offset, 1.0 / max(length(offset), 1e-20)), 1e-30);
    return Contact(other, mass, length(offset) + compression, angle_of(offset) - i32(clamp(turned, -1e9, 1e9)));
}

@compute @workgroup_size(WORKGROUP)
fn take_contacts(@builtin(global_invocation_id) at: vec3u) {
    let index = slab.first + at.x;
    if at.x >= slab.count || !has(body_of(index), SPRUNG) {
        return;
    }
    var old: array<vec2u, SLOTS>;
    for (var slot = 0u; slot < SLOTS; slot++) {
        old[slot] = words_of(lists[compact_slot(index, slot)]);
    }
    var memory = memory_of(index);
    let level = level_for(body_of(index).radius);
    let own = inertia_of(index, Body()).inverse_mass;
    for (var slot = 0u; slot < SLOTS && (old[slot].x & NOBODY) < step.count; slot++) {
        let other = old[slot].x & NOBODY;
        let theirs = inertia_of(other, Body()).inverse_mass;
        let is_larger = !is_on(level, body_of(other).radius);
        let is_wide = is_larger || own > theirs * PEER_MASS_RATIO;
        let is_own = is_larger || theirs <= own * PEER_MASS_RATIO;
        let contact = converted(index, old[slot], value_of(code_of(1.0 / (own + theirs))));
        if (old[slot].y >> 16u) > 0u && is_own && memory.compact + 2u * memory.wide + 1u + u32(is_wide) <= SLOTS {
            if is_wide {
                set_wide_words(index, memory.wide, pack_wide(contact));
                memory.wide++;
            } else {
                lists[compact_slot(index, memory.compact)] = pair_of(pack_compact(contact, scales_for(own, level)));
                memory.compact++;
            }
        }
    }
    set_memory(index, memory);
    set_look_ahead(1u, index, fine_position(position_of(index), memory));
}
