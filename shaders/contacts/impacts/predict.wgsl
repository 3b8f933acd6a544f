// The first phase of a round: a ball finds its next event, and claims the balls that it needs.

#import common/hash
#import state/world
#import contacts/balls
#import contacts/queues
#import contacts/step
#import contacts/broad_phase/circles
#import contacts/broad_phase/grid
#import contacts/broad_phase/search
#import contacts/broad_phase/strays
#import contacts/impacts/encounter
#import contacts/impacts/event
#import contacts/impacts/path

// A ball is in a crowd if it starts a step merged with this many balls of at least half its radius. A crowd is
// scattered rather than separated pair by pair.
const CROWD = 12u;

// Set if the driver ends an invocation's loops after 65,535 iterations.
override BOUNDS_LOOPS = false;

var<private> seeker: Ball;
var<private> soonest: Event;
var<private> soonest_left: f32;
var<private> merged: u32;

// Keeps the earliest encounter so far. Ties go by a hash of the indices, so the order of the calls makes no difference.
fn narrow_phase(level: Level, other: u32) {
    let ball = ball_at(other);
    let encounter = encounter_of(seeker, ball);
    merged += u32(encounter.are_merged & (2.0 * ball.body.radius >= seeker.body.radius));
    if (encounter.kind != NOTHING) & (encounter.left >= soonest_left) & !has(ball.body, CROWDED) {
        let order = vec2(hash(other ^ seeker.index), hash(soonest.partner ^ seeker.index));
        if (encounter.left > soonest_left) | (soonest.partner == NOBODY) | (order.x < order.y) {
            soonest = Event(0u, other, encounter.is_urgent);
            soonest_left = encounter.left;
        }
    }
}

// Finds and posts the ball's next event. `is_sweep` marks the call from sweep.wgsl, which comes before any ball has
// been anchored again. Only that call gives the ball's packed `anchor`.
fn predict(ball: Ball, round: u32, is_sweep: bool, anchor: u32) {
    seeker = ball;
    searcher = ball.index;
    search_work = 0u;
    merged = 0u;
    soonest = Event(0u, NOBODY, true);
    soonest_left = left_at(horizon(ball.body));
    let radius = ball.body.radius;
    let own_level = level_for(radius);

    // Search a circle around the path up to the horizon. If the path is long, all but its last leg has been searched
    // already.
    let end = motion_at(ball, soonest_left);
    let duration = left_at(since(ball.body)) - soonest_left;
    let velocity = end.velocity - select(world.gravity * (0.5 * duration), vec2(0.0), has(ball.body, SUPPORTED));
    let speed = max(length(velocity), 1e-20);
    let half_length = min(0.5 * speed * duration, own_level.skin);
    let centre = moved(end.position, velocity * (-half_length / speed));

    for (var at = 0u; at < level_count(); at++) {
        let level = step.levels[at];
        if ((at >= own_level.index) | has(ball.body, THOROUGH)) & !has(ball.body, CROWDED) {
            // Without springs every ball searches, so each pair of one level need be found by only one.
            let is_half = is_sweep & (at == own_level.index) & (step.substep == 0.0);
            var place = place_in(level, centre);
            place += select(vec2(0), places_to(anchor, place), is_half);
            var search = search_at(level, place, (1.0 + TOUCH_GAP) * radius + half_length);
            search.is_half = is_half;
            // This load comes first, so that its latency overlaps with the loads of the cells.
            let has_strays = !is_sweep && may_meet_strays(search);
            search_grid(search);
            if has_strays {
                search_strays(search);
            }
        }
    }
    if BOUNDS_LOOPS && search_work > atomicLoad(&queues.counters.longest_search) {
        atomicMax(&queues.counters.longest_search, search_work);
    }
    if merged >= CROWD {
        soonest = Event(0u, ball.index, false);
        soonest_left = step.duration;
    }
    if (soonest.partner != NOBODY) | (horizon(ball.body) < END) {
        post(Event(key_for(ball.index, soonest_left), soonest.partner, soonest.is_urgent), round);
    }
}
