// What spin adds to a lasting contact. The tangential spring stretches by the slip of the two rims, and gives torque.
// With rolling resistance, a second spring twists as the balls turn against each other.
//
// Both springs give way in the substep in which they pass their limits. If that waited for the end of the step, a contact
// would give back what it had lost to friction, and more under a higher load, and a rough pile would boil.

#import common/pair
#import state/world
#import contacts/step
#import contacts/springs/contact
#import contacts/springs/look_ahead

// Set in a world with spin and rolling resistance.
override HAS_ROLLING = false;

// The twisting spring's stiffness, over that of the normal spring times the smaller radius squared. With more, a small
// ball among large ones would be unstable.
const TWIST_STIFFNESS = 0.1;
// A twist is stored in 16 bits, as a count of this many radians.
const TWIST_UNIT = 1.0 / 16384.0;
// A ball's roll starts again from 0 once it is past this share of its radius. Its contacts take up the difference,
// which rounds them. Doing that in every step would let a pile creep.
const LONGEST_ROLL = 0.05;
// The furthest that an anchor may lie from its contact's direction, in counts of `angle_of`, which soon wrap after it.
const MAX_TURNED = 1.4e9;

// What a sprung ball shows its neighbours besides its look-ahead position, in fine units.
struct Roll {
    // How far its rim has gone, looking ahead as the position does.
    way: f32,
    radius: f32,
}

// The rolls are two more columns of `look_aheads`, which are used in turn like the first two.
fn roll_at(column: u32, index: u32) -> Roll {
    let both = bitcast<vec2f>(words_of(look_aheads[(2u + column) * step.capacity + index]));
    return Roll(both.x, both.y);
}

fn set_roll(column: u32, index: u32, roll: Roll) {
    look_aheads[(2u + column) * step.capacity + index] = pair_of(bitcast<vec2u>(vec2(roll.way, roll.radius)));
}

// Sets the roll with which a ball starts a step. Only one that `has_list` was surely sprung in the last.
fn start_roll(index: u32, radius: f32, has_list: bool) {
    let fine_radius = radius * step.fine_per_px;
    let way = roll_at(1u, index).way;
    set_roll(0u, index, Roll(select(0.0, way, has_list & (abs(way) < LONGEST_ROLL * fine_radius)), fine_radius));
}

// A contact's twist is the value of `turn_between` at which its twisting spring has no torque. The twists follow the
// slots in a slab's lists, four to a column. A wide entry's is that of its first slot.
fn four_twists(index: u32, quarter: u32) -> vec4i {
    let words = words_of(lists[compact_slot(index, SLOTS + quarter)]);
    return bitcast<vec4i>(words.xxyy << vec4(16u, 0u, 16u, 0u)) >> vec4(16u);
}

fn twist_at(index: u32, slot: u32) -> f32 {
    if !HAS_ROLLING {
        return 0.0;
    }
    let four = four_twists(index, slot / 4u);
    let two = select(four.xy, four.zw, (slot & 2u) != 0u);
    return f32(select(two.x, two.y, (slot & 1u) != 0u)) * TWIST_UNIT;
}

fn set_twist(index: u32, slot: u32, twist: f32) {
    if HAS_ROLLING {
        let count = nearest_small(clamp(twist / TWIST_UNIT, -32767.0, 32767.0));
        let four = select(four_twists(index, slot / 4u), vec4(count), vec4(0u, 1u, 2u, 3u) == vec4(slot & 3u));
        let halves = bitcast<vec4u>(four) & vec4(0xffffu);
        lists[compact_slot(index, SLOTS + slot / 4u)] = pair_of(halves.xz | (halves.yw << vec2(16u)));
    }
}

// The share of each radius that is a force's arm. The arms add up to the distance, which keeps the angular momentum.
fn arm_between(own: Roll, other: Roll, distance: f32) -> f32 {
    return distance / (own.radius + other.radius);
}

// What the balls' rolls take from the tangential spring's force, as the compression that would give as much.
fn unwound_by(own: Roll, other: Roll, distance: f32) -> f32 {
    return TANGENTIAL_STIFFNESS * arm_between(own, other, distance) * (own.way + other.way);
}

// How far the other ball has turned against this one, in radians.
fn turn_between(own: Roll, other: Roll) -> f32 {
    return other.way / other.radius - own.way / own.radius;
}

fn torque_per_twist(own: Roll, other: Roll) -> f32 {
    let smaller = min(own.radius, other.radius);
    return TWIST_STIFFNESS * smaller * smaller;
}

// The most torque that rolling resistance gives. Its arm is the reduced radius, which on a wall would be the radius.
fn most_torque(own: Roll, other: Roll, compression: f32) -> f32 {
    return world.rolling_resistance * compression * (own.radius * other.radius / (own.radius + other.radius));
}

// What a contact does in one substep.
struct Touch {
    // The force in xy. The torques on this ball and on the other are in z and w, each divided by that ball's radius.
    push: vec4f,
    // The contact's anchor, once its tangential spring has given way as far as friction makes it.
    anchor: i32,
    // How far its twisting spring gives way, in radians.
    untwist: f32,
}

// As force_of, with spin.
fn touch_of(contact: Contact, twist: f32, offset: vec2f, own: Roll, other: Roll) -> Touch {
    let squared = dot(offset, offset);
    let inverse_distance = inverseSqrt(max(squared, 1e-20));
    let distance = squared * inverse_distance;
    let compression = max(contact.rest_length - distance, 0.0);
    let limit = world.contact_friction * compression;
    let unwound = unwound_by(own, other, distance);
    let stretch = stretch_of(contact, offset, inverse_distance) - unwound;
    let friction = clamp(stretch, -limit, limit);
    let turned = (friction + unwound) / max(stretch_per_angle(offset, inverse_distance), 1e-30);
    let anchor = angle_of(offset) - 1024 * nearest_small(clamp(turned, -MAX_TURNED, MAX_TURNED) / 1024.0);
    var untwist = 0.0;
    var torques = vec2(friction * arm_between(own, other, distance));
    if HAS_ROLLING {
        let most = most_torque(own, other, compression);
        let wanted = (turn_between(own, other) - twist) * torque_per_twist(own, other);
        let resistance = clamp(wanted, -most, most);
        untwist = (wanted - resistance) / torque_per_twist(own, other);
        torques += resistance / vec2(own.radius, -other.radius);
    }
    let force = (vec2(-offset.y, offset.x) * friction - offset * compression) * inverse_distance;
    return Touch(vec4(force, torques) * contact.mass, select(anchor, contact.anchor, friction == stretch), untwist);
}

// Stores what the twisting spring in this `slot` has given way, unless that would be rounded off.
fn keep_twist(index: u32, slot: u32, touch: Touch) {
    if HAS_ROLLING && abs(touch.untwist) > 0.5 * TWIST_UNIT {
        set_twist(index, slot, twist_at(index, slot) + touch.untwist);
    }
}
