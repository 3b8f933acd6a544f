// The layout of the broad phase's grid. It has one level for each size class, all hashed into one table whose size
// follows the number of balls. Cells of a row have consecutive keys, so any run of them is one run of the sorted
// entries.
//
// The grid has each ball at an anchor, with a circle about it that holds its path. No circle reaches more than a skin
// past the level's largest radius. A ball that would stray further from its cell is anchored again in a second table,
// of linked lists, which can take balls in the middle of a step.

#import common/hash
#import common/pair
#import contacts/balls
#import contacts/step

// Places are the grid's integer coordinates. A cell is 2 to this power places wide, and a cell of the second table is
// twice as wide.
const PLACE_BITS = #host;
const PLACE_MASK = (1 << PLACE_BITS) - 1;
// The most balls in a cell: several times what fits without overlap. A fuller cell is left out of all searches, which
// bounds their work.
const FULL_CELL = 128u;

// A path that is too long for one anchor is cut into legs. Each reaches this share of the skin to either side of its
// anchor.
const LEG_SHARE = #host;

// With one level, the code for others is compiled out.
override HAS_LEVELS = true;

fn level_count() -> u32 {
    return select(1u, step.level_count, HAS_LEVELS);
}

// The level that holds balls of this radius. It loops over all levels, because a load from a uniform is far cheaper
// when its index is the same for all invocations.
fn level_for(radius: f32) -> Level {
    var own = step.levels[0];
    for (var level = 1u; level < level_count(); level++) {
        if radius > step.levels[level].radii.x {
            own = step.levels[level];
        }
    }
    return own;
}

fn is_on(level: Level, radius: f32) -> bool {
    return !HAS_LEVELS || ((radius > level.radii.x) & (radius <= level.radii.y));
}

// Converts a position to a place. It works in integers, because a float cannot tell neighbouring cells apart at the far
// end of a large world.
fn place_in(level: Level, position: vec2i) -> vec2i {
    let from_corner = bitcast<vec2u>(position) ^ vec2(0x80000000u);
    return bitcast<vec2i>(vec2(high_product(from_corner.x, level.scale.x), high_product(from_corner.y, level.scale.y)));
}

// The number of places in a px. Places are square but for rounding, and this takes the larger of the two axes' values.
fn places_per_px(level: Level) -> f32 {
    return 1.0 / min(level.px_per_place.x, level.px_per_place.y);
}

// A cell's hash key, before it is masked to the table's size.
fn key_of(level: Level, cell: vec2i) -> u32 {
    return level.first_key + bitcast<u32>(cell.x) + bitcast<u32>(cell.y) * level.row_stride;
}

// A flag in a list head of the second table: this cell or one beside it holds a ball. So one load tells most searches
// that they can skip that table.
const STRAY_NEAR = 0x80000000u;

fn head_key_of(level: Level, coarse_cell: vec2i) -> u32 {
    return level.first_key + bitcast<u32>(coarse_cell.x) + bitcast<u32>(coarse_cell.y) * 0x9e3779b1u;
}

// The low 16 bits of each coordinate, which tell a place from any other within 512 cells.
fn pack_place(place: vec2i) -> u32 {
    let bits = bitcast<vec2u>(place);
    return (bits.x & 0xffffu) | (bits.y << 16u);
}

// In places, from `place` to the nearest one that packs to `packed`.
fn places_to(packed: u32, place: vec2i) -> vec2i {
    let bits = bitcast<vec2u>(place);
    return bitcast<vec2i>((vec2(packed, packed >> 16u) - bits) << vec2(16u)) >> vec2(16u);
}

// An entry of the grid is two words. The first is the ball's index, with the code of its extent in the bits above, and
// the second is its packed anchor. The extent is the radius of a circle about the anchor that holds the ball along its
// path. This is the code of the widest extent, which holds a ball anywhere within the skin.
const WIDEST = 63u << INDEX_BITS;

// The stamp by which a ball finds its own entry: the slot plus one, and above that the two low bits of each coordinate
// of the cell.
fn stamp_for(slot: u32, anchor: u32) -> u32 {
    let cell = (vec2(anchor, anchor >> 16u) >> vec2(PLACE_BITS)) & vec2(3u);
    return (slot + 1u) | ((cell.x | (cell.y << 2u)) << INDEX_BITS);
}

// Recovers the cell of a stamp, given a cell that is at most one away.
fn cell_near(stamp: u32, near: vec2i) -> vec2i {
    let bits = bitcast<vec2i>(vec2(stamp) >> vec2(INDEX_BITS, INDEX_BITS + 2u));
    return near + ((bits - near + 1) & vec2(3)) - 1;
}

// The extent, in px, for a path whose ends are within `half_length` of the anchor. A small margin covers its bend.
fn extent_for(radius: f32, half_length: f32) -> f32 {
    return radius + half_length + 0.05 * step.small_radius;
}

fn extent_unit(level: Level) -> f32 {
    return (level.radii.y + level.skin) / 64.0;
}

fn extent_bits(level: Level, extent: f32) -> u32 {
    return u32(nearest_small(min(extent / extent_unit(level) - 0.5, 63.0))) << INDEX_BITS;
}

// Decodes an entry's extent, in multiples of `extent_unit`. It is no less than the extent that was encoded.
fn extent_in(word: u32) -> f32 {
    return f32(i32(word >> INDEX_BITS) + 1);
}
