// Copies motions to the store.

@group(0) @binding(13) var<storage, read_write> stored_motions: array<PackedMotion>;

fn exchange(index: u32, in_chunk: u32) {
    stored_motions[in_chunk] = pack_motion(motion_of(index));
}
