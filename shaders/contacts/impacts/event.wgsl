// Events, and how they claim their balls. An event is the next thing that happens to a ball: an impact with another, or
// reaching its horizon, at which it bounces off a surface or needs a new anchor.
//
// An event's key is larger the earlier the event is, and also encodes its owner, the ball that predicted it. Each ball
// keeps the largest key that claims it, and an event happens if it holds the claims of all its balls. So no ball takes
// two impulses at once, and the result does not depend on the order of invocations.

#import common/pair
#import contacts/balls
#import contacts/queues
#import contacts/step
#import contacts/tags

// Simultaneous events are ordered by the owner's index times this, so that a row of balls does not take a round each.
const SHUFFLE = 0x9e3779b1u;
// The inverse of SHUFFLE, modulo 2³².
const UNSHUFFLE = 0x0e8b2f51u;
// A flag above the partner's index: if the event is left undone, flying on would take the ball deep into something.
const URGENT = 1u << INDEX_BITS;

struct Event {
    key: u32,
    // The other ball. It is NOBODY for a horizon, and the owner itself if the owner is in a crowd.
    partner: u32,
    is_urgent: bool,
}

fn time_slots() -> f32 {
    return f32((1u << min(32u - step.index_bits, 16u)) - 2u);
}

fn key_for(index: u32, left: f32) -> u32 {
    let slot = u32(nearest_small(ceil(saturate(left / step.duration) * time_slots()))) + 1u;
    return (slot << step.index_bits) | ((index * SHUFFLE) & ((1u << step.index_bits) - 1u));
}

fn owner_of(key: u32) -> u32 {
    return (key * UNSHUFFLE) & ((1u << step.index_bits) - 1u);
}

// The time of a key, in s before the end of the step. It is no less than the `left` that gave the key.
fn left_in(key: u32) -> f32 {
    return f32((key >> step.index_bits) - 1u) / time_slots() * step.duration;
}

fn event_at(list: u32, number: u32) -> Event {
    let words = event_words(item_of(list, number));
    return Event(words.x, words.y & NOBODY, words.y >= URGENT);
}

// Claims the event's balls, and adds the event to the round's list.
fn post(event: Event, round: u32) {
    atomicMax(&tags[claim_word(owner_of(event.key))], event.key);
    if event.partner != NOBODY {
        atomicMax(&tags[claim_word(event.partner)], event.key);
    }
    // Reading first avoids nearly all of the writes to this contended word.
    if event.key > atomicLoad(&queues.counters.earliest[round & 1u]) {
        atomicMax(&queues.counters.earliest[round & 1u], event.key);
    }
    let item = push(events_of(round), owner_of(event.key));
    set_event_words(item, vec2(event.key, event.partner | select(0u, URGENT, event.is_urgent)));
}
