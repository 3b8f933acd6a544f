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

// The invocations of a phase's workgroups, and of that one. No result depends on them.
override LANES = 256u;
override FINISHERS = 256u;

// Its loop iterations for each invocation, were there 32: short of any watchdog, and of Mesa 22's limit of 65,535.
const MAX_WORK = 48000u;
const MAX_ITERATIONS = 60000.0;
// What an event costs in those, apart from its searches.
const EVENT_WORK = 24u;

// The items of a work list that one invocation takes.
struct Share {
    first: u32,
    end: u32,
    stride: u32,
}

// A workgroup takes one run of the list, so the next list is still roughly in order of place. The longer runs are
// spread evenly, because a software driver gives each of its threads a fixed range of workgroups.
fn share_of(count: u32, group: u32, groups: u32, local: u32) -> Share {
    let turns = (count + LANES - 1u) / LANES;
    let ends = vec2(group, group + 1u);
    let run = (ends * (turns / groups) + ends * (turns % groups) / groups) * LANES;
    return Share(run.x + local, min(run.y, count), LANES);
}

// Returns the loop iterations of its searches: in all, and of the longest.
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

// The round, and its number of events or 0 to stop.
var<workgroup> next_round: vec2u;
var<workgroup> all_searches: atomic<u32>;
var<workgroup> longest_search: atomic<u32>;

// Follows a predict phase, and ends with one. So it may follow itself.
@compute @workgroup_size(FINISHERS)
fn finish(@builtin(local_invocation_index) local: u32) {
    var work = 0u;
    loop {
        if local == 0u {
            let round = atomicLoad(&queues.counters.resolve_round);
            let count = length_of(events_of(round));
            // A wave loops for as long as its slowest invocation, which is taken as twice the mean. Where the bound is
            // strict, it is taken as all of the wave's eight together.
            work += (count + 31u) / 32u * EVENT_WORK;
            work += atomicExchange(&all_searches, 0u) / select(16u, 4u, BOUNDS_LOOPS);
            work += atomicExchange(&longest_search, 0u);
            // In a crowd, one round may be too long by itself. An event has two balls predict.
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
