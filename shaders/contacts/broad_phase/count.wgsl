// The first step of a counting sort into the grid, for the stages that choose each ball's anchor.

#import contacts/queues
#import contacts/step
#import contacts/tags
#import contacts/broad_phase/grid

// A prefix sum turns these counts into the cells' starts.
var<storage, read_write> cells: array<atomic<u32>>;

// Hands the ball's key, extent and rank in its cell on to fill.wgsl, in what that stage calls the scratch column. The
// rank is by chance.
fn count_in_grid(index: u32, level: Level, anchor: vec2i, extent: f32) {
    let place = place_in(level, anchor);
    let key = key_of(level, place >> vec2(PLACE_BITS)) & step.key_mask;
    set_event_words(index, vec2(key, atomicAdd(&cells[key], 1u) | extent_bits(level, extent)));
    atomicStore(&tags[anchor_word(index)], pack_place(place));
}
