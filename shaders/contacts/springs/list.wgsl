// Rebuilds each sprung ball's Verlet list: the sprung balls that it may touch in this step.
//
// A ball with too many neighbours lists only the closest, and publishes its cutoff. update.wgsl then drops each contact
// that is past either ball's cutoff, so forces stay equal and opposite.

#import common/pair
#import state/spin
#import state/world
#import state/wrap
#import contacts/balls
#import contacts/each_ball
#import contacts/notes
#import contacts/scratch
#import contacts/step
#import contacts/broad_phase/grid
#import contacts/broad_phase/search
#import contacts/springs/contact
#import contacts/springs/limits
#import contacts/springs/listed
#import contacts/springs/look_ahead
#import contacts/springs/outline
#import contacts/springs/remember
#import contacts/springs/roll

const MAX_TRIES = 9u;
// About the largest cutoff that listed.wgsl can store.
const FARTHEST = 12.0;

struct Lister {
    index: u32,
    radius: f32,
    // The ball's slot in the grid.
    slot: u32,
    // Its outline on the level that it is searching.
    outline: Outline,
    // Its first search found too many neighbours, so it now chooses among them by `closeness_of`.
    chooses: bool,
    cutoff: f32,
}

struct Found {
    compact: u32,
    wide: u32,
    touching: u32,
    // The sum of the neighbours' closeness, in whole CUTOFF_UNITs so that it does not depend on their order.
    sum: i32,
    furthest: f32,
}

var<private> own: Lister;
var<private> found: Found;

fn inverse_mass_of(index: u32) -> f32 {
    return inertia_of(index, body_of(index)).inverse_mass;
}

fn own_velocity() -> vec2f {
    return listed_velocity(velocity_of(own.index), level_for(own.radius));
}

fn is_near(search: Search, slot: u32, counts: bool) -> bool {
    let words = handover_of(slot);
    let other = unpack_outline(words.x);
    let offset = vec2f(places_to(words.y, search.place));
    let squared = dot(offset, offset);
    // A lower bound on the squared distance during the step. It is exact if they are nearest at the start or the end.
    let travel = (other.travel - own.outline.travel) / TRAVEL_COUNTS;
    let along = abs(dot(offset, travel));
    let least = squared - 2.0 * along + min(along, dot(travel, travel));
    let reach = own.outline.reach + other.reach;
    let limit = reach * reach / (REACH_COUNTS * REACH_COUNTS);
    let is_other = counts & is_outline_on(search.level, words.x) & (slot != own.slot);
    found.touching += u32(is_other & (squared < limit * (1.0 / ((1.0 + LIST_SKIN) * (1.0 + LIST_SKIN)))));
    return is_other & (least < limit);
}

fn narrow_phase(level: Level, other: u32) {
    var is_wide = !is_on(level, own.radius);
    var is_wanted = true;
    var closeness = 0.0;
    // The places of a larger level are too coarse to decide by, so this uses the true positions.
    if is_wide | own.chooses {
        let radius = body_of(other).radius;
        closeness = closeness_of(own.index, other, own.radius, radius);
        let velocity = listed_velocity(velocity_of(other), level) - own_velocity();
        let offset = shortest_offset(position_of(own.index), position_of(other));
        let closing = max(-dot(offset, velocity), 0.0) / max(length(offset), 1e-30);
        let is_close = closeness < 2.0 * LIST_SKIN + closing * step.duration / own.radius;
        is_wanted = (closeness < own.cutoff) & (is_close | !is_wide);
    }
    if step.heavy_below > 0.0 {
        let inverse_masses = vec2(inverse_mass_of(own.index), inverse_mass_of(other));
        is_wanted &= is_wide | (inverse_masses.y <= inverse_masses.x * PEER_MASS_RATIO);
        is_wide |= inverse_masses.x > inverse_masses.y * PEER_MASS_RATIO;
    }
    if is_wanted {
        found.compact += u32(!is_wide);
        found.wide += u32(is_wide);
        found.sum += nearest_small(clamp(closeness, MIN_CUTOFF, FARTHEST) / CUTOFF_UNIT);
        found.furthest = max(found.furthest, closeness);
        choose(other | select(0u, WIDE, is_wide));
    }
}

fn find_neighbours() {
    found = Found(0u, 0u, 0u, 0, -NEVER);
    chosen = array<vec4u, 3>();
    let velocity = own_velocity();
    let half_way = velocity * (0.5 * step.duration);
    let centre = moved(position_of(own.index), half_way);
    for (var at = 0u; at < level_count(); at++) {
        let level = step.levels[at];
        if own.radius <= level.radii.y {
            var place = place_in(level, centre);
            own.outline = outline_on(level, own.radius, velocity);
            // On its own level, the ball uses the rounded anchor and outline that others see, so that both sides agree.
            if is_on(level, own.radius) {
                let words = handover_of(own.slot);
                place += places_to(words.y, place);
                own.outline = unpack_outline(words.x);
            }
            let reach = list_reach(level, own.radius) + LIST_SKIN * level.radii.y;
            search_grid(search_at(level, place, reach + length(half_way)));
        }
    }
}

fn visit(index: u32) {
    let body = body_of(index);
    if !has(body, SPRUNG) {
        return;
    }
    let free_slots = SLOTS - select(0u, 2u * step.reserved_planes, has(body, NEAR_SURFACE));
    own = Lister(index, body.radius, scratch_of(index).x, Outline(), false, NEVER);
    set_look_ahead(0u, index, fine_position(position_of(index), memory_of(index)) + lead_of(velocity_of(index)));
    if HAS_SPIN {
        start_roll(index, body.radius, memory_of(index).compact + memory_of(index).wide > 0u);
    }

    for (var tries = 1u; tries <= MAX_TRIES; tries++) {
        find_neighbours();
        let slots = found.compact + 2u * found.wide;
        if slots <= free_slots {
            break;
        }
        // The next try drops the furthest neighbour, or about half of them if there are far too many.
        let mean = f32(found.sum) * CUTOFF_UNIT / f32(found.compact + found.wide);
        let cutoff = select(found.furthest, mean, slots > free_slots + 3u);
        own.cutoff = select(NEVER, cutoff - CUTOFF_UNIT, own.chooses);
        own.chooses = true;
        if tries == MAX_TRIES {
            own.cutoff = -NEVER;
            found = Found();
        }
    }
    // A ball with more than seven contacts counts as lighter, which softens them enough to stay stable.
    let touching = min(found.touching, found.compact + found.wide);
    let inertia = inertia_of(index, body_of(index));
    let inverse_mass = inertia.inverse_mass * max(1.0, (f32(touching) - 4.0) / 3.0);
    set_listed(index, Listed(body.radius, inverse_mass, own.cutoff, inertia.retention == 1.0));
    write_list(index, found.compact + found.wide);
}
