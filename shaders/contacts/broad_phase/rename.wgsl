// Rewrites the contact lists with the balls' new indices, before reorder.wgsl moves the balls. An erased ball's new
// index is NOBODY.

#import common/pair
#import contacts/balls
#import contacts/each_ball
#import contacts/notes
#import contacts/scratch
#import contacts/step
#import contacts/springs/contact

fn rename(at: u32) {
    let words = words_of(lists[at]);
    let other = words.x & NOBODY;
    if other != NOBODY {
        lists[at] = pair_of(vec2(words.x - other + scratch_of(other).x, words.y));
    }
}

fn visit(index: u32) {
    let memory = memory_of(index);
    for (var number = 0u; number < memory.compact; number++) {
        rename(compact_slot(index, number));
    }
    for (var number = 0u; number < memory.wide; number++) {
        if !is_plane(wide_words(index, number)) {
            rename(wide_slot(index, number));
        }
    }
}
