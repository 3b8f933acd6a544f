// The second phase of a round: each event that holds its balls happens, and its balls are queued to predict again.

// In skins: how far ahead of the round's earliest event a ball may get before its path changes. Others may still have
// to follow its new path backwards, and this bounds their error.
const MOST_LEAD = 2.5;

// Lets go of the ball if this event holds it. No other event can mistake the 0 for its own key.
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

fn resolve(event: Event, round: u32) {
    let owner = owner_of(event.key);
    let is_pair = (event.partner != NOBODY) & (event.partner != owner);
    let other = select(owner, event.partner, is_pair);
    let holds_owner = release(owner, event.key);
    let holds_other = !is_pair || release(other, event.key);
    var happens = holds_owner & holds_other;
    if happens & (event.partner == owner) {
        let body = body_of(owner);
        set_body(owner, Body(body.radius, body.status | CROWDED));
    } else if happens {
        var a = ball_at(owner);
        var b = ball_at(other);
        let inertias = array(inertia_of(owner, a.body), inertia_of(other, b.body));
        var left = left_at(horizon(a.body));
        var outcome = Outcome(array<Kick, 2>(), vec2(a.body.status));
        if is_pair {
            let encounter = encounter_of(a, b);
            left = clamp(encounter.left, left_at(min(horizon(a.body), horizon(b.body))), step.duration);
            outcome = collide(a, b, inertias, encounter, round);
        }
        let lead = left_in(atomicLoad(&queues.counters.earliest[round & 1u])) - left_in(event.key);
        let fastest = max(length(a.motion.velocity), length(b.motion.velocity));
        happens = lead * fastest <= MOST_LEAD * step.levels[0].skin;

        a.body.status = outcome.statuses.x;
        b.body.status = outcome.statuses.y;
        var kick = outcome.kicks[0];
        for (var turn = 0u; turn < u32(happens) + u32(happens & is_pair); turn++) {
            redirect(a, kick, left, is_pair);
            a = b;
            kick = outcome.kicks[1];
        }
    }
    enqueue_once(owner, round + 1u);
    // If the rounds run out, a ball can only be held back by an event of its own.
    if is_pair & (happens | event.is_urgent) {
        enqueue_once(other, round + 1u);
    }
}
