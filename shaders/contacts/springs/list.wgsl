// Rebuilds each sprung ball's list of the sprung balls that it may touch in this step. Contacts keep what they
// remember.
//
// A ball with too many neighbours lists only the closest, and publishes its cutoff. update.wgsl then drops each contact
// that is past either ball's cutoff, so forces stay equal and opposite.

const MOST_TRIES = 9u;

struct Lister {
    index: u32,
    radius: f32,
    inverse_mass: f32,
    // Its slot in the grid, and its outline on the level that it is searching.
    slot: u32,
    outline: Outline,
    free_slots: u32,
    // Its first search found too many, so it goes by their closeness.
    chooses: bool,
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

fn own_velocity() -> vec2f {
    return listed_velocity(velocity_of(own.index), level_for(own.radius));
}

fn is_near(search: Search, slot: u32) -> bool {
    let words = handover_of(slot);
    let other = unpack_outline(words.x);
    let offset = vec2f(places_to(words.y, search.place));
    let squared = dot(offset, offset);
    // No more than the least squared distance in the step, and equal to it if that is at the start or the end.
    let travel = (other.travel - own.outline.travel) / TRAVEL_COUNTS;
    let along = abs(dot(offset, travel));
    let least = squared - 2.0 * along + min(along, dot(travel, travel));
    let reach = own.outline.reach + other.reach;
    let limit = reach * reach / (REACH_COUNTS * REACH_COUNTS);
    let is_other = is_outline_on(search.level, words.x) & (slot != own.slot);
    found.touching += u32(is_other & (squared < limit / ((1.0 + LIST_SKIN) * (1.0 + LIST_SKIN))));
    return is_other & (least < limit);
}

fn meet(level: Level, other: u32) {
    var is_wide = !is_on(level, own.radius);
    var is_wanted = true;
    var closeness = 0.0;
    // The places of a larger level are too coarse to go by.
    if is_wide | own.chooses {
        let radius = body_of(other).radius;
        closeness = closeness_of(own.index, other, own.radius, radius);
        let velocity = listed_velocity(velocity_of(other), level) - own_velocity();
        let offset = offset_between(position_of(own.index), position_of(other));
        let closing = max(-dot(offset, velocity), 0.0) / max(length(offset), 1e-30);
        let is_close = closeness < 2.0 * LIST_SKIN + closing * step.duration / own.radius;
        is_wanted = (closeness < own.cutoff) & (is_close | !is_wide);
    }
    if step.heavy_below > 0.0 {
        let inverse_mass = inertia_of(other, body_of(other)).inverse_mass;
        is_wanted &= is_wide | (inverse_mass <= own.inverse_mass * PEER_MASS_RATIO);
        is_wide |= own.inverse_mass > inverse_mass * PEER_MASS_RATIO;
    }
    if is_wanted {
        found.compact += u32(!is_wide);
        found.wide += u32(is_wide);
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
    own = Lister(index, body.radius, inertia_of(index, body).inverse_mass, scratch_of(index).x, Outline(), free_slots,
        false, NEVER);
    let own_words = handover_of(own.slot);
    let start = motion_of(index);
    set_shown(0u, index, fine_position(start.position, memory) + look_ahead_of(start.velocity));
    let velocity = listed_velocity(start.velocity, level_for(body.radius));
    let half_way = velocity * (0.5 * step.duration);
    let centre = moved(start.position, half_way);

    for (var tries = 1u; tries <= MOST_TRIES; tries++) {
        found = Found(0u, 0u, 0u, 0.0, -NEVER);
        for (var at = 0u; at < level_count(); at++) {
            let level = step.levels[at];
            if body.radius <= level.radii.y {
                var place = place_in(level, centre);
                own.outline = outline_on(level, body.radius, velocity);
                // On its own level it must go by what the others see of it.
                if is_on(level, body.radius) {
                    place += places_to(own_words.y, place);
                    own.outline = unpack_outline(own_words.x);
                }
                let reach = list_reach(level, body.radius) + LIST_SKIN * level.radii.y;
                search_grid(search_at(level, place, reach + length(half_way)));
            }
        }
        let slots = found.compact + 2u * found.wide;
        if slots <= free_slots {
            break;
        }
        // The furthest goes, or in a crowd about half.
        let cutoff = select(found.furthest, found.sum / f32(found.compact + found.wide), slots > free_slots + 3u);
        own.cutoff = select(NEVER, cutoff - CUTOFF_UNIT, own.chooses);
        own.chooses = true;
        if tries == MOST_TRIES {
            own.cutoff = -NEVER;
            found = Found();
        }
    }
    memory.compact = found.compact;
    memory.wide = found.wide;
    set_memory(index, memory);
    // A ball with more than seven contacts counts as lighter, which softens them enough to stay stable.
    let touching = min(found.touching, found.compact + found.wide);
    set_listed(index, Listed(body.radius, own.inverse_mass * max(1.0, (f32(touching) - 4.0) / 3.0), own.cutoff));
}
