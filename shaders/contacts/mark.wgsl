// Marks the balls that have not been erased, for a prefix sum that gives them their new indices.

@group(0) @binding(5) var<storage, read> radii: array<f32>;
@group(0) @binding(6) var<storage, read_write> marks: array<u32>;

fn exchange(index: u32, in_chunk: u32) {
    marks[index] = u32(is_there(radii[in_chunk]));
}
