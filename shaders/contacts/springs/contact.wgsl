// The layout of a sprung ball's contact list, and the force of one contact.
//
// Compact entries, of one slot, fill the list from the front. Each is a contact with a peer: a ball of the same level
// and a similar mass. Both balls list it and work out the same force. Wide entries, of two slots, fill the list from
// the back. Each is a plane, or a contact with a much larger or heavier ball. Such a ball may have hundreds of these
// contacts, so it lists none of them, and gets their forces in its inbox.

#import common/pair
#import state/world
#import contacts/balls
#import contacts/notes
#import contacts/step

// The slab's lists, slot by slot, so that neighbouring invocations read neighbouring words.
var<storage, read_write> lists: array<Pair>;

// The number of slots in each ball's list.
const SLOTS = #host;
// Peers differ in mass by no more than this factor.
const PEER_MASS_RATIO = #host;
// The tangential spring's stiffness, over the normal one's.
const TANGENTIAL_STIFFNESS = 0.25;
// One count of an inbox moves its ball by this share of its radius in a substep.
const INBOX_UNIT = 1.0 / 4294967296.0;

fn compact_slot(index: u32, number: u32) -> u32 {
    return index - slab.first + number * slab.capacity;
}

// The first of the two slots that the wide entry with this number takes.
fn slot_of_wide(number: u32) -> u32 {
    return SLOTS - 2u - 2u * number;
}

fn wide_slot(index: u32, number: u32) -> u32 {
    return compact_slot(index, slot_of_wide(number));
}

fn wide_words(index: u32, number: u32) -> vec4u {
    return vec4(words_of(lists[wide_slot(index, number)]), words_of(lists[wide_slot(index, number) + slab.capacity]));
}

fn set_wide_words(index: u32, number: u32, words: vec4u) {
    lists[wide_slot(index, number)] = pair_of(words.xy);
    lists[wide_slot(index, number) + slab.capacity] = pair_of(words.zw);
}

struct Contact {
    other: u32,
    // The reduced mass that the spring is tuned to. Its stiffness is proportional to this.
    mass: f32,
    // The distance at which the force starts, in fine units. It is 0 for a new contact.
    rest_length: f32,
    // The direction between the balls at which the tangential spring has no force, as `angle_of` measures it.
    anchor: i32,
}

// Compact entries round masses and lengths to floats with three bits of mantissa. A value's code is the top 12 bits of
// such a float.
fn code_of(value: f32) -> u32 {
    return (bitcast<u32>(value) + 0x80000u) >> 20u;
}

fn value_of(code: u32) -> f32 {
    return bitcast<f32>(code << 20u);
}

// What a ball's compact entries are measured in.
struct Scales {
    // An entry stores its mass as the distance of its code below this one. This is computed in integers alone, so all
    // stages agree on it.
    mass_code: u32,
    length_unit: f32,
}

fn scales_for(inverse_mass: f32, level: Level) -> Scales {
    return Scales(code_of(1.0) * 2u + 1u - code_of(inverse_mass), level.length_unit);
}

// The first word holds the other ball's index in 26 bits and the mass in 6. The second holds the rest length and the
// anchor in 16 bits each.
fn unpack_compact(words: vec2u, scales: Scales) -> Contact {
    let rest_length = f32(i32(words.y & 0xffffu)) * scales.length_unit;
    let anchor = bitcast<i32>(words.y & 0xffff0000u);
    return Contact(words.x & NOBODY, value_of(scales.mass_code - (words.x >> INDEX_BITS)), rest_length, anchor);
}

// Replaces the anchor in a compact entry's second word.
fn with_anchor(word: u32, anchor: i32) -> u32 {
    return (word & 0xffffu) | ((bitcast<u32>(anchor) + 0x8000u) & 0xffff0000u);
}

fn pack_compact(contact: Contact, scales: Scales) -> vec2u {
    let below = clamp(i32(scales.mass_code) - i32(code_of(contact.mass)), 0, 63);
    let rest_length = u32(nearest_small(contact.rest_length / scales.length_unit));
    return vec2(contact.other | (u32(below) << INDEX_BITS), with_anchor(rest_length, contact.anchor));
}

fn unpack_wide(words: vec4u) -> Contact {
    return Contact(words.x, bitcast<f32>(words.y), bitcast<f32>(words.z), bitcast<i32>(words.w));
}

fn pack_wide(contact: Contact) -> vec4u {
    return vec4(contact.other, bitcast<u32>(contact.mass), bitcast<u32>(contact.rest_length),
        bitcast<u32>(contact.anchor));
}

// A wall, or the plane that touches an obstacle at its nearest point. A ball that stays outside that plane
// stays outside a convex obstacle. It may slide a little way into a ring, which the next step's plane undoes.
struct Plane {
    // Points out of the surface.
    normal: vec2f,
    // The distance from the ball's edge, in px.
    gap: f32,
    // The surface's speed along the normal in x, and along the tangent in y, in px/s.
    velocity: vec2f,
}

const PLANE_BIT = 0x80000000u;

fn is_plane(words: vec4u) -> bool {
    return words.x >= PLANE_BIT;
}

fn unpack_plane(words: vec4u) -> Plane {
    let velocity = bitcast<vec2f>(vec2(words.w, words.x << 1u));
    return Plane(normalize(unpack2x16snorm(words.y)), bitcast<f32>(words.z), velocity);
}

fn pack_plane(plane: Plane) -> vec4u {
    let velocity = bitcast<vec2u>(plane.velocity);
    return vec4(PLANE_BIT | (velocity.y >> 1u), pack2x16snorm(plane.normal), bitcast<u32>(plane.gap), velocity.x);
}

// A cheap pseudo-angle, in which 2³² is half a turn. It wraps as integers do, so it is the same from both balls.
fn angle_of(offset: vec2f) -> i32 {
    let share = select(offset.y, -offset.y, offset.x < 0.0) / (abs(offset.x) + abs(offset.y) + 1e-20);
    return bitcast<i32>(u32(nearest_small(share * 2097152.0)) << 10u);
}

// The tangential spring's force for each count of `angle_of`, as the compression that would give as much.
fn stretch_per_angle(offset: vec2f, inverse_distance: f32) -> f32 {
    let size = abs(offset.x) + abs(offset.y);
    return size * size * inverse_distance * (TANGENTIAL_STIFFNESS / 2147483648.0);
}

// The tangential spring's force, if nothing limits it and the balls do not turn.
fn stretch_of(contact: Contact, offset: vec2f, inverse_distance: f32) -> f32 {
    return f32(angle_of(offset) - contact.anchor) * stretch_per_angle(offset, inverse_distance);
}

// The force on a ball whose partner is at `offset` from it, in mass x fine units.
fn force_of(contact: Contact, offset: vec2f, has_friction: bool) -> vec2f {
    let squared = dot(offset, offset);
    let inverse_distance = inverseSqrt(max(squared, 1e-20));
    let compression = max(contact.rest_length - squared * inverse_distance, 0.0);
    var force = offset * -compression;
    if has_friction {
        let limit = world.contact_friction * compression;
        force += vec2(-offset.y, offset.x) * clamp(stretch_of(contact, offset, inverse_distance), -limit, limit);
    }
    return force * (inverse_distance * contact.mass);
}

// What update.wgsl hands on to the substeps for each ball. It is all zeros for a ball that is not sprung.
struct Sprung {
    inverse_mass: f32,
    scales: Scales,
    compact: u32,
    wide: u32,
    flags: u32,
}

// Another ball is near enough for this one to stay pressed.
const TOUCHING = 1u;
// The ball may get forces in its inbox, so it moves in the second pass of each substep.
const RECEIVES = 2u;
// The ball is held, so the pointer sets its velocity.
const DRIVEN = 4u;
// One of the ball's contacts has more overlap than DEEP_SHARE allows before its force even starts.
const DEEP = 8u;
// A share of the deepest overlap. A contact may have this much overlap without force, and as much again as compression,
// before impacts must check it. The rest is a margin for the look-ahead.
const DEEP_SHARE = 0.42;

// The code of 2⁻⁶³. A length unit's code is stored relative to this, so that it fits in ten bits.
const MIN_UNIT_CODE = 512u;

fn sprung_of(index: u32) -> Sprung {
    let words = handover_of(index);
    let scales = Scales((words.y >> 11u) & 0x7ffu, value_of((words.y >> 22u) + MIN_UNIT_CODE));
    return Sprung(bitcast<f32>(words.x), scales, (words.y >> 7u) & 15u, (words.y >> 4u) & 7u, words.y & 15u);
}

fn set_sprung(index: u32, ball: Sprung) {
    let scales = ((code_of(ball.scales.length_unit) - MIN_UNIT_CODE) << 22u) | (ball.scales.mass_code << 11u);
    hand_over(index, vec2(bitcast<u32>(ball.inverse_mass),
        scales | (ball.compact << 7u) | (ball.wide << 4u) | ball.flags));
}

// The ball's compact entry with this number. Past the end of the list, it is a contact with the ball itself, which has
// no force.
fn compact_words(index: u32, ball: Sprung, number: u32) -> vec2u {
    return select(vec2(index, 0u), words_of(lists[compact_slot(index, number)]), number < ball.compact);
}

fn compact_of(index: u32, ball: Sprung, number: u32) -> Contact {
    return unpack_compact(compact_words(index, ball, number), ball.scales);
}
