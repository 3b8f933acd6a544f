// Marks the balls that have not been erased, for a prefix sum that gives them their new indices.

@group(0) @binding(8) var<storage, read_write> cells: array<u32>;
@group(0) @binding(13) var<storage, read> stored_radii: array<f32>;

fn exchange(index: u32, in_chunk: u32) {
    cells[index] = u32(is_there(stored_radii[in_chunk]));
}
