// The work lists of a step: the balls that must predict, and the events that they have predicted.
//
// A ball is in each list at most once, in the segment that its index belongs to. Each segment has a counter of its own,
// so invocations that work far apart do not contend, and the lists stay roughly in order of position.

#import contacts/counters
#import contacts/step

const SEGMENT_BITS = #host;
const SEGMENTS = 1u << SEGMENT_BITS;
// The counters of a segment fill a cache line.
const SEGMENT_WORDS = #host;

struct Queues {
    counters: Counters,
    // In order: the events (two words for each ball), the balls that must predict (one word for each ball), the heads
    // of the grid's second table, the segments' counters, and the sums of impulses.
    words: array<atomic<u32>>,
}

var<storage, read_write> queues: Queues;

// These two return the number of the counters that a round uses, for its queue of balls and for its events. Each list
// alternates between two sets, because each phase of a round clears the set that is counted into next.
fn queue_of(round: u32) -> u32 {
    return round & 1u;
}

fn events_of(round: u32) -> u32 {
    return 2u + (round & 1u);
}

// The number of a further set of counters: a copy of the last round's, for the events that it left undone.
const UNDONE = 4u;

fn head_word(key: u32) -> u32 {
    return 3u * step.capacity + (key & step.head_mask);
}

fn count_word(list: u32, segment: u32) -> u32 {
    return head_word(step.head_mask) + 1u + segment * SEGMENT_WORDS + list;
}

fn impulse_word(at: u32) -> u32 {
    return count_word(0u, SEGMENTS) + at;
}

fn count_in(list: u32, segment: u32) -> u32 {
    return atomicLoad(&queues.words[count_word(list, segment)]);
}

fn segment_shift() -> u32 {
    return max(step.index_bits, SEGMENT_BITS) - SEGMENT_BITS;
}

// Reserves an item of the list for the ball, and returns the item's position.
fn push(list: u32, index: u32) -> u32 {
    let segment = index >> segment_shift();
    return (segment << segment_shift()) + atomicAdd(&queues.words[count_word(list, segment)], 1u);
}

fn length_of(list: u32) -> u32 {
    var sum = 0u;
    for (var segment = 0u; segment < SEGMENTS; segment++) {
        sum += count_in(list, segment);
    }
    return sum;
}

// The position of the list's item with this `number`, counting through all segments.
fn item_of(list: u32, number: u32) -> u32 {
    var item = number;
    var first = 0u;
    for (var segment = 1u; segment < SEGMENTS; segment++) {
        first += count_in(list, segment - 1u);
        item = select(item, (segment << segment_shift()) + number - first, number >= first);
    }
    return item;
}

fn clear_list(list: u32) {
    for (var segment = 0u; segment < SEGMENTS; segment++) {
        atomicStore(&queues.words[count_word(list, segment)], 0u);
    }
}

fn event_words(item: u32) -> vec2u {
    return vec2(atomicLoad(&queues.words[2u * item]), atomicLoad(&queues.words[2u * item + 1u]));
}

fn set_event_words(item: u32, words: vec2u) {
    atomicStore(&queues.words[2u * item], words.x);
    atomicStore(&queues.words[2u * item + 1u], words.y);
}

fn queued_ball(round: u32, number: u32) -> u32 {
    return atomicLoad(&queues.words[2u * step.capacity + item_of(queue_of(round), number)]);
}

// Queues the ball to predict its next event in this round.
fn enqueue(index: u32, round: u32) {
    atomicStore(&queues.words[2u * step.capacity + push(queue_of(round), index)], index);
}
