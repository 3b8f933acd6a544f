// The scratch column. Stages that run before a step's first impact see the buffer of work lists (queues.wgsl) in this
// form, and borrow the space of its events for two temporary words a ball.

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
