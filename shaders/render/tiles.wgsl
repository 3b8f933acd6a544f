// The target as a grid of square tiles, each with an entry for every ball that touches it.
//
// A tile is either painted whole by paint.wgsl, or left whole to quads: if a large ball or one with an image touches
// it, if too many balls do, or if its entries do not fit. No pixel is drawn both ways, so the highest id is on top
// whatever the sizes.

#import common/pair
#import render/view

// In pixels.
const TILE_SIDE = #host;
// A tile that a ball with a larger radius touches is left to quads.
const MAX_TILED_RADIUS = #host;
// The most entries of a tile. Sorting them takes time in the square of their number.
const MAX_LOAD = 256u;
// A tile's cursor is at least this if the tile is left to quads.
const LEFT_TO_QUADS = 1u << 31u;

// A ball as a tile sees it.
struct Entry {
    id: u32,
    // From the tile's top left corner.
    centre: vec2f,
    radius: f32,
    shape: u32,
    color: vec3f,
}

// The id and the centre, then the colour, the radius and the shape. An entry holds all that is needed to draw its ball,
// because the balls of a tile can be in any chunks.
alias PackedEntry = array<Pair, 2>;

// A packed centre or radius counts in this many steps a pixel. The centre counts from CENTRE_ORIGIN.
const STEPS = 1024.0;
const CENTRE_ORIGIN = -32.0;
// The packed shape counts in this many steps of the radius, which is more than any radius has.
const SHAPE_STEP = 16384.0;

fn pack_entry(entry: Entry) -> PackedEntry {
    let centre = pack_halves(vec4((entry.centre - CENTRE_ORIGIN) * STEPS, 0.0, 0.0)).x;
    let outline = max(entry.radius * STEPS, 1.0) + f32(entry.shape) * SHAPE_STEP;
    return PackedEntry(pair_of(vec2(entry.id, centre)), pair_of(pack_halves(vec4(entry.color * 65535.0, outline))));
}

fn unpack_entry(packed: PackedEntry) -> Entry {
    let place = words_of(packed[0]);
    let look = halves_of(words_of(packed[1]));
    let shape = words_of(packed[1]).y / (u32(SHAPE_STEP) << 16u);
    let radius = (look.a - f32(shape) * SHAPE_STEP) / STEPS;
    return Entry(place.x, halves_of(place).zw / STEPS + CENTRE_ORIGIN, radius, shape, look.rgb * (1.0 / 65535.0));
}

// The number of columns and rows of tiles.
fn grid_size() -> vec2u {
    return (view.size + TILE_SIDE - 1u) / TILE_SIDE;
}

fn tile_index(tile: vec2u) -> u32 {
    return tile.y * grid_size().x + tile.x;
}

// The painted pixels are kept tile after tile, and row after row within each.
fn painted_index(tile: u32, within: vec2u) -> u32 {
    return (tile * TILE_SIDE + within.y) * TILE_SIDE + within.x;
}
