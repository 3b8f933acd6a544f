// One spring substep, by semi-implicit Euler. A ball with six contacts moves 88 bytes: its entries, its own constants,
// and its velocity and look-ahead position in and out. Its neighbours' positions come from the cache.

#import common/pair
#import state/spin
#import state/world
#import flight/grip
#import contacts/balls
#import contacts/impulses
#import contacts/step
#import contacts/tags
#import contacts/springs/contact
#import contacts/springs/look_ahead
#import contacts/springs/roll
#import contacts/springs/slide

override HAS_FRICTION = true;

struct Pass {
    // The column of look-ahead positions that the pass reads.
    parity: u32,
    // This is the second pass of the substep, for the balls that have an inbox.
    collects: bool,
}

var<private> now: Pass;

// What a ball shows its neighbours.
struct Shown {
    index: u32,
    position: vec2i,
    roll: Roll,
}

// What the contact in this `slot` does. Without spin, that is only a force.
fn touch_in(own: Shown, slot: u32, contact: Contact) -> Touch {
    let offset = fine_offset(own.position, look_ahead_at(now.parity, contact.other));
    if HAS_SPIN {
        let other = roll_at(now.parity, contact.other);
        return touch_of(contact, twist_at(own.index, slot), offset, own.roll, other);
    }
    return Touch(vec4(force_of(contact, offset, HAS_FRICTION), 0.0, 0.0), contact.anchor, 0.0);
}

// A compact entry, and what it does in this substep.
struct Peer {
    words: vec2u,
    touch: Touch,
}

fn peer_of(ball: Sprung, own: Shown, number: u32) -> Peer {
    let words = compact_words(own.index, ball, number);
    return Peer(words, touch_in(own, number, unpack_compact(words, ball.scales)));
}

// Returns the entry's force and torque, and with spin stores how far it has slipped.
fn settled(ball: Sprung, index: u32, number: u32, peer: Peer) -> vec3f {
    if HAS_SPIN && number < ball.compact {
        let slipped = with_anchor(peer.words.y, peer.touch.anchor);
        if slipped != peer.words.y {
            lists[compact_slot(index, number)] = pair_of(vec2(peer.words.x, slipped));
        }
        keep_twist(index, number, peer.touch);
    }
    return peer.touch.push.xyz;
}

fn inbox_counts(way: vec2f, radius: f32) -> vec2u {
    return bitcast<vec2u>(nearest(clamp(way / radius, vec2(-0.25), vec2(0.25)) / INBOX_UNIT));
}

// Adds a force and a torque to another ball's inbox. The sum is in integers, so the order of adding makes no difference.
fn push_on(other: u32, force: vec3f) {
    let body = body_of(other);
    let way = force * inertia_of(other, body).inverse_mass * step.stiffness * step.px_per_fine;
    let counts = inbox_counts(way.xy, body.radius);
    atomicAdd(&tags[inbox_word(other)], counts.x);
    atomicAdd(&tags[inbox_word(other) + 1u], counts.y);
    if HAS_SPIN {
        atomicAdd(&tags[torque_inbox_word(other)], inbox_counts(way.zz, body.radius).x);
    }
}

// Turns the ball by the `rotor`, which has its rim's new speed.
fn advance_spin(own: Shown, before: Spin, radius: f32) {
    let look_ahead_rim = rotor.rim + LOOK_AHEAD * (rotor.rim - rim_speed(before, radius));
    let way = own.roll.way + look_ahead_rim * (step.substep * step.fine_per_px);
    set_roll(1u - now.parity, own.index, Roll(way, own.roll.radius));
    set_spin(own.index, spin_after(Spin(before.angle, in_degrees(rotor.rim, radius)), step.substep));
}

fn advance(index: u32) {
    var ball = sprung_of(index);
    let receives = (ball.flags & RECEIVES) != 0u;
    if (ball.inverse_mass == 0.0) | (now.collects & !receives) {
        return;
    }
    var own = Shown(index, look_ahead_at(now.parity, index), Roll());
    let before = velocity_of(index);
    var spin = Spin();
    if HAS_SPIN {
        own.roll = roll_at(now.parity, index);
        spin = spin_at(index);
    }

    // The cost is load latency, so there is no branch between the first six contacts, which are all that most balls
    // have.
    var force = vec3(0.0);
    if now.collects | !receives {
        let peers = array(peer_of(ball, own, 0u), peer_of(ball, own, 1u), peer_of(ball, own, 2u),
            peer_of(ball, own, 3u), peer_of(ball, own, 4u), peer_of(ball, own, 5u));
        force = settled(ball, index, 0u, peers[0]) + settled(ball, index, 1u, peers[1])
            + settled(ball, index, 2u, peers[2]) + settled(ball, index, 3u, peers[3])
            + settled(ball, index, 4u, peers[4]) + settled(ball, index, 5u, peers[5]);
        for (var number = 6u; number < ball.compact; number++) {
            force += settled(ball, index, number, peer_of(ball, own, number));
        }
    }
    var first_plane = 0u;
    for (; first_plane < ball.wide; first_plane++) {
        let words = wide_words(index, first_plane);
        if is_plane(words) {
            break;
        }
        let touch = touch_in(own, slot_of_wide(first_plane), unpack_wide(words));
        let push = touch.push;
        if HAS_SPIN && (now.collects | !receives) {
            set_wide_words(index, first_plane, vec4(words.xyz, bitcast<u32>(touch.anchor)));
            keep_twist(index, slot_of_wide(first_plane), touch);
        }
        force += push.xyz;
        if !now.collects & any(push.xy != vec2(0.0)) {
            push_on(words.x, vec3(-push.xy, push.w));
        }
    }
    if !now.collects & receives {
        return;
    }

    var way = force * (ball.inverse_mass * step.stiffness * step.px_per_fine);
    if now.collects {
        var counts = vec3(atomicExchange(&tags[inbox_word(index)], 0u),
            atomicExchange(&tags[inbox_word(index) + 1u], 0u), 0u);
        if HAS_SPIN {
            counts.z = atomicExchange(&tags[torque_inbox_word(index)], 0u);
        }
        way += vec3f(bitcast<vec3i>(counts)) * (INBOX_UNIT * body_of(index).radius);
        if any(counts.xy != vec2(0u)) & ((ball.flags & TOUCHING) == 0u) {
            ball.flags |= TOUCHING;
            set_sprung(index, ball);
        }
    }
    // Gravity is added before the move, so that a ball whose forces balance has no velocity.
    var velocity = before + (world.gravity - world.drag * before) * glide_in(step.substep) + way.xy / step.substep;
    let radius = own.roll.radius * step.px_per_fine;
    if HAS_SPIN {
        // A force at the rim speeds that up twice as much as it does the centre.
        rotor.rim = select(rim_speed(spin, radius) + 2.0 * way.z / step.substep, 0.0, (ball.flags & DRIVEN) != 0u);
    }
    if first_plane < ball.wide {
        velocity = slid(index, first_plane, ball.wide, velocity);
        report_pushes_on(index);
    }
    velocity = select(velocity, before, (ball.flags & DRIVEN) != 0u);
    let look_ahead_velocity = velocity + LOOK_AHEAD * (velocity - before);
    let travel = nearest(look_ahead_velocity * (step.substep * step.fine_per_px));
    set_look_ahead(1u - now.parity, index, own.position + travel);
    set_velocity(index, velocity);
    if HAS_SPIN {
        advance_spin(own, spin, radius);
    }
}
