// The counters of a step, and the counters that later ticks are planned from. They are at the start of the buffer of
// work lists.

const COUNTED_ROUNDS = #host;

// What a tick did. All are sums of integers or maxima, so they do not depend on the order of invocations.
struct Activity {
    // Events predicted, over all rounds.
    events: atomic<u32>,
    // The most rounds that a step took.
    rounds: atomic<u32>,
    // The most events that a step left undone.
    left_over: atomic<u32>,
    // The largest lasting compression, as a share of the smaller radius, in the bits of a float. Small compressions are
    // not counted.
    worst_overlap: atomic<u32>,
    // The top speed of a heavy ball that was ploughing through light ones, in the bits of a float.
    ploughing_speed: atomic<u32>,
    // The most events in each of the first rounds of a step.
    round_sizes: array<atomic<u32>, COUNTED_ROUNDS>,
}

struct Counters {
    // The key of the earliest event, for even and for odd rounds.
    earliest: array<atomic<u32>, 2>,
    // The number of nodes in use in the grid's second table.
    nodes: atomic<u32>,
    activity: Activity,
    // The round that each phase is to run next. Each phase sets the other's.
    predict_round: atomic<u32>,
    resolve_round: atomic<u32>,
    // The last step's `substep`, in the bits of a float. 0 asks for a warm start, in which new contacts begin with the
    // force that their overlap stands for.
    last_substep: atomic<u32>,
    // Not 0 if the grid has a cell of more than FULL_CELL balls. It is used only while the balls are being reordered.
    full_cells: atomic<u32>,
    // The key of the earliest event that the last round left undone.
    earliest_undone: atomic<u32>,
    // The most loop iterations that one prediction of this step has taken. It is kept only on a driver that limits
    // them.
    longest_search: atomic<u32>,
}
