// The second pass of the counting sort that builds the grid: puts each ball's entry in its cell, in any order.

#import common/pair
#import contacts/balls
#import contacts/each_ball
#import contacts/notes
#import contacts/scratch
#import contacts/step
#import contacts/tags
#import contacts/broad_phase/grid
#import contacts/broad_phase/table
#import contacts/springs/limits
#import contacts/springs/outline

// Set for a grid between ticks, when no ball may change. The entries then go to the handover, for rank.wgsl to sort.
override RANKS = false;
// Set for a step with springs. The stage then also writes the outline of each slot and the slot of each ball, from
// which the Verlet lists are built.
override OUTLINES = false;

fn visit(index: u32) {
    let counted = scratch_of(index);
    let start = cells[counted.x];
    let count = cells[counted.x + 1u] - start;
    let is_full = count > FULL_CELL;
    let arrival = counted.y & NOBODY;
    let slot = start + arrival;
    let entry = vec2(select(index | (counted.y & WIDEST), NOBODY, is_full), atomicLoad(&tags[anchor_word(index)]));
    if RANKS {
        hand_over(slot, entry);
        // A full cell has no order, so each of its entries counts as a cell of its own.
        set_scratch(index, select(vec2(start, (count << 16u) | arrival), vec2(slot, 1u << 16u), is_full));
        return;
    }
    if OUTLINES {
        let body = body_of(index);
        let level = level_for(body.radius);
        let shape = pack_outline(outline_on(level, body.radius, listed_velocity(velocity_of(index), level)), level);
        hand_over(slot, vec2(select(NOT_SPRUNG, shape, has(body, SPRUNG) & !is_full), entry.y));
        set_scratch(index, vec2(slot, 0u));
    }
    entries[slot] = pair_of(entry);
    if is_full {
        let body = body_of(index);
        set_body(index, Body(body.radius, (body.status | CROWDED) & ~SPRUNG));
        forget(index);
    } else if entry.x < WIDEST {
        atomicStore(&tags[stamp_word(index)], stamp_for(slot, entry.y));
    }
}
