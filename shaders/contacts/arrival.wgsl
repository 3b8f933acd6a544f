// What count.wgsl found for each ball, once the counts are summed: for the two steps that finish the sort.


@group(0) @binding(3) var<storage, read> cell_starts: array<u32>;
@group(0) @binding(4) var<storage, read> arrivals: array<array<Pair, 2>>;
// Indices in the order of arrival, each plus one. It starts as zeros, and its last word is set if a cell is full.
@group(0) @binding(5) var<storage, read_write> unsorted: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read_write> sorted: array<Marker>;

struct Arrival {
    start: u32,
    count: u32,
    rank: u32,
}

fn arrival_of(index: u32) -> Arrival {
    let words = words_of(arrivals[index][0]);
    let start = cell_starts[words.x];
    return Arrival(start, cell_starts[words.x + 1u] - start, words.y);
}
