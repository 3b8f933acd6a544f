// The force of a ball's listed contacts for each px of its outline. It is for the eye only.

@group(0) @binding(13) var<storage, read_write> pressures: array<f32>;

fn exchange(index: u32, in_chunk: u32) {
    pressures[in_chunk] = load_of(index).force / (6.2831853 * body_of(index).radius);
}
