// The counters of a step, and those that the next plans are made from. They lead the buffer of work lists.

const COUNTED_ROUNDS = #host;

// What a tick did. All are sums of integers or maxima, so they do not depend on the order of invocations.
struct Activity {
    // Events predicted, over all rounds.
    events: atomic<u32>,
    // The most rounds that a step took, and the most events that one left undone.
    rounds: atomic<u32>,
    left_over: atomic<u32>,
    // The bits of the largest lasting compression, as a share of the smaller radius. Small ones are not counted.
    worst_overlap: atomic<u32>,
    // The bits of the top speed of a heavy ball that was ploughing through light ones.
    ploughing_speed: atomic<u32>,
    // The most events in each of the first rounds of a step.
    round_sizes: array<atomic<u32>, COUNTED_ROUNDS>,
}

struct Counters {
    // The key of the earliest event, by the round's parity, and the nodes in use.
    earliest: array<atomic<u32>, 2>,
    nodes: atomic<u32>,
    activity: Activity,
    // Each phase of a round tells the other which round it is.
    predict_round: atomic<u32>,
    resolve_round: atomic<u32>,
    // The bits of the last step's `substep`. With 0, new contacts start with the force that their overlap stands for.
    last_substep: atomic<u32>,
    // Not 0 if the grid has one, while the balls are being reordered.
    full_cells: atomic<u32>,
    // The key of the earliest event that the last round left undone.
    earliest_undone: atomic<u32>,
    // The most loop iterations that one prediction of this step has taken, on a driver that bounds them.
    longest_search: atomic<u32>,
}
