// Runs the rounds of a step. The first few have a dispatch for each phase. Once few events are left, one workgroup goes
// on by itself until there are none, so the host need not know how many rounds a step takes.

#import contacts/counters
#import contacts/queues
#import contacts/tags
#import contacts/broad_phase/search
#import contacts/impacts/event
#import contacts/impacts/path
#import contacts/impacts/predict
#import contacts/impacts/resolve

// The workgroup size of the two phases. No result depends on it.
override LANES = 256u;
// The size of the one workgroup that finishes the step. No result depends on it either.
override FINISHERS = 256u;

// The budget of `finish`, in loop iterations for each invocation, counted as if it had 32. It keeps a dispatch short of
// any watchdog, and of Mesa 22's limit of 65,535 iterations.
const MAX_WORK = 48000u;
// `finish` also stops if its next round might take it past this many iterations.
const MAX_ITERATIONS = 60000.0;
// The cost of an event in loop iterations, apart from its searches.
const EVENT_WORK = 24u;

// The items of a work list that one invocation takes.
struct Share {
    first: u32,
    end: u32,
    stride: u32,
}

// Divides a work list. A workgroup takes one run of it, so the next list is still roughly in order of position. The
// longer runs are spread evenly, because a software driver gives each of its threads a fixed range of workgroups.
fn share_of(count: u32, group: u32, groups: u32, local: u32) -> Share {
    let turns = (count + LANES - 1u) / LANES;
    let ends = vec2(group, group + 1u);
    let run = (ends * (turns / groups) + ends * (turns % groups) / groups) * LANES;
    return Share(run.x + local, min(run.y, count), LANES);
}

// Predicts for this invocation's share of the queue. Returns the loop iterations of all its searches in x, and of the
// longest in y.
fn predict_queued(round: u32, share: Share, is_first: bool) -> vec2u {
    if is_first {
        atomicStore(&queues.counters.resolve_round, round);
        clear_list(queue_of(round + 1u));
    }
    var work = vec2(0u);
    for (var at = share.first; at < share.end; at += share.stride) {
        let index = queued_ball(round, at);
        atomicStore(&tags[stamp_word(index)], atomicLoad(&tags[stamp_word(index)]) & ~QUEUED);
        predict(ball_at(index), round, false, 0u);
        work = vec2(work.x + search_work, max(work.y, search_work));
    }
    return work;
}

fn resolve_events(round: u32, count: u32, share: Share, is_first: bool) {
    if is_first {
        atomicStore(&queues.counters.predict_round, round + 1u);
        clear_list(events_of(round + 1u));
        atomicStore(&queues.counters.earliest[(round + 1u) & 1u], 0u);
        atomicAdd(&queues.counters.activity.events, count);
        atomicMax(&queues.counters.activity.round_sizes[min(round, COUNTED_ROUNDS - 1u)], count);
    }
    for (var at = share.first; at < share.end; at += share.stride) {
        resolve(event_at(events_of(round), at), round);
    }
}

@compute @workgroup_size(LANES)
fn predict_phase(
    @builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) local: u32
) {
    let round = atomicLoad(&queues.counters.predict_round);
    let count = length_of(queue_of(round));
    predict_queued(round, share_of(count, group.x, groups.x, local), group.x + local == 0u);
}

@compute @workgroup_size(LANES)
fn resolve_phase(
    @builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) local: u32
) {
    let round = atomicLoad(&queues.counters.resolve_round);
    let count = length_of(events_of(round));
    resolve_events(round, count, share_of(count, group.x, groups.x, local), group.x + local == 0u);
}

// The round in x, and in y its number of events, or 0 to stop.
var<workgroup> next_round: vec2u;
var<workgroup> all_searches: atomic<u32>;
var<workgroup> longest_search: atomic<u32>;

// Runs the remaining rounds in one workgroup. It starts after a predict phase and ends with one, so it may be
// dispatched again to go on.
@compute @workgroup_size(FINISHERS)
fn finish(@builtin(local_invocation_index) local: u32) {
    var work = 0u;
    loop {
        if local == 0u {
            let round = atomicLoad(&queues.counters.resolve_round);
            let count = length_of(events_of(round));
            // A wave loops for as long as its slowest invocation, which is estimated as twice the mean. Where the
            // driver limits loops, the estimate is the sum over the wave's eight invocations.
            work += (count + 31u) / 32u * EVENT_WORK;
            work += atomicExchange(&all_searches, 0u) / select(16u, 4u, BOUNDS_LOOPS);
            work += atomicExchange(&longest_search, 0u);
            // In a crowd, a single round may be too long, so estimate the next. Each event makes two balls predict.
            let coming = f32((count + 15u) / 16u) * f32(atomicLoad(&queues.counters.longest_search));
            next_round = vec2(round, select(count, 0u, (work > MAX_WORK) | (f32(work) + coming > MAX_ITERATIONS)));
        }
        let next = workgroupUniformLoad(&next_round);
        if next.y == 0u {
            break;
        }
        resolve_events(next.x, next.y, Share(local, next.y, FINISHERS), local == 0u);
        storageBarrier();
        let queued = length_of(queue_of(next.x + 1u));
        let searches = predict_queued(next.x + 1u, Share(local, queued, FINISHERS), local == 0u);
        if searches.x > 0u {
            atomicAdd(&all_searches, searches.x);
            atomicMax(&longest_search, searches.y);
        }
        storageBarrier();
        workgroupBarrier();
    }
    if local < SEGMENTS {
        let round = atomicLoad(&queues.counters.resolve_round);
        atomicStore(&queues.words[count_word(UNDONE, local)], count_in(events_of(round), local));
        atomicStore(&queues.counters.earliest_undone, atomicLoad(&queues.counters.earliest[round & 1u]));
    }
}
