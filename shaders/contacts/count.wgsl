// The first step of sorting the balls by cell: how many each cell has.

@group(0) @binding(3) var<storage, read> motions: array<PackedMotion>;
@group(0) @binding(4) var<storage, read> bodies: array<Pair>;
// Counts, which a prefix sum turns into starts for rank.wgsl.
@group(0) @binding(5) var<storage, read_write> cell_counts: array<atomic<u32>>;
// Each ball's key, and its rank in the order in which the GPU happened to count; then its marker.
@group(0) @binding(6) var<storage, read_write> arrivals: array<array<Pair, 2>>;

fn visit(in_slab: u32) {
    let index = slab.first_id + in_slab;
    let position = bitcast<vec2i>(words_of(motions[index][0]));
    let radius = unpack_body(bodies[index]).radius;
    let level = level_for(radius);
    let key = key_at(level, place_in(level, position)) & step.grid.key_mask;
    let rank = atomicAdd(&cell_counts[key], 1u);
    if rank >= FULL_CELL {
        atomicSub(&cell_counts[key], 1u);
    }
    arrivals[index] = array(pair_of(vec2(key, rank)), marker_for(index, position, radius));
}
