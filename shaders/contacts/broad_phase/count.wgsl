// The first pass of the counting sort that builds the grid. The stages that choose each ball's anchor call it.

#import contacts/queues
#import contacts/step
#import contacts/tags
#import contacts/broad_phase/grid

// A prefix sum turns these counts into the cells' starts.
var<storage, read_write> cells: array<atomic<u32>>;

// Counts the ball into its cell. The cell's key, the ball's extent and its rank in the cell go to fill.wgsl, in the
// words which that stage reads as the scratch column. The rank depends on the order of invocations.
fn count_in_grid(index: u32, level: Level, anchor: vec2i, extent: f32) {
    let place = place_in(level, anchor);
    let key = key_of(level, place >> vec2(PLACE_BITS)) & step.key_mask;
    set_event_words(index, vec2(key, atomicAdd(&cells[key], 1u) | extent_bits(level, extent)));
    atomicStore(&tags[anchor_word(index)], pack_place(place));
}
