// Closes a step. Where the rounds ran out, a ball waits at its next urgent event until the next step. It keeps its
// velocity, so a shortage of rounds delays an impact and never turns into a loss of energy or a passage through
// something.

fn hold_back(event: Event) {
    let ball = ball_at(owner_of(event.key));
    let until = select(0.0, min(left_in(event.key), left_at(since(ball.body))), event.is_urgent);
    let left = max(until, left_at(horizon(ball.body)));
    if (left > 0.0) & !has(ball.body, HELD) {
        let room = room_for(ball.body.radius);
        var motion = motion_at(ball, left);
        // The path of a supported ball is only roughly straight, but is right at its horizon.
        if has(ball.body, SUPPORTED) && is_inside_obstacle(motion.position, ball.body.radius) {
            motion = motion_at(ball, left_at(horizon(ball.body)));
        }
        set_motion(ball.index, Motion(clamp(motion.position, room.low, room.high), motion.velocity));
    }
}

@compute @workgroup_size(WORKGROUP)
fn end(@builtin(global_invocation_id) at: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let undone = length_of(UNDONE);
    for (var event = at.x; event < undone; event += groups.x * WORKGROUP) {
        hold_back(event_at(UNDONE, event));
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
        atomicStore(&queues.counters.last_substep,
            bitcast<u32>(select(step.substep, step.duration, step.substep == 0.0)));
    }
}
