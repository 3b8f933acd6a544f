// Rebuilds each ball's neighbour list in place. Contacts that carry a force stay, with what they remember.

@group(0) @binding(3) var<storage, read> cell_starts: array<u32>;
@group(0) @binding(4) var<storage, read> sorted: array<Marker>;
@group(0) @binding(5) var<storage, read> motions: array<PackedMotion>;
@group(0) @binding(6) var<storage, read_write> bodies: array<Pair>;
@group(0) @binding(7) var<storage, read_write> statuses: array<Pair>;
@group(0) @binding(8) var<storage, read_write> lists: array<Pair>;

// The entries so far, which goes past SLOTS if there are too many.
var<private> count: u32;
var<private> kept_count: u32;

// A stack of indices that stays in registers, because it is only ever shifted.
alias Stack = array<vec4u, 3>;
const_assert SLOTS == 12u;
const EMPTY = Stack(vec4(NOBODY), vec4(NOBODY), vec4(NOBODY));

var<private> kept: Stack;
var<private> fresh: Stack;

fn pushed_if(wanted: bool, stack: Stack, index: u32) -> Stack {
    return Stack(
        select(stack[0], vec4(index, stack[0].xyz), wanted),
        select(stack[1], vec4(stack[0].w, stack[1].xyz), wanted),
        select(stack[2], vec4(stack[1].w, stack[2].xyz), wanted),
    );
}

fn popped(stack: Stack) -> Stack {
    return Stack(vec4(stack[0].yzw, stack[1].x), vec4(stack[1].yzw, stack[2].x), vec4(stack[2].yzw, NOBODY));
}

fn is_kept(index: u32) -> bool {
    return any((kept[0] == vec4(index)) | (kept[1] == vec4(index)) | (kept[2] == vec4(index)));
}

// Moves the contacts with a force to the front.
fn keep_loaded(in_slab: u32) {
    var entries: array<Pair, SLOTS>;
    for (var at = 0u; at < SLOTS; at++) {
        entries[at] = lists[slot_of(in_slab, at)];
    }
    var ended = false;
    for (var at = 0u; at < SLOTS; at++) {
        let contact = unpack_contact(entries[at]);
        ended |= contact.other == NOBODY;
        let stays = !ended & (contact.force > 0.0);
        if stays & (count != at) {
            lists[slot_of(in_slab, count)] = entries[at];
        }
        kept[at / 4u][at % 4u] = select(NOBODY, contact.other, stays);
        count += u32(stays);
    }
}

struct Search {
    in_slab: u32,
    // The ball's radius and the skin.
    reach: f32,
    level: Level,
    place: vec2i,
}

fn is_near(search: Search, marker: Marker) -> bool {
    return is_on(search.level, marker) & (marked_index(marker) != slab.first_id + search.in_slab)
        & may_be_within(search.reach, search.level, search.place, marker);
}

fn four_markers(block: Block, first: u32) -> array<Marker, 4> {
    return array(marker_in(block, first), marker_in(block, first + 1u), marker_in(block, first + 2u),
        marker_in(block, first + 3u));
}

// The first `real` of them are the block's.
fn consider_four(search: Search, markers: array<Marker, 4>, real: i32) {
    let others = vec4(marked_index(markers[0]), marked_index(markers[1]), marked_index(markers[2]),
        marked_index(markers[3]));
    let near = vec4(is_near(search, markers[0]), is_near(search, markers[1]), is_near(search, markers[2]),
        is_near(search, markers[3]));
    var wanted = near & (vec4(real) > vec4(0, 1, 2, 3));
    if kept_count > 0u {
        wanted &= !vec4(is_kept(others.x), is_kept(others.y), is_kept(others.z), is_kept(others.w));
    }
    for (var at = 0; at < 4; at++) {
        fresh = pushed_if(wanted[at], fresh, others[at]);
        count += u32(wanted[at]);
    }
}

fn append_near(in_slab: u32, position: vec2i, radius: f32, skin: f32) {
    for (var at = 0u; at < step.grid.level_count; at++) {
        let level = step.grid.levels[at];
        let search = Search(in_slab, radius + skin, level, place_in(level, position));
        let block = block_around(level, search.place);
        let end = select(0u, block.ends.z, radius <= level.radii.y);
        for (var number = 0u; (number < end) & (count <= SLOTS); number += 8u) {
            let markers = array(four_markers(block, number), four_markers(block, number + 4u));
            consider_four(search, markers[0], i32(end - number));
            consider_four(search, markers[1], i32(end - number) - 4);
        }
    }
}

fn visit(in_slab: u32) {
    let index = slab.first_id + in_slab;
    let position = bitcast<vec2i>(words_of(motions[index][0]));
    var body = unpack_body(bodies[index]);
    var status = unpack_status(statuses[index]);

    count = 0u;
    kept = EMPTY;
    // A ball without forces has nothing to keep. That covers a list that was never written.
    if (status.pressed_for > 0u) & !body.crowded {
        keep_loaded(in_slab);
    }
    // A ball with too many neighbours gives up the furthest. From the next tick on, lists are rebuilt before one of
    // those could touch it.
    kept_count = count;
    count = SLOTS + 1u;
    let whole_skin = select(step.grid.skin, step.grid.pressed_skin, body.pressed);
    for (var skin = whole_skin; (count > SLOTS) & (skin >= step.grid.least_skin); skin *= 0.5) {
        status.trimmed = skin < whole_skin;
        count = kept_count;
        fresh = EMPTY;
        append_near(in_slab, position, body.radius, skin);
    }

    if body.crowded != (count > SLOTS) {
        body.crowded = !body.crowded;
        bodies[index] = pack_body(body);
    }
    // Under the fresh indices are the NOBODYs that end the list. A crowded ball's list is not used.
    for (var at = kept_count; at <= clamp(count, PADDED_SLOTS - 1u, SLOTS - 1u); at++) {
        lists[slot_of(in_slab, at)] = pair_of(vec2(fresh[0].x, 0u));
        fresh = popped(fresh);
    }
    status.travel = 0.0;
    statuses[index] = pack_status(status);
}
