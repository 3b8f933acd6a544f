// What list.wgsl hands on to update.wgsl, for each sprung ball.

#import common/hash
#import common/pair
#import state/world
#import state/wrap
#import contacts/balls
#import contacts/scratch

// A cutoff is stored in 16 bits, as a count of these above MIN_CUTOFF. It is rounded down by more than two stages'
// values of one closeness can differ.
const CUTOFF_UNIT = 1.0 / 4096.0;
const MIN_CUTOFF = -4.0;
const NO_CUTOFF = 0xffffu;

struct Listed {
    radius: f32,
    // The inverse mass that sets the stiffness of the ball's contacts.
    inverse_mass: f32,
    // The ball lists no neighbour whose `closeness_of` is this or more.
    cutoff: f32,
    is_elastic: bool,
}

fn set_listed(index: u32, listed: Listed) {
    let count = nearest_small(clamp((listed.cutoff - MIN_CUTOFF) / CUTOFF_UNIT - 1.0, 0.0, f32(NO_CUTOFF - 1u)));
    let inverse_mass = (bitcast<u32>(listed.inverse_mass) + 0x8000u) & 0xffff0000u;
    let cutoff = select(u32(count), NO_CUTOFF, listed.cutoff == NEVER);
    let signed_radius = select(listed.radius, -listed.radius, listed.is_elastic);
    set_scratch(index, vec2(bitcast<u32>(signed_radius), inverse_mass | cutoff));
}

fn listed_of(index: u32) -> Listed {
    let words = scratch_of(index);
    let count = words.y & 0xffffu;
    let cutoff = select(MIN_CUTOFF + f32(i32(count)) * CUTOFF_UNIT, NEVER, count == NO_CUTOFF);
    let radius = bitcast<f32>(words.x);
    return Listed(abs(radius), bitcast<f32>(words.y - count), cutoff, radius < 0.0);
}

// Ranks a ball's neighbours if it has too many to list; lower is closer. It is the gap over the smaller radius, with
// ties broken by a hash.
fn closeness_of(a: u32, b: u32, a_radius: f32, b_radius: f32) -> f32 {
    let gap = length(shortest_offset(position_of(a), position_of(b))) - (a_radius + b_radius);
    return gap / min(a_radius, b_radius) + unit_interval(hash_of_pair(a, b)) / 64.0;
}
