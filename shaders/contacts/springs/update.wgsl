// Updates each contact's rest length and tangential spring, once a step. Without spin, the substeps then only read them.
//
// A contact starts the step with the force that it ended the last with, whatever has moved its balls or changed its
// stiffness meanwhile: its rest length takes up the difference. So none of that adds energy, and balls that start
// inside each other do not fly apart. The force then relaxes towards a share of what the overlap would give. That lag
// damps the slow sway of a whole pile, which dashpots barely touch, and it acts between balls only, so momentum is
// kept.

#import common/pair
#import state/spin
#import state/world
#import contacts/balls
#import contacts/each_ball
#import contacts/notes
#import contacts/scratch
#import contacts/step
#import contacts/broad_phase/grid
#import contacts/springs/contact
#import contacts/springs/limits
#import contacts/springs/listed
#import contacts/springs/look_ahead
#import contacts/springs/planes
#import contacts/springs/roll

// A ball stays pressed while another is within this gap, which is a little less than the lists' skin. It and the next two
// are shares of the smaller radius.
override TOUCHING_GAP = select(0.2, 0.55, HAS_SPIN);
// A ball is crushed if its mean overlap is above this.
const CRUSHED_OVERLAP = 0.45;
// A lasting compression above this is reported to the plan.
const NOTABLE_OVERLAP = 0.2;

// The share by which a force may rise in a step, on top of what parts the balls at PARTING_RATE.
const FASTEST_RISE = 0.06;
// The most overlap that relaxation may leave without force, as a share of the smaller radius.
const MAX_RELAXED = 0.3;
// Past this share of the deepest overlap, further overlap meets the springs' full stiffness.
const DEEPEST_AT_EASE = 0.8;

struct Updater {
    index: u32,
    listed: Listed,
    // The look-ahead position now, and where the last step left it.
    look_ahead: vec2i,
    last_look_ahead: vec2i,
    // The same for its roll, in a world with spin.
    roll: Roll,
    last_roll: Roll,
    // The last step's substep, in s, or 0 for a warm start.
    last_substep: f32,
}

struct Totals {
    flags: u32,
    overlaps: f32,
    contacts: f32,
    worst: f32,
    has_inelastic: bool,
}

var<private> totals: Totals;

// Keeps the torque of the contact in this `slot`, as far as rolling resistance allows.
fn update_twist(own: Updater, slot: u32, other: u32, softening: f32, compression: f32) {
    let roll = roll_at(0u, other);
    let most = most_torque(own.roll, roll, compression) / torque_per_twist(own.roll, roll);
    let before = turn_between(own.last_roll, Roll(roll_at(1u, other).way, roll.radius)) - twist_at(own.index, slot);
    set_twist(own.index, slot, turn_between(own.roll, roll) - clamp(before * softening, -most, most));
}

// Returns the contact in this `slot` as it starts this step. `length_unit` is 0 for a wide contact. For a compact one it
// is the unit of the rest length, which both balls must round alike.
fn updated(own: Updater, slot: u32, contact: Contact, length_unit: f32) -> Contact {
    let other = contact.other;
    let listed = listed_of(other);
    let radii = vec2(own.listed.radius, listed.radius);
    let offset = fine_offset(own.look_ahead, look_ahead_at(0u, other));
    let distance = length(offset);
    let last_offset = fine_offset(own.last_look_ahead, look_ahead_at(1u, other));
    let last_distance = length(last_offset);
    let smaller = min(radii.x, radii.y) * step.fine_per_px;
    let depth = (radii.x + radii.y) * step.fine_per_px - distance;
    let is_compact = length_unit > 0.0;

    // A much larger ball can have many such contacts around it, and must stay stable under all of them.
    let crowding = select(max(1.0, (radii.x + radii.y) / (3.0 * radii.x)), 1.0, is_compact);
    let mass = value_of(code_of(1.0 / (own.listed.inverse_mass + listed.inverse_mass * crowding)));
    let is_new = contact.rest_length == 0.0;
    let pace = step.substep / max(own.last_substep, 1e-20);
    let softening = select(contact.mass / mass * pace * pace, 0.0, is_new);
    let before = select(contact.rest_length - last_distance, 0.0, is_new);
    // The force rises only to what weight calls for. A crash may ask for stiffer springs, but a pile that grew to suit
    // them would jump, so there the force just falls less.
    let lasting = max(step.lasting_share * max(depth, 0.0), depth - DEEPEST_AT_EASE * step.deepest_overlap * smaller);
    let yielding = max(max(step.yielding_share * depth, depth - MAX_RELAXED * smaller), lasting);
    var compression = select(max(before, 0.0) * softening, min(lasting, 0.5 * smaller), own.last_substep == 0.0);
    let shortfall = clamp(compression, lasting, yielding) - compression;
    // A rise in force sets the balls moving at about that compression in each substep, so those that parted fast enough
    // in the last step get none.
    let parting = max(PARTING_RATE * step.duration * smaller + min(before, 0.0), 0.0) * (step.substep / step.duration);
    var relaxation = min(shortfall * step.relaxation, parting + FASTEST_RISE * compression);
    // A change of less than one length unit would be rounded away.
    relaxation = select(relaxation, sign(relaxation) * max(abs(relaxation), length_unit),
        abs(shortfall) > 2.0 * length_unit);
    compression = min(compression + relaxation, depth);

    let angle = angle_of(offset);
    let per_angle = max(stretch_per_angle(offset, 1.0 / max(distance, 1e-20)), 1e-30);
    let limit = min(world.contact_friction * max(compression, 0.0) / per_angle, 1e9);
    var turned = clamp(f32(angle - contact.anchor) * softening, -limit, limit);
    if HAS_SPIN {
        let roll = roll_at(0u, other);
        let unwound = unwound_by(own.last_roll, Roll(roll_at(1u, other).way, roll.radius), distance) / per_angle;
        // Impacts turn the balls as well as move them, which the rolls do not show, so neither stretches the spring.
        turned = clamp((f32(angle_of(last_offset) - contact.anchor) - unwound) * softening, -limit, limit)
            + unwound_by(own.roll, roll, distance) / per_angle;
    }
    if HAS_ROLLING {
        update_twist(own, slot, other, softening, max(compression, 0.0));
    }

    // This comes last, so that no load above waits for it.
    let cutoff = min(own.listed.cutoff, listed.cutoff);
    if is_compact && cutoff < NEVER && closeness_of(own.index, other, radii.x, radii.y) >= cutoff {
        return Contact(other, 1.0, 0.0, 0);
    }
    let is_deep = depth - compression > DEEP_SHARE * step.deepest_overlap * smaller;
    totals.flags |= select(0u, TOUCHING, depth > -TOUCHING_GAP * smaller) | select(0u, DEEP, is_deep);
    totals.has_inelastic |= !listed.is_elastic;
    totals.overlaps += max(depth, 0.0) / smaller;
    totals.contacts += f32(depth > 0.0);
    totals.worst = max(totals.worst, min(compression / step.lasting_share,
        compression + DEEPEST_AT_EASE * step.deepest_overlap * smaller) / smaller);
    let anchor = angle - 1024 * nearest_small(turned / 1024.0);
    return Contact(other, mass, max(distance + compression, length_unit), anchor);
}

fn visit(index: u32) {
    let body = body_of(index);
    if !has(body, SPRUNG) {
        hand_over(index, vec2(0u));
        return;
    }
    let last_substep = bitcast<f32>(atomicLoad(&queues.counters.last_substep));
    var own = Updater(index, listed_of(index), look_ahead_at(0u, index), look_ahead_at(1u, index), Roll(), Roll(),
        last_substep);
    if HAS_SPIN {
        own.roll = roll_at(0u, index);
        own.last_roll = Roll(roll_at(1u, index).way, own.roll.radius);
    }
    let level = level_for(body.radius);
    let inverse_mass = inertia_of(index, body).inverse_mass;
    let scales = scales_for(inverse_mass, level);
    var memory = memory_of(index);
    totals = Totals();

    // Each entry is loaded a turn early, so that the loads which depend on it need not wait.
    var next = lists[compact_slot(index, 0u)];
    for (var number = 0u; number < memory.compact; number++) {
        let contact = unpack_compact(words_of(next), scales);
        next = lists[compact_slot(index, min(number + 1u, SLOTS - 1u))];
        let now = updated(own, number, contact, scales.length_unit);
        lists[compact_slot(index, number)] = pair_of(pack_compact(now, scales));
    }
    for (var number = 0u; number < memory.wide; number++) {
        let contact = unpack_wide(wide_words(index, number));
        set_wide_words(index, number, pack_wide(updated(own, slot_of_wide(number), contact, 0.0)));
    }
    if has(body, NEAR_SURFACE) {
        memory.wide = list_planes(index, body.radius, memory, totals.overlaps > CRUSHED_OVERLAP * totals.contacts);
        set_memory(index, memory);
    }

    // Springs would damp the landing of an elastic clump, so a ball that has picked up speed is free from the next step
    // on.
    let may_go_free = own.listed.is_elastic & !totals.has_inelastic & ((totals.flags & DEEP) == 0u) & !has(body, HELD);
    if may_go_free && is_on_its_way(velocity_of(index)) {
        set_body(index, Body(body.radius, body.status & ~PRESSED));
    }

    let worst = bitcast<u32>(totals.worst);
    if totals.worst > NOTABLE_OVERLAP && worst > atomicLoad(&queues.counters.activity.worst_overlap) {
        atomicMax(&queues.counters.activity.worst_overlap, worst);
    }
    let receives = (level.index > 0u) | (inverse_mass < step.heavy_below);
    let flags = totals.flags | select(0u, RECEIVES, receives) | select(0u, DRIVEN, has(body, HELD));
    set_sprung(index, Sprung(inverse_mass, scales, memory.compact, memory.wide, flags));
}
