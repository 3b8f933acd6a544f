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
    // Subtracting this from an id numbers the new balls from 0.
    first_id: u32,
    // The number of free cells for each new ball: its whole part.
    stride: u32,
    // The fractional part of that number, in units of 2⁻³².
    stride_fraction: u32,
    // The number of new balls if they belong to several swarms, which must be mixed. Otherwise 0.
    shuffled: u32,
}

var<uniform> lattice: Lattice;
// Both buffers have an element for each cell, row by row. This one counts the earlier balls that cover the cell.
var<storage, read_write> covers: array<atomic<u32>>;
// After its prefix sum, this holds the number of free cells before each cell.
var<storage, read_write> free_before: array<u32>;

// Marks a ball that has not been placed yet. No real position has this coordinate.
const LIFTED = 0x7fffffff;

// Marks a batch of the new balls as not placed. It runs for all of them before any is placed.
@compute @workgroup_size(WORKGROUP)
fn lift(@builtin(global_invocation_id) at: vec3u) {
    if at.x < batch.count {
        motions[batch.first_index + at.x][0] = pack_position(vec2(LIFTED));
    }
}

// Strikes out the cells under a batch of earlier balls. In each row it adds 1 at a ball's first cell and subtracts 1
// after its last, so that a prefix sum gives the number of balls over each cell.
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

// Runs after the prefix sum of `covers`, and marks the free cells for a second prefix sum.
@compute @workgroup_size(WORKGROUP)
fn mark_free(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let first = group.x * WORKGROUP * TURNS;
    for (var cell = first + local.x;
        cell < min(first + WORKGROUP * TURNS, lattice.cells.x * lattice.cells.y); cell += WORKGROUP) {
        let half_size = vec2f(lattice.cell / 2u) * world.px_per_unit;
        let is_taken = is_blocked(corner_of_cell(cell) + bitcast<vec2i>(lattice.cell / 2u), half_size, 0.0);
        free_before[cell] = u32(atomicLoad(&covers[cell + 1u]) == 0u && !is_taken);
    }
}

// Each new ball has a share of the free cells to choose from. This is the rank of the first in its share.
fn share_start(ball: u32) -> u32 {
    return ball * lattice.stride + high_product(ball, lattice.stride_fraction);
}

// Permutes the new balls' numbers by cycle walking: a permutation of the numbers below a power of two is repeated until
// the result is in range.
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

// Puts each ball of a batch of the new balls in a free cell of its share.
@compute @workgroup_size(WORKGROUP)
fn settle(@builtin(global_invocation_id) at: vec3u) {
    if at.x >= batch.count {
        return;
    }
    // The seed differs from the one that made the ball, or its position would be correlated with its radius.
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
