// The second phase of a round: each event that holds the claims on its balls happens, and its balls are queued to
// predict again.

#import contacts/balls
#import contacts/queues
#import contacts/step
#import contacts/tags
#import contacts/impacts/collide
#import contacts/impacts/encounter
#import contacts/impacts/event
#import contacts/impacts/path
#import contacts/impacts/redirect

// How far a ball may travel, in skins, between the round's earliest event and its own. A later event is put off. Other
// balls may still have to follow the new path backwards, and this bounds their error.
const MAX_LEAD = 2.5;

// A ball that hits one this many times as light may be ploughing: driving a whole mass of balls before it.
const PLOUGH_RATIO = 12.0;
// From round x on, such a ball counts as ploughing. From round y on it waits, unless the steps are already short enough
// for its speed.
const PLOUGH_ROUNDS = vec2(8u, 16u);

// Whether a ploughing ball must stop for the rest of the step. It also reports the ball's speed to the plan.
fn must_wait(ball: Ball, round: u32) -> bool {
    let speed = length(ball.motion.velocity);
    atomicMax(&queues.counters.activity.ploughing_speed, bitcast<u32>(speed));
    let outruns = speed * step.duration > MAX_LEAD * step.levels[0].skin;
    return (round >= PLOUGH_ROUNDS.y) & outruns & !has(ball.body, HELD);
}

// Clears the ball's claim if this event holds it, and returns whether it did. No other event can mistake the 0 for its
// own key.
fn release(index: u32, key: u32) -> bool {
    let holds = atomicLoad(&tags[claim_word(index)]) == key;
    if holds {
        atomicStore(&tags[claim_word(index)], 0u);
    }
    return holds;
}

fn enqueue_once(index: u32, round: u32) {
    if atomicOr(&tags[stamp_word(index)], QUEUED) < QUEUED {
        enqueue(index, round);
    }
}

// Applies an event that holds its claims. Returns false if it is too far ahead of the round's earliest to happen yet.
fn carry_out(event: Event, other: u32, round: u32) -> bool {
    var a = ball_at(owner_of(event.key));
    var b = ball_at(other);
    let is_pair = other != a.index;
    let lead = left_in(atomicLoad(&queues.counters.earliest[round & 1u])) - left_in(event.key);
    if lead * max(length(a.motion.velocity), length(b.motion.velocity)) > MAX_LEAD * step.levels[0].skin {
        return false;
    }
    // An atomic waits for the stores before it, so this one comes before the stores of the new paths.
    if is_pair {
        enqueue_once(other, round + 1u);
    }
    var left = left_at(horizon(a.body));
    var outcome = Outcome(array<Kick, 2>(), vec2(a.body.status));
    if is_pair {
        let encounter = encounter_of(a, b);
        left = clamp(encounter.left, left_at(min(horizon(a.body), horizon(b.body))), step.duration);
        outcome = collide(a, b, encounter, round);
    }

    // The two balls take turns in one loop, which keeps the kernel small. The second waits in memory, and not in
    // registers.
    a.body.status = outcome.statuses.x;
    set_body(other, Body(b.body.radius, outcome.statuses.y));
    var ploughs = vec2(false);
    if round >= PLOUGH_ROUNDS.x {
        let inverse_masses = vec2(inertia_of(a.index, a.body).inverse_mass, inertia_of(other, b.body).inverse_mass);
        ploughs = inverse_masses.yx > PLOUGH_RATIO * inverse_masses;
    }
    var kick = outcome.kicks[0];
    loop {
        let is_last = a.index == other;
        let waits = select(ploughs.x, ploughs.y, is_last) && must_wait(a, round);
        if waits {
            a = Ball(a.index, motion_at(a, left), with_times(a.body, END, END));
        }
        redirect(a, kick, select(left, 0.0, waits), is_pair);
        if is_last {
            break;
        }
        a = ball_at(other);
        kick = outcome.kicks[1];
    }
    return true;
}

fn resolve(event: Event, round: u32) {
    let owner = owner_of(event.key);
    let is_pair = (event.partner != NOBODY) & (event.partner != owner);
    let other = select(owner, event.partner, is_pair);
    let holds_owner = release(owner, event.key);
    let holds_other = !is_pair || release(other, event.key);
    var happens = holds_owner & holds_other;
    enqueue_once(owner, round + 1u);
    if happens & (event.partner == owner) {
        let body = body_of(owner);
        set_body(owner, Body(body.radius, body.status | CROWDED));
    } else if happens {
        happens = carry_out(event, other, round);
    }
    // The partner must predict too, because if the rounds run out, only an event of its own can hold it back.
    if is_pair & !happens & event.is_urgent {
        enqueue_once(other, round + 1u);
    }
}
