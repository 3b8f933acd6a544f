// Rebuilds each sprung ball's list of the sprung balls that it may touch in this step. Contacts keep what they
// remember.
//
// A ball with too many neighbours lists only the closest, and publishes its cutoff. update.wgsl then drops each contact
// that is past either ball's cutoff, so forces stay equal and opposite.

// As a share of the smaller radius: the gap up to which a pair is listed, on top of what it closes in the step.
const LIST_SKIN = 0.3;
const MOST_TRIES = 8u;

struct Lister {
    index: u32,
    radius: f32,
    inverse_mass: f32,
    shown: vec2i,
    velocity: vec2f,
    free_slots: u32,
    cutoff: f32,
}

struct Found {
    compact: u32,
    wide: u32,
    touching: u32,
    // Of their closeness.
    sum: f32,
    furthest: f32,
}

var<private> own: Lister;
var<private> found: Found;
// The list of the last step: the first and the second word of each slot. A first word that is not in use is NOBODY. No
// loop goes through them, so that they stay in registers.
var<private> old_firsts: array<vec4u, 3>;
var<private> old_seconds: array<vec4u, 3>;
var<private> old_compact: u32;

fn load_old(index: u32, memory: Memory, quarter: u32) {
    let slots = 4u * quarter + vec4(0u, 1u, 2u, 3u);
    let is_used = (slots < vec4(memory.compact)) | (slots + 2u * memory.wide >= vec4(SLOTS));
    old_firsts[quarter] = vec4(NOBODY);
    if any(is_used) {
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

fn meet(level: Level, other: u32) {
    let body = body_of(other);
    let offset = vec2f(shown_of(0u, other) - own.shown) * step.px_per_fine;
    let distance = length(offset);
    let closing = -dot(offset, listed_velocity(velocity_of(other), level) - own.velocity) / max(distance, 1e-30);
    let smaller = min(own.radius, body.radius);
    let gap = distance - (own.radius + body.radius);
    let closeness = closeness_of(own.index, other, gap, smaller);
    var is_wanted = has(body, SPRUNG) & is_on(level, body.radius) & (closeness < own.cutoff)
        & (gap < LIST_SKIN * smaller + max(closing, 0.0) * step.duration);
    var is_wide = !is_on(level, own.radius);
    if step.heavy_below > 0.0 {
        let inverse_mass = inertia_of(other, body).inverse_mass;
        is_wanted &= is_wide | (inverse_mass <= own.inverse_mass * PEER_MASS_RATIO);
        is_wide |= own.inverse_mass > inverse_mass * PEER_MASS_RATIO;
    }
    if is_wanted {
        found.compact += u32(!is_wide);
        found.wide += u32(is_wide);
        found.touching += u32(gap < 0.0);
        found.sum += closeness;
        found.furthest = max(found.furthest, closeness);
        if found.compact + 2u * found.wide <= own.free_slots {
            if is_wide {
                set_wide_words(own.index, found.wide - 1u, remembered_wide(other));
            } else {
                lists[compact_slot(own.index, found.compact - 1u)] = pair_of(remembered_compact(other));
            }
        }
    }
}

fn visit(index: u32) {
    let body = body_of(index);
    if !has(body, SPRUNG) {
        return;
    }
    var memory = memory_of(index);
    const_assert SLOTS == 12u;
    load_old(index, memory, 0u);
    load_old(index, memory, 1u);
    load_old(index, memory, 2u);
    old_compact = memory.compact;
    let free_slots = SLOTS - select(0u, 2u * step.reserved_planes, has(body, NEAR_SURFACE));
    let velocity = listed_velocity(velocity_of(index), level_for(body.radius));
    own = Lister(index, body.radius, inertia_of(index, body).inverse_mass, shown_of(0u, index), velocity, free_slots,
        NEVER);
    let half_way = own.velocity * (0.5 * step.duration);
    let centre = moved(position_of(index), half_way);

    for (var tries = 1u; tries <= MOST_TRIES; tries++) {
        found = Found(0u, 0u, 0u, 0.0, -NEVER);
        for (var at = 0u; at < level_count(); at++) {
            let level = step.levels[at];
            if body.radius <= level.radii.y {
                search_grid(search_around(level, index, centre, (1.1 + LIST_SKIN) * body.radius + length(half_way)));
            }
        }
        let slots = found.compact + 2u * found.wide;
        if slots <= free_slots {
            break;
        }
        // The furthest goes, or in a crowd about half. The margin covers rounding, which differs from stage to stage.
        own.cutoff = select(found.furthest, found.sum / f32(found.compact + found.wide), slots > free_slots + 3u)
            - 1e-4;
        if tries == MOST_TRIES {
            own.cutoff = -NEVER;
            found = Found();
        }
    }
    memory.compact = found.compact;
    memory.wide = found.wide;
    set_memory(index, memory);
    // A ball with more than seven contacts counts as lighter, which softens them enough to stay stable.
    let softened = own.inverse_mass * max(1.0, (f32(found.touching) - 4.0) / 3.0);
    set_event_words(index, bitcast<vec2u>(vec2(own.cutoff, softened)));
}
