// Runs after the last substep, and stores where the springs have taken each ball. It queues the ball for impacts if it
// has left the path that its Verlet list was made for, or if its springs have let it sink too deep.

#import common/pair
#import state/spin
#import state/walls
#import state/world
#import state/wrap
#import contacts/balls
#import contacts/each_ball
#import contacts/notes
#import contacts/queues
#import contacts/step
#import contacts/tags
#import contacts/broad_phase/grid
#import contacts/broad_phase/reanchor
#import contacts/springs/contact
#import contacts/springs/limits
#import contacts/springs/look_ahead
#import contacts/springs/roll

// How far a ball may end from its expected path, as a share of its radius, which counts as at most two small radii. Two
// balls that both go that far can overlap by twice this, less the Verlet lists' skin.
const MAX_STRAY = 0.3;

fn compression_of(own: vec2i, contact: Contact) -> f32 {
    return contact.rest_length - length(fine_offset(own, look_ahead_at(slab.parity, contact.other)));
}

// The largest compression among the ball's listed contacts, in px.
fn most_compression(index: u32, ball: Sprung, own: vec2i) -> f32 {
    var most = 0.0;
    for (var number = 0u; number < ball.compact; number += 2u) {
        most = max(most, max(compression_of(own, compact_of(index, ball, number)),
            compression_of(own, compact_of(index, ball, number + 1u))));
    }
    for (var number = 0u; number < ball.wide; number++) {
        let words = wide_words(index, number);
        if !is_plane(words) {
            most = max(most, compression_of(own, unpack_wide(words)));
        }
    }
    return most * step.px_per_fine;
}

fn visit(index: u32) {
    let sprung = sprung_of(index);
    if sprung.inverse_mass == 0.0 {
        return;
    }
    var body = body_of(index);
    let level = level_for(body.radius);
    var memory = memory_of(index);
    let start = motion_of(index);
    let look_ahead = look_ahead_at(slab.parity, index);
    if slab.parity == 0u {
        set_look_ahead(1u, index, look_ahead);
        if HAS_SPIN {
            set_roll(1u, index, roll_at(0u, index));
        }
    }

    let fine_way = look_ahead - lead_of(start.velocity) - in_fine_units(start.position, step.fine_shift);
    var units = (fine_way + (in_fine_units(vec2(1), step.fine_shift) >> vec2(1u))) >> step.fine_shift;
    memory.remainder = (fine_way - in_fine_units(units, step.fine_shift)) >> dropped_bits();
    // The ball listed no obstacle beyond its margin, so it may not move further than that.
    let length_of_way = length(vec2f(fine_way)) * step.px_per_fine;
    let margin = surface_margin(level, body.radius);
    if HAS_OBSTACLES && length_of_way > margin {
        units = nearest(vec2f(units) * (margin / length_of_way));
    }
    let bounds = bounds_for(body.radius);
    let end = clamp(start.position + units, bounds.low, bounds.high);
    sorted_motions[index] = pair_of(bitcast<vec2u>(end));
    set_memory(index, memory);

    // The anchor is half way along the path that was expected.
    let to_anchor = vec2f(places_to(atomicLoad(&tags[anchor_word(index)]), place_in(level, end))) * level.px_per_place;
    let stray = length(2.0 * to_anchor - offset_between(end, start.position)) - level.rounding;
    let is_adrift = length(to_anchor) > level.skin;
    if is_adrift {
        if HAS_WRAP {
            sorted_motions[index] = pair_of(bitcast<vec2u>(wrapped(end)));
        }
        reanchor(index, level, wrapped(end));
    }
    let status = body.status;
    let compression = most_compression(index, sprung, look_ahead);
    // Of two balls that are too deep in each other, the smaller is sure to notice.
    let may_be_deep = ((sprung.flags & DEEP) != 0u) | (compression > DEEP_SHARE * step.deepest_overlap * body.radius);
    if is_adrift | may_be_deep | (stray > MAX_STRAY * min(body.radius, 2.0 * step.small_radius)) {
        body.status |= THOROUGH;
        enqueue(index, 0u);
    }
    body.status &= ~select(0u, PRESSED | SLOW_COUNT,
        ((sprung.flags & (TOUCHING | DRIVEN)) == 0u) & (compression == 0.0));
    if body.status != status {
        set_body(index, body);
    }
}
