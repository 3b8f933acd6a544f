// Copies motions to the store.

@group(0) @binding(5) var<storage, read_write> stored_motions: array<PackedMotion>;
@group(0) @binding(6) var<storage, read> motions: array<PackedMotion>;

fn exchange(index: u32, in_chunk: u32) {
    stored_motions[in_chunk] = motions[index];
}
