// Two more columns of data for each ball. The first holds its id and what its springs carry from step to step. The
// second is the handover: two words that one stage of a step leaves for a later one.

#import common/pair
#import contacts/step

var<storage, read_write> notes: array<Pair>;

fn id_of(index: u32) -> u32 {
    return words_of(notes[index]).x;
}

// What a sprung ball carries from one step to the next, apart from its contact list. For any other ball, all but the id
// is zero.
struct Memory {
    id: u32,
    // The ball's offset from its stored position, in 2⁻¹¹ units or in fine units if those are larger.
    remainder: vec2i,
    // The numbers of compact and of wide entries in its contact list. springs/contact.wgsl explains the two kinds.
    compact: u32,
    wide: u32,
}

fn memory_of(index: u32) -> Memory {
    let words = words_of(notes[index]);
    let remainder = bitcast<vec2i>(vec2(words.y, words.y << 12u)) >> vec2(20u);
    return Memory(words.x, remainder, (words.y >> 4u) & 15u, words.y & 15u);
}

fn set_memory(index: u32, memory: Memory) {
    let remainder = bitcast<vec2u>(memory.remainder) & vec2(0xfffu);
    let word = (remainder.x << 20u) | (remainder.y << 8u) | (memory.compact << 4u) | memory.wide;
    notes[index] = pair_of(vec2(memory.id, word));
}

fn forget(index: u32) {
    set_memory(index, Memory(id_of(index), vec2(0), 0u, 0u));
}

fn handover_of(index: u32) -> vec2u {
    return words_of(notes[step.capacity + index]);
}

fn hand_over(index: u32, words: vec2u) {
    notes[step.capacity + index] = pair_of(words);
}
