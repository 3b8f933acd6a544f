// Sorts each tile's entries by id, and paints its pixels from the top ball down until nothing more can show through.
//
// A tile has as many invocations as it has columns. They share nothing, so there are no barriers.

#import common/pair
#import render/figure
#import render/tiles
#import render/view

// How many tiles a workgroup takes, and how many of them it takes at once.
const TILES_PER_GROUP = #host;
override TILES_AT_ONCE = 8u;
// A pixel with this much cover hides what is beneath it, to less than a step of an 8-bit colour.
const OPAQUE = 0.9999;

// The number of each tile's entries, and the slot after its last.
var<storage, read> loads: array<u32>;
var<storage, read> cursors: array<u32>;
var<storage, read> entries: array<PackedEntry>;
// The slots of each tile's entries, from the highest id down.
var<storage, read_write> order: array<u32>;
// Premultiplied colours, with 16 bits a channel.
var<storage, read_write> painted: array<Pair>;

// The first tile of an invocation. With one tile at once, this lets a compiler see that all lanes load the same entry.
fn first_tile(group: vec3u, local: vec3u) -> u32 {
    return group.x * TILES_PER_GROUP + select(local.y, 0u, TILES_AT_ONCE == 1u);
}

fn end_tile(group: vec3u) -> u32 {
    return min((group.x + 1u) * TILES_PER_GROUP, arrayLength(&loads));
}

fn id_in(slot: u32) -> u32 {
    return words_of(entries[slot][0]).x;
}

// An entry's place is the number of entries with a higher id. A lane counts that for four entries at a time.
fn sort_tile(tile: u32, lane: u32) {
    let end = cursors[tile];
    let start = end - loads[tile];
    for (var first = start; first < end; first += 4u * TILE_SIDE) {
        // Slots past the end stand in for the last one, and write the same result as it does.
        let slots = min(first + lane + vec4(0u, 1u, 2u, 3u) * TILE_SIDE, vec4(end - 1u));
        let ids = vec4(id_in(slots.x), id_in(slots.y), id_in(slots.z), id_in(slots.w));
        var places = vec4(start);
        for (var other = start; other < end; other++) {
            places += vec4u(vec4(id_in(other)) > ids);
        }
        order[places.x] = slots.x;
        order[places.y] = slots.y;
        order[places.z] = slots.z;
        order[places.w] = slots.w;
    }
}

@compute @workgroup_size(TILE_SIDE, TILES_AT_ONCE)
fn sort(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    for (var tile = first_tile(group, local); tile < end_tile(group); tile += TILES_AT_ONCE) {
        sort_tile(tile, local.x);
    }
}

fn pixel_over(pixel: vec4f, middle: vec2f, ball: Entry, shape: u32) -> vec4f {
    return pixel + (1.0 - pixel.a) * figure_at(middle - ball.centre, ball.radius, shape, ball.color);
}

// Puts a ball beneath four pixels of a column, the first of which has its middle at `top`.
fn four_over(pixels: mat4x4f, top: vec2f, ball: Entry, shape: u32) -> mat4x4f {
    return mat4x4(
        pixel_over(pixels[0], top, ball, shape),
        pixel_over(pixels[1], top + vec2(0.0, 1.0), ball, shape),
        pixel_over(pixels[2], top + vec2(0.0, 2.0), ball, shape),
        pixel_over(pixels[3], top + vec2(0.0, 3.0), ball, shape)
    );
}

fn is_opaque(pixels: mat4x4f) -> bool {
    return min(min(pixels[0].a, pixels[1].a), min(pixels[2].a, pixels[3].a)) >= OPAQUE;
}

fn store_pixel(tile: u32, within: vec2u, pixel: vec4f) {
    painted[painted_index(tile, within)] = pair_of(pack_halves(saturate(pixel) * 65535.0));
}

fn store_four(tile: u32, top: vec2u, pixels: mat4x4f) {
    store_pixel(tile, top, pixels[0]);
    store_pixel(tile, top + vec2(0u, 1u), pixels[1]);
    store_pixel(tile, top + vec2(0u, 2u), pixels[2]);
    store_pixel(tile, top + vec2(0u, 3u), pixels[3]);
}

// The column is unrolled by hand, so that its pixels stay in registers.
fn paint_column(tile: u32, column: u32) {
    const_assert TILE_SIDE == 8u;
    let upper_top = vec2(f32(column) + 0.5, 0.5);
    let lower_top = upper_top + vec2(0.0, 4.0);
    var upper = mat4x4f();
    var lower = mat4x4f();
    let end = cursors[tile];
    for (var place = end - loads[tile]; (place < end) & !(is_opaque(upper) & is_opaque(lower)); place++) {
        let ball = unpack_entry(entries[order[place]]);
        // Naming the usual shape spares the work for the others.
        if ball.shape == CIRCLE {
            upper = four_over(upper, upper_top, ball, CIRCLE);
            lower = four_over(lower, lower_top, ball, CIRCLE);
        } else {
            upper = four_over(upper, upper_top, ball, ball.shape);
            lower = four_over(lower, lower_top, ball, ball.shape);
        }
    }
    store_four(tile, vec2(column, 0u), upper);
    store_four(tile, vec2(column, 4u), lower);
}

@compute @workgroup_size(TILE_SIDE, TILES_AT_ONCE)
fn paint(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    for (var tile = first_tile(group, local); tile < end_tile(group); tile += TILES_AT_ONCE) {
        paint_column(tile, local.x);
    }
}
