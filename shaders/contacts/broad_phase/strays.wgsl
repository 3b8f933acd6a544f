// Searches the grid's second table for strays: the balls that have been anchored again during this step. The stage
// defines `narrow_phase(level, other)`, which does the exact test on each ball that is found, as for search.wgsl.

#import common/pair
#import state/wrap
#import contacts/queues
#import contacts/step
#import contacts/tags
#import contacts/broad_phase/circles
#import contacts/broad_phase/grid
#import contacts/broad_phase/search
#import contacts/broad_phase/table
#expects narrow_phase

// Past this many cells, going through all the nodes is quicker.
const MAX_COARSE_CELLS = 256.0;

// Whether the search must look in the second table. STRAY_NEAR can rule that out only for a search that goes no further
// than the cells beside its own.
fn may_meet_strays(search: Search) -> bool {
    let own_head = head_word(head_key_of(search.level, search.place >> vec2(PLACE_BITS + 1u)));
    return (atomicLoad(&queues.words[own_head]) != 0u) | (search.extent > 2 << PLACE_BITS)
        | (shifts_of(search) != NO_SHIFT);
}

// Calls `narrow_phase` for each stray near the search. A ball may be found more than once, and in any order.
fn search_strays(search: Search) {
    var shifts = shifts_of(search);
    loop {
        search_lists(search_at_first(search, shifts));
        shifts &= shifts - 1u;
        if !HAS_WRAP || shifts == 0u {
            break;
        }
    }
}

fn search_lists(search: Search) {
    // If the pool overflowed, which nodes were lost depends on the order of invocations, so all are ignored.
    let nodes = atomicLoad(&queues.counters.nodes);
    if nodes == 0u || nodes > step.node_capacity {
        return;
    }
    let low = first_cell(search) >> vec2(1u);
    let high = last_cell(search) >> vec2(1u);
    let is_wide = f32(high.x - low.x + 1) * f32(high.y - low.y + 1) > MAX_COARSE_CELLS;
    var cell = select(low, high + 1, is_wide);
    var node = select(0u, nodes, is_wide & (nodes <= LONGEST_RUN));
    while (node != 0u) | (cell.y <= high.y) {
        search_work++;
        if node == 0u {
            node = atomicLoad(&queues.words[head_word(head_key_of(search.level, cell))]) & ~STRAY_NEAR;
            cell = select(cell + vec2(1, 0), vec2(low.x, cell.y + 1), cell.x == high.x);
        }
        if node != 0u {
            let words = words_of(entries[step.capacity + node - 1u]);
            node = select(words.y, node - 1u, is_wide);
            let places = places_to(atomicLoad(&tags[anchor_word(words.x)]), search.place);
            if (words.x != searcher) & overlaps(search, places, extent_in(WIDEST)) {
                narrow_phase(search.level, words.x);
            }
        }
    }
}
