// Closes a step, and resets the grid and the counters for the next. If the rounds ran out, a ball waits at its next
// urgent event until the next step. It keeps its velocity, so a shortage of rounds delays an impact and never turns
// into a loss of energy.

#import common/workgroup
#import state/ball
#import state/walls
#import contacts/balls
#import contacts/queues
#import contacts/step
#import contacts/broad_phase/clear
#import contacts/impacts/event
#import contacts/impacts/path

fn is_rushing(body: Body) -> bool {
    return has(body, RUSHING) & (since(body) > 0u);
}

// Puts the ball back where it was `wanted` s before the end of the step, or as near to that time as its path is valid.
fn hold_back(ball: Ball, wanted: f32) {
    let until = min(wanted, left_at(since(ball.body)));
    let left = max(until, left_at(horizon(ball.body)));
    if (left > 0.0) & !has(ball.body, HELD) {
        let bounds = bounds_for(ball.body.radius);
        var motion = motion_at(ball, left);
        // The path of a supported ball is only roughly straight, but is right at its horizon.
        if has(ball.body, SUPPORTED) && is_inside_obstacle(motion.position, ball.body.radius) {
            motion = motion_at(ball, left_at(horizon(ball.body)));
        }
        set_motion(ball.index, Motion(clamp(motion.position, bounds.low, bounds.high), motion.velocity));
    }
}

fn hold_back_all(undone: u32, invocation: u32, invocations: u32) {
    for (var number = invocation; number < undone; number += invocations) {
        let event = event_at(UNDONE, number);
        if !is_rushing(body_of(owner_of(event.key))) {
            hold_back(ball_at(owner_of(event.key)), select(0.0, left_in(event.key), event.is_urgent));
        }
    }
    // A rushing ball would run deep into the balls that wait, so every rushing ball stops at the earliest undone event.
    let earliest = left_in(atomicLoad(&queues.counters.earliest_undone));
    for (var index = invocation; index < step.count; index += invocations) {
        if is_rushing(body_of(index)) {
            hold_back(ball_at(index), earliest);
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn end(@builtin(global_invocation_id) at: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let undone = length_of(UNDONE);
    if undone > 0u {
        hold_back_all(undone, at.x, groups.x * WORKGROUP);
    }
    clear_grid(at.x, groups.x * WORKGROUP);
    if at.x < 2u {
        clear_list(queue_of(at.x));
        clear_list(events_of(at.x));
        atomicStore(&queues.counters.earliest[at.x], 0u);
    }
    if at.x == 0u {
        atomicMax(&queues.counters.activity.left_over, undone);
        atomicMax(&queues.counters.activity.rounds, atomicExchange(&queues.counters.resolve_round, 0u));
        atomicStore(&queues.counters.predict_round, 0u);
        atomicStore(&queues.counters.nodes, 0u);
        atomicStore(&queues.counters.longest_search, 0u);
        atomicStore(&queues.counters.last_substep,
            bitcast<u32>(select(step.substep, step.duration, step.substep == 0.0)));
    }
}
