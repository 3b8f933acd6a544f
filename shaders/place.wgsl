// Puts one ball somewhere, inside the walls, with a given velocity.

struct Placement {
    motion: Motion,
    // Within the chunk.
    index: u32,
    // 0 keeps its position.
    moves: u32,
}

@group(0) @binding(1) var<uniform> placement: Placement;
@group(0) @binding(2) var<storage, read_write> motions: array<Motion>;
@group(0) @binding(3) var<storage, read> radii: array<f32>;

@compute @workgroup_size(1)
fn place() {
    let wanted = placed_inside(placement.motion.position, radii[placement.index]);
    let position = select(motions[placement.index].position, wanted, placement.moves != 0u);
    motions[placement.index] = Motion(position, placement.motion.velocity);
}
