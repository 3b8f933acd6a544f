// What the emitters and the sinks have done since the host last took these counters.

// In order: the balls that either has erased, the balls that entered each sink, and those that each emitter refused.
var<storage, read_write> flow_counters: array<atomic<u32>>;

fn count_erased() {
    atomicAdd(&flow_counters[0], 1u);
}
