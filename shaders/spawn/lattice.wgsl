// Spreads new balls so that none overlaps another. Their region is cut into cells that each hold the largest of them;
// cells that earlier balls or obstacles reach into are struck out, and each new ball takes a free cell of its own.

#import common/hash
#import common/workgroup
#import state/ball
#import state/store
#import state/walls
#import state/world
#import obstacles/query
#import spawn/random
#writes motions

struct Lattice {
    // In units.
    corner: vec2i,
    cell: vec2u,
    cells: vec2u,
    // What to take from an id to number the balls to place from 0.
    first_id: u32,
    // The free cells, as whole strides for each ball and 2⁻³² parts of one.
    stride: u32,
    stride_fraction: u32,
    // Their number if they are of several swarms, which must mix. Else 0.
    shuffled: u32,
}

var<uniform> lattice: Lattice;
// One for each cell, row by row. See the entry points.
var<storage, read_write> covers: array<atomic<u32>>;
var<storage, read_write> free_before: array<u32>;

// No stored position has this coordinate.
const LIFTED = 0x7fffffff;

// For all the new balls, before any is placed.
@compute @workgroup_size(WORKGROUP)
fn lift(@builtin(global_invocation_id) at: vec3u) {
    if at.x < batch.count {
        motions[batch.first_index + at.x][0] = pack_position(vec2(LIFTED));
    }
}

// For a batch of earlier balls: adds 1 where a ball starts in a row and takes it away after, so that a prefix sum
// gives the number of balls over each cell.
@compute @workgroup_size(WORKGROUP)
fn strike(@builtin(global_invocation_id) at: vec3u) {
    if at.x >= batch.count || unpack_position(motions[batch.first_index + at.x][0]).x == LIFTED {
        return;
    }
    let radius = radii[batch.first_index + at.x];
    let cell = vec2i(lattice.cell);
    let last = vec2i(lattice.cells) - 1;
    let centre = unpack_position(motions[batch.first_index + at.x][0]) - lattice.corner;
    let extent = extent_of(radius) - 1;
    if any((centre < -extent) | (centre - extent >= cell * (last + 1))) {
        return;
    }
    for (var row = max(centre.y - extent.y, 0) / cell.y; row <= min((centre.y + extent.y) / cell.y, last.y); row++) {
        let gap = f32(centre.y - clamp(centre.y, row * cell.y, (row + 1) * cell.y)) * world.px_per_unit.y;
        let half_chord = min(extent_of(sqrt(max(radius * radius - gap * gap, 0.0))).x, extent.x);
        let start = clamp((centre.x - half_chord) / cell.x, 0, last.x);
        let end = clamp((centre.x + half_chord) / cell.x, 0, last.x) + 1;
        atomicAdd(&covers[row * (last.x + 1) + start], 1u);
        atomicSub(&covers[row * (last.x + 1) + end], 1u);
    }
}

fn corner_of_cell(cell: u32) -> vec2i {
    return lattice.corner + bitcast<vec2i>(vec2(cell % lattice.cells.x, cell / lattice.cells.x) * lattice.cell);
}

// After that sum: marks the free cells, for a second sum.
@compute @workgroup_size(WORKGROUP)
fn mark_free(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let first = group.x * WORKGROUP * TURNS;
    for (var cell = first + local.x; cell < min(first + WORKGROUP * TURNS,
        lattice.cells.x * lattice.cells.y); cell += WORKGROUP) {
        let half_size = vec2f(lattice.cell / 2u) * world.px_per_unit;
        let is_taken = is_blocked(corner_of_cell(cell) + bitcast<vec2i>(lattice.cell / 2u), half_size, 0.0);
        free_before[cell] = u32(atomicLoad(&covers[cell + 1u]) == 0u && !is_taken);
    }
}

// The first free cell of this ball's share.
fn share_start(ball: u32) -> u32 {
    return ball * lattice.stride + high_product(ball, lattice.stride_fraction);
}

// A permutation of the numbers below a power of two, repeated until it gives one that a ball has.
fn shuffled(ball: u32) -> u32 {
    let bits = 32u - countLeadingZeros(lattice.shuffled);
    var number = ball;
    var is_wanted = lattice.shuffled != 0u;
    while is_wanted {
        for (var turn = 0u; turn < 3u; turn++) {
            number = (number * 0x9e3779b1u + 0x7feb352du) & ((1u << bits) - 1u);
            number ^= number >> ((bits + 1u) / 2u);
        }
        is_wanted = number >= lattice.shuffled;
    }
    return number;
}

// For a batch of the new balls.
@compute @workgroup_size(WORKGROUP)
fn settle(@builtin(global_invocation_id) at: vec3u) {
    if at.x >= batch.count {
        return;
    }
    // Not the draws that made the ball, or its place would follow its radius.
    seed_random(~(batch.first_id + at.x));
    let ball = shuffled(batch.first_id + at.x - lattice.first_id);
    let rank = share_start(ball) + random_below(share_start(ball + 1u) - share_start(ball));
    // The last cell with no more than `rank` free ones before it.
    var cell = 0u;
    for (var bit = 1u << 30u; bit != 0u; bit >>= 1u) {
        if cell + bit < lattice.cells.x * lattice.cells.y && free_before[cell + bit] <= rank {
            cell += bit;
        }
    }
    let low = corner_of_cell(cell);
    let index = batch.first_index + at.x;
    motions[index][0] = pack_position(random_position(low, low + vec2i(lattice.cell), radii[index]));
}
