// One spring substep, by semi-implicit Euler. A ball with six contacts moves 88 bytes: its entries, its own constants,
// and its velocity and look-ahead position in and out. Its neighbours' positions come from the cache.

#import common/pair
#import state/world
#import contacts/balls
#import contacts/step
#import contacts/tags
#import contacts/impacts/path
#import contacts/springs/contact
#import contacts/springs/look_ahead
#import contacts/springs/slide

override HAS_FRICTION = true;

struct Pass {
    // The column of look-ahead positions that the pass reads.
    parity: u32,
    // This is the second pass of the substep, for the balls that have an inbox.
    collects: bool,
}

var<private> now: Pass;

fn compact_force(index: u32, ball: Sprung, own: vec2i, number: u32) -> vec2f {
    let contact = compact_of(index, ball, number);
    return force_of(contact, vec2f(look_ahead_at(now.parity, contact.other) - own), HAS_FRICTION);
}

// Adds a force to another ball's inbox. The sum is in integers, so the order of adding makes no difference.
fn push_on(other: u32, force: vec2f) {
    let body = body_of(other);
    let way = force * inertia_of(other, body).inverse_mass * step.stiffness * step.px_per_fine;
    let counts = bitcast<vec2u>(nearest(clamp(way / body.radius, vec2(-0.25), vec2(0.25)) / INBOX_UNIT));
    atomicAdd(&tags[inbox_word(other)], counts.x);
    atomicAdd(&tags[inbox_word(other) + 1u], counts.y);
}

fn advance(index: u32) {
    var ball = sprung_of(index);
    let receives = (ball.flags & RECEIVES) != 0u;
    if (ball.inverse_mass == 0.0) | (now.collects & !receives) {
        return;
    }
    let own = look_ahead_at(now.parity, index);
    let before = velocity_of(index);

    // The cost is load latency, so there is no branch between the first six contacts, which are all that most balls
    // have.
    var force = vec2(0.0);
    if now.collects | !receives {
        force = compact_force(index, ball, own, 0u) + compact_force(index, ball, own, 1u)
            + compact_force(index, ball, own, 2u) + compact_force(index, ball, own, 3u)
            + compact_force(index, ball, own, 4u) + compact_force(index, ball, own, 5u);
        for (var number = 6u; number < ball.compact; number++) {
            force += compact_force(index, ball, own, number);
        }
    }
    var first_plane = 0u;
    for (; first_plane < ball.wide; first_plane++) {
        let words = wide_words(index, first_plane);
        if is_plane(words) {
            break;
        }
        let push = force_of(unpack_wide(words), vec2f(look_ahead_at(now.parity, words.x) - own), HAS_FRICTION);
        force += push;
        if !now.collects & any(push != vec2(0.0)) {
            push_on(words.x, -push);
        }
    }
    if !now.collects & receives {
        return;
    }

    var way = force * (ball.inverse_mass * step.stiffness * step.px_per_fine);
    if now.collects {
        let counts = vec2(atomicExchange(&tags[inbox_word(index)], 0u),
            atomicExchange(&tags[inbox_word(index) + 1u], 0u));
        way += vec2f(bitcast<vec2i>(counts)) * (INBOX_UNIT * body_of(index).radius);
        if any(counts != vec2(0u)) & ((ball.flags & TOUCHING) == 0u) {
            ball.flags |= TOUCHING;
            set_sprung(index, ball);
        }
    }
    // Gravity is added before the move, so that a ball whose forces balance has no velocity.
    var velocity = before + (world.gravity - world.drag * before) * glide_in(step.substep) + way / step.substep;
    if first_plane < ball.wide {
        velocity = slid(index, first_plane, ball.wide, velocity);
    }
    velocity = select(velocity, before, (ball.flags & DRIVEN) != 0u);
    let look_ahead_velocity = velocity + LOOK_AHEAD * (velocity - before);
    set_look_ahead(1u - now.parity, index, own + nearest(look_ahead_velocity * (step.substep * step.fine_per_px)));
    set_velocity(index, velocity);
}
