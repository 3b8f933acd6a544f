// Gives each tile its entries, in no order. The kernels run in the order in which they stand here.
//
// A tile's load is the number of balls that touch it. A ball adds to the loads of a whole rectangle of tiles by
// changing only its four corners in `steps`, which are then summed along the rows and down the columns. So a ball that
// fills the target costs no more than a small one.

#import common/workgroup
#import state/ball
#import state/spin
#import state/store
#import render/figure
#import render/tiles
#import render/view

var<uniform> chunk: Chunk;

// A bit for each ball that is in view and is no splat. `fill` leaves only those of the balls that need a quad.
var<storage, read_write> marks: array<u32>;
var<storage, read_write> steps: array<atomic<u32>>;
var<storage, read_write> loads: array<u32>;
// Where each tile's next entry goes.
var<storage, read_write> cursors: array<atomic<u32>>;
var<storage, read_write> entries: array<PackedEntry>;

// A ball on the target, and the tiles that it touches, from `first` up to but not including `end`.
struct Footprint {
    centre: vec2f,
    radius: f32,
    first: vec2u,
    end: vec2u,
}

fn footprint_of(index: u32) -> Footprint {
    let centre = on_screen(unpack_position(motions[index][0]));
    let radius = radii[index] * view.zoom;
    let extent = extent_on_screen(radius, looks[index]);
    let grid = vec2f(grid_size());
    let first = clamp(floor((centre - extent) / f32(TILE_SIDE)), vec2(0.0), grid);
    let end = clamp(ceil((centre + extent) / f32(TILE_SIDE)), first, grid);
    return Footprint(centre, radius, pixel_at(first + 0.5), pixel_at(end + 0.5));
}

// Tiles paint only small balls of a plain colour, whose angle does not show.
fn is_for_quads(index: u32, radius: f32) -> bool {
    let shows_angle = HAS_SPIN && (radius > MAX_UNMARKED_RADIUS || shape_of(looks[index]) != CIRCLE);
    return radius > MAX_TILED_RADIUS || shows_angle || (HAS_IMAGES && image_of(looks[index]) != 0u);
}

// Takes one word of marks.
@compute @workgroup_size(WORKGROUP)
fn tally(@builtin(global_invocation_id) at: vec3u) {
    if at.x >= arrayLength(&marks) {
        return;
    }
    for (var bits = marks[at.x]; bits != 0u; bits &= bits - 1u) {
        let index = 32u * at.x + firstTrailingBit(bits);
        let ball = footprint_of(index);
        // Overloading a tile leaves it to quads.
        let load = select(1u, MAX_LOAD + 1u, is_for_quads(index, ball.radius));
        atomicAdd(&steps[tile_index(ball.first)], load);
        atomicSub(&steps[tile_index(vec2(ball.end.x, ball.first.y))], load);
        atomicSub(&steps[tile_index(vec2(ball.first.x, ball.end.y))], load);
        atomicAdd(&steps[tile_index(ball.end)], load);
    }
}

// Takes one column, after a prefix sum over `steps`. Each row's steps cancel out, so that one sum has summed every row.
@compute @workgroup_size(WORKGROUP)
fn sum_columns(@builtin(global_invocation_id) at: vec3u) {
    if at.x >= grid_size().x {
        return;
    }
    var load = 0u;
    for (var row = 0u; row < grid_size().y; row++) {
        let tile = tile_index(vec2(at.x, row));
        // The prefix sum at a tile leaves out the tile's own step.
        load += atomicLoad(&steps[tile + 1u]);
        loads[tile] = load;
        atomicStore(&cursors[tile], select(0u, load, load <= MAX_LOAD));
    }
}

// Takes one tile, after a prefix sum over `cursors`.
@compute @workgroup_size(WORKGROUP)
fn allot(@builtin(global_invocation_id) at: vec3u) {
    if at.x >= arrayLength(&loads) {
        return;
    }
    let load = loads[at.x];
    if load > MAX_LOAD || atomicLoad(&cursors[at.x]) + load > arrayLength(&entries) {
        atomicStore(&cursors[at.x], LEFT_TO_QUADS);
        loads[at.x] = 0u;
    }
}

// Enters a ball in its tiles. Returns whether any of them is left to quads.
fn enter(index: u32) -> bool {
    let ball = footprint_of(index);
    if is_for_quads(index, ball.radius) {
        return true;
    }
    let look = looks[index];
    var entry = Entry(chunk.first_id + index, vec2f(), ball.radius, shape_of(look), color_of(look));
    var needs_quad = false;
    var tile = ball.first;
    while all(tile < ball.end) {
        let slot = atomicAdd(&cursors[tile_index(tile)], 1u);
        needs_quad |= slot >= LEFT_TO_QUADS;
        if slot < LEFT_TO_QUADS {
            entry.centre = ball.centre - vec2f(vec2i(tile * TILE_SIDE));
            entries[slot] = pack_entry(entry);
        }
        tile = select(vec2(ball.first.x, tile.y + 1u), vec2(tile.x + 1u, tile.y), tile.x + 1u < ball.end.x);
    }
    return needs_quad;
}

// Takes one word of marks.
@compute @workgroup_size(WORKGROUP)
fn fill(@builtin(global_invocation_id) at: vec3u) {
    if at.x >= arrayLength(&marks) {
        return;
    }
    var kept = 0u;
    for (var bits = marks[at.x]; bits != 0u; bits &= bits - 1u) {
        let bit = firstTrailingBit(bits);
        kept |= u32(enter(32u * at.x + bit)) << bit;
    }
    marks[at.x] = kept;
}
