// What one ball makes of one neighbour. sense.wgsl declares the buffers.
//
// Free balls meet in impacts, which are exact: a ball plans its earliest, and it happens if the other plans it too.
// So no ball takes two at once, and each keeps energy as its retention says. One that must wait happens a substep late.
// Where either ball is pressed, the contact is a spring instead.

// A ball of a higher level that is this many times heavier takes impacts without being asked.
const HEAVY = 32.0;
// As a share of the smaller radius: less overlap than this is left alone between free balls that do not approach.
const HARMLESS_OVERLAP = 0.01;

struct Ball {
    index: u32,
    in_slab: u32,
    motion: Motion,
    body: Body,
    // Larger balls are on a higher level.
    largest_peer: f32,
}

struct Findings {
    force: vec2f,
    load: f32,
    contacts: u32,
    impact_time: f32,
    partner: u32,
    overdue: u32,
}

var<private> found: Findings;

fn post_kick(other: u32, impulse: vec2f) {
    let counts = impulse * inverse_mass_in(traits[other][0]) / step.inbox_unit;
    let kick = nearest(clamp(counts, vec2(-1e9), vec2(1e9)));
    atomicAdd(&inboxes[other].kick[0], kick.x);
    atomicAdd(&inboxes[other].kick[1], kick.y);
}

// Any direction will do for two balls at one point, as long as the other takes the opposite one.
fn parting_direction(index: u32, other: u32) -> vec2f {
    let bits = hash(hash(min(index, other)) + max(index, other));
    let direction = normalize(vec2f(vec2(bits & 0xffffu, bits >> 16u)) - 32767.5);
    return select(-direction, direction, index < other);
}

// Another ball, as seen from this one. For NOBODY the loads give some other ball or zeros, and the flags are false.
struct Neighbour {
    contact: Contact,
    body: Body,
    offset: vec2f,
    relative: vec2f,
    squared_distance: f32,
    reach: f32,
    // Neither ball is pressed.
    free: bool,
    // They touch, and at least one is pressed.
    sprung: bool,
}

fn look_at(ball: Ball, contact: Contact) -> Neighbour {
    let body = unpack_body(bodies[contact.other]);
    let other = unpack_motion(motions[contact.other]);
    let offset = offset_between(ball.motion.position, other.position);
    let squared = dot(offset, offset);
    let reach = ball.body.radius + body.radius;
    let present = contact.other != NOBODY;
    let pressed = ball.body.pressed | body.pressed;
    let sprung = present & pressed & (squared < reach * reach);
    return Neighbour(contact, body, offset, other.velocity - ball.motion.velocity, squared, reach, present
        & !pressed, sprung);
}

// Notes an impact that is earlier than any so far. One that is overdue has a time below zero.
fn watch(ball: Ball, near: Neighbour) {
    let excess = near.squared_distance - near.reach * near.reach;
    let closing = -dot(near.offset, near.relative);
    let discriminant = closing * closing - dot(near.relative, near.relative) * excess;
    let time = excess / max(closing + sqrt(max(discriminant, 0.0)), 1e-20);
    let earlier = (time < found.impact_time) | ((time == found.impact_time) & (near.contact.other < found.partner));
    let chosen = near.free & (closing > 0.0) & (discriminant > 0.0) & earlier;
    found.impact_time = select(found.impact_time, time, chosen);
    found.partner = select(found.partner, near.contact.other, chosen);

    // The excess is about -2 x reach x depth.
    let deep = -excess > 2.0 * HARMLESS_OVERLAP * near.reach * min(ball.body.radius, near.body.radius);
    let parting_slowly = -2.0 * closing < -excess * PARTING_RATE;
    found.overdue += u32(near.free & (excess < 0.0) & ((closing > 0.0) | (deep & parting_slowly)));
}

// A spring needs a direction, and both balls' lists to remember it in.
fn needs_jostle(near: Neighbour) -> bool {
    return near.body.crowded | (near.squared_distance == 0.0);
}

fn touch_with(ball: Ball, near: Neighbour) -> Touch {
    let inverse_distance = inverseSqrt(max(near.squared_distance, 1e-30));
    let depth = max(near.reach - near.squared_distance * inverse_distance, 0.0);
    let smaller_radius = max(min(ball.body.radius, near.body.radius), 1e-30);
    return Touch(near.offset * inverse_distance, depth, near.relative, smaller_radius, ball.body.mobility
        + near.body.mobility);
}

fn feel(push: Push) {
    found.force += push.force;
    found.load += push.load;
    found.contacts += u32(push.acts);
}

// A contact of any kind. Returns what it remembers.
fn meet(ball: Ball, near: Neighbour) -> Contact {
    watch(ball, near);
    var touch = touch_with(ball, near);
    var push = press(touch, near.contact, near.sprung);
    if near.sprung & needs_jostle(near) {
        if near.squared_distance == 0.0 {
            touch.normal = parting_direction(ball.index, near.contact.other);
        }
        push = jostle(touch, near.contact);
    }
    feel(push);
    if (near.body.radius > ball.largest_peer) & push.acts {
        post_kick(near.contact.other, -push.force * step.duration);
        atomicAdd(&inboxes[near.contact.other].contacts, 1u);
    }
    return push.remembered;
}

fn plan_impact(ball: Ball) -> Plan {
    let other = unpack_motion(motions[found.partner]);
    let body = unpack_body(bodies[found.partner]);
    let relative = other.velocity - ball.motion.velocity;
    let normal = normalize(offset_between(ball.motion.position, other.position)
        + relative * max(found.impact_time, 0.0));
    let speed = max(-dot(relative, normal), 0.0);
    let retention = min(floats_of(traits[ball.index][1]).x, floats_of(traits[found.partner][1]).x);
    let sticks = (speed <= world.bounce_stop) & (retention < 1.0);
    let impulse = normal * (speed * select(1.0 + retention, 1.0, sticks) / (ball.body.mobility + body.mobility));

    var word = HITS | found.partner | select(0u, STICKS, sticks);
    if body.radius > ball.largest_peer {
        if body.mobility * HEAVY <= ball.body.mobility {
            post_kick(found.partner, impulse);
            word |= UNASKED;
        } else {
            atomicMax(&inboxes[found.partner].claim, claim_for(found.impact_time, ball.index));
        }
    }
    return Plan(-impulse, found.impact_time, word);
}
