// Writes a sprung ball's new Verlet list. A contact that was in the old list keeps its rest length, its tangential
// spring and its twist.

#import common/pair
#import contacts/balls
#import contacts/notes
#import contacts/step
#import contacts/springs/contact
#import contacts/springs/roll

// A flag above the index of a neighbour that gets a wide entry.
const WIDE = 1u << INDEX_BITS;

// The neighbours to list, sorted from the highest down. A search finds them in an arbitrary order, which would make the
// sum of their forces unrepeatable. No loop indexes this array, so that it stays in registers.
var<private> chosen: array<vec4u, 3>;

// Inserts a neighbour into `chosen`, keeping it sorted.
fn choose(neighbour: u32) {
    chosen = array(
        max(chosen[0], min(vec4(neighbour, chosen[0].xyz), vec4(neighbour))),
        max(chosen[1], min(vec4(chosen[0].w, chosen[1].xyz), vec4(neighbour))),
        max(chosen[2], min(vec4(chosen[1].w, chosen[2].xyz), vec4(neighbour))),
    );
}

fn next_chosen() -> u32 {
    let neighbour = chosen[0].x;
    chosen = array(vec4(chosen[0].yzw, chosen[1].x), vec4(chosen[1].yzw, chosen[2].x), chosen[2].yzww);
    return neighbour;
}

// The list of the last step: the first and the second word of each slot. A first word that is not in use is NOBODY.
var<private> old_firsts: array<vec4u, 3>;
var<private> old_seconds: array<vec4u, 3>;
var<private> old_twists: array<vec4i, 3>;
var<private> old_compact: u32;

fn load_old(index: u32, memory: Memory, quarter: u32) {
    let slots = 4u * quarter + vec4(0u, 1u, 2u, 3u);
    let is_used = (slots < vec4(memory.compact)) | (slots + 2u * memory.wide >= vec4(SLOTS));
    old_firsts[quarter] = vec4(NOBODY);
    // Without this reset, registers would carry the previous ball's words through this ball's search.
    old_seconds[quarter] = vec4(0u);
    old_twists[quarter] = vec4(0);
    if any(is_used) {
        if HAS_ROLLING {
            old_twists[quarter] = four_twists(index, quarter);
        }
        let low = vec4(words_of(lists[compact_slot(index, slots.x)]), words_of(lists[compact_slot(index, slots.y)]));
        let high = vec4(words_of(lists[compact_slot(index, slots.z)]), words_of(lists[compact_slot(index, slots.w)]));
        old_firsts[quarter] = select(vec4(NOBODY), vec4(low.xz, high.xz), is_used);
        old_seconds[quarter] = vec4(low.yw, high.yw);
    }
}

fn compact_among(quarter: u32, other: u32) -> vec2u {
    let is_it = ((old_firsts[quarter] & vec4(NOBODY)) == vec4(other))
        & (4u * quarter + vec4(0u, 1u, 2u, 3u) < vec4(old_compact));
    let firsts = select(vec4(0u), old_firsts[quarter], is_it);
    let seconds = select(vec4(0u), old_seconds[quarter], is_it);
    return vec2(firsts.x | firsts.y | firsts.z | firsts.w, seconds.x | seconds.y | seconds.z | seconds.w);
}

fn remembered_compact(other: u32) -> vec2u {
    return vec2(other, 0u) | compact_among(0u, other) | compact_among(1u, other) | compact_among(2u, other);
}

fn wide_among(quarter: u32, other: u32) -> vec4u {
    let firsts = old_firsts[quarter];
    let seconds = old_seconds[quarter];
    let is_it = (firsts.xz == vec2(other)) & (4u * quarter + vec2(0u, 2u) >= vec2(old_compact));
    return select(vec4(0u), vec4(other, seconds.x, firsts.y, seconds.y), is_it.x)
        | select(vec4(0u), vec4(other, seconds.z, firsts.w, seconds.w), is_it.y);
}

fn remembered_wide(other: u32) -> vec4u {
    return vec4(other, 0u, 0u, 0u) | wide_among(0u, other) | wide_among(1u, other) | wide_among(2u, other);
}

fn twist_among(quarter: u32, other: u32, is_wide: bool) -> i32 {
    let is_compact = 4u * quarter + vec4(0u, 1u, 2u, 3u) < vec4(old_compact);
    let as_compact = is_compact & ((old_firsts[quarter] & vec4(NOBODY)) == vec4(other));
    let as_wide = !is_compact & vec4(true, false, true, false) & (old_firsts[quarter] == vec4(other));
    return dot(select(vec4(0), old_twists[quarter], select(as_compact, as_wide, is_wide)), vec4(1));
}

fn remembered_twist(other: u32, is_wide: bool) -> f32 {
    let count = twist_among(0u, other, is_wide) + twist_among(1u, other, is_wide) + twist_among(2u, other, is_wide);
    return f32(count) * TWIST_UNIT;
}

// Writes the first `count` of the chosen neighbours as the ball's list.
fn write_list(index: u32, count: u32) {
    var memory = memory_of(index);
    const_assert SLOTS == 12u;
    load_old(index, memory, 0u);
    load_old(index, memory, 1u);
    load_old(index, memory, 2u);
    old_compact = memory.compact;
    memory.compact = 0u;
    memory.wide = 0u;
    while memory.compact + memory.wide < count {
        let neighbour = next_chosen();
        if neighbour < WIDE {
            lists[compact_slot(index, memory.compact)] = pair_of(remembered_compact(neighbour));
            set_twist(index, memory.compact, remembered_twist(neighbour, false));
            memory.compact++;
        } else {
            set_wide_words(index, memory.wide, remembered_wide(neighbour - WIDE));
            set_twist(index, slot_of_wide(memory.wide), remembered_twist(neighbour - WIDE, true));
            memory.wide++;
        }
    }
    set_memory(index, memory);
}
