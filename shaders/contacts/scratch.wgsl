// The buffer of work lists, as the stages before the first impact see it: they borrow its events for a spare column.

#import common/pair
#import contacts/counters

struct Scratch {
    counters: Counters,
    column: array<Pair>,
}

var<storage, read_write> queues: Scratch;

fn scratch_of(index: u32) -> vec2u {
    return words_of(queues.column[index]);
}

fn set_scratch(index: u32, words: vec2u) {
    queues.column[index] = pair_of(words);
}
