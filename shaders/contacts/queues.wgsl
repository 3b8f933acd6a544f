// The work lists of a step, and the counters that the next plans are made from.

const COUNTED_ROUNDS = 24u;

// What a tick did. All are sums of integers or maxima, so they do not depend on the order of invocations.
struct Activity {
    // Events predicted, over all rounds.
    events: atomic<u32>,
    // The most rounds that a step took, and the most events that one left undone.
    rounds: atomic<u32>,
    left_over: atomic<u32>,
    // The bits of the largest lasting compression, as a share of the smaller radius. Small ones are not counted.
    worst_overlap: atomic<u32>,
    // The most events in each of the first rounds of a step.
    round_sizes: array<atomic<u32>, COUNTED_ROUNDS>,
}

// A round has two phases. Each tells the other which round it is, and clears what the other will count next.
// So the counts come in twos, by the round's parity.
struct Counters {
    // The key of the round's earliest event, and the nodes in use. Every invocation reads these, so they are kept off
    // the cache line of the counts, which every invocation writes.
    earliest: array<atomic<u32>, 2>,
    nodes: atomic<u32>,
    activity: Activity,
    predict_round: atomic<u32>,
    resolve_round: atomic<u32>,
    queued: array<atomic<u32>, 2>,
    events: array<atomic<u32>, 2>,
    // Events that the last round left undone.
    undone: atomic<u32>,
    // The bits of the last step's `substep`. With 0, new contacts start with the force that their overlap stands for.
    last_substep: atomic<u32>,
    // Not 0 if the grid has one, while the balls are being reordered.
    full_cells: atomic<u32>,
}

struct Queues {
    counters: Counters,
    // Two words for each ball of events, one of balls to predict, and the heads of the second hash table.
    words: array<atomic<u32>>,
}

@group(0) @binding(7) var<storage, read_write> queues: Queues;

// Until the first impact is predicted, other stages borrow these.
fn event_words(at: u32) -> vec2u {
    return vec2(atomicLoad(&queues.words[2u * at]), atomicLoad(&queues.words[2u * at + 1u]));
}

fn set_event_words(at: u32, words: vec2u) {
    atomicStore(&queues.words[2u * at], words.x);
    atomicStore(&queues.words[2u * at + 1u], words.y);
}

fn queued_ball(at: u32) -> u32 {
    return atomicLoad(&queues.words[2u * step.capacity + at]);
}

// Has the ball predict its next event in this round.
fn enqueue(index: u32, round: u32) {
    atomicStore(&queues.words[2u * step.capacity + atomicAdd(&queues.counters.queued[round & 1u], 1u)], index);
}

fn head_word(key: u32) -> u32 {
    return 3u * step.capacity + (key & step.head_mask);
}
