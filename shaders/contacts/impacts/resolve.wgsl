// The second phase of a round: each event that holds its balls happens, and its balls are queued to predict again.

// In skins: how far ahead of the round's earliest event a ball may get before its path changes. Others may still have to
// follow its new path backwards, and this bounds their error.
const MOST_LEAD = 2.5;
// Slow impacts in a row after which a ball counts as pressed: below retention 1, and at it.
const SLOW_ENOUGH = vec2(3u, MOST_SLOW);
// In small radii: smaller balls' predictions still hold after a ball's path has moved by less than this.
const SLIGHT_CHANGE = 0.02;

// What an event does to one ball.
struct Kick {
    // px/s, and px.
    velocity: vec2f,
    shift: vec2f,
}

struct Outcome {
    kicks: array<Kick, 2>,
    statuses: vec2u,
}

// px: how much of a `way` from the end of its path the walls would keep the ball from going.
fn blocked_part(ball: Ball, way: vec2f) -> f32 {
    let room = room_for(ball.body.radius);
    let wanted = moved(ball.motion.position, way);
    return dot(offset_between(clamp(wanted, room.low, room.high), wanted), way) / max(length(way), 1e-30);
}

fn collide(a: Ball, b: Ball, approach: Approach) -> Outcome {
    let inertias = array(inertia_of(a.index, a.body), inertia_of(b.index, b.body));
    let shares = vec2(-inertias[0].inverse_mass, inertias[1].inverse_mass) / (inertias[0].inverse_mass + inertias[1].inverse_mass);
    // Between the hand and a wall, a ball that rebounded would gain speed without bound.
    let retention = select(min(inertias[0].retention, inertias[1].retention), 0.0, has(a.body, HELD) | has(b.body, HELD));
    let smaller = min(a.body.radius, b.body.radius);
    let distance = length(approach.offset);
    let normal = select(approach.offset / max(distance, 1e-30), normalize(random_way(hash_of_pair(a.index, b.index))), distance == 0.0);

    // The true velocities at that moment, so that the energy is exact. Those of a sprung ball are known only at the end of
    // the step, and the energy there is exact if both are taken from there.
    let are_sprung = vec2(a.body.status, b.body.status) & vec2(SPRUNG | SUPPORTED);
    let when = select(approach.left, 0.0, any(are_sprung == vec2(SPRUNG | SUPPORTED)));
    let speed = -dot(motion_at(b, when).velocity - motion_at(a, when).velocity, normal);
    let sticks = (speed <= world.bounce_stop) & (retention < 1.0);
    let change = normal * (max(speed, 0.0) * select(1.0 + retention, 1.0, sticks));
    // Moving both about their centre of mass changes neither momentum nor energy.
    let depth = a.body.radius + b.body.radius - distance;
    let needs_springs = (approach.kind == LINGER) & ((retention < 1.0) | (depth > ELASTIC_OVERLAP * smaller));
    var apart = clamp(depth - LATE_OVERLAP * smaller, 0.0, max(speed, 0.0) * approach.known_for);
    if (approach.kind == LINGER) & !needs_springs {
        apart = max(depth - LATE_OVERLAP * smaller, 0.0);
    } else if approach.kind == SEPARATE {
        apart = clamp(depth - CORE_SHARE * step.deepest_overlap * smaller, 0.0, smaller);
    }
    var shifts = shares * apart;
    if approach.kind == SEPARATE {
        // What a wall keeps one ball from doing falls to the other.
        shifts += vec2(-blocked_part(b, normal * shifts.y), blocked_part(a, normal * shifts.x));
    }

    var statuses = vec2(a.body.status, b.body.status);
    let were_pressed = (statuses & vec2(PRESSED)) != vec2(0u);
    let before = (statuses & vec2(SLOW_COUNT)) >> vec2(SLOW_SHIFT);
    let is_slow = (speed <= soft_speed(smaller, retention)) | (approach.kind == SEPARATE);
    let in_a_row = select(vec2(0u), before + 1u, is_slow);
    let lasts = any(!were_pressed & (in_a_row >= vec2(select(SLOW_ENOUGH.x, SLOW_ENOUGH.y, retention == 1.0))))
        | (is_slow & ((retention < 1.0) | (approach.kind == LINGER)) & any(were_pressed));
    let are_pressed = were_pressed | vec2(sticks | lasts | needs_springs);
    // Once a ball is pressed, its count is of the events that stop no approach, so that those end.
    let in_vain = select(vec2(0u), before, were_pressed) + u32((speed <= 0.0) | (approach.kind == SEPARATE));
    let counts = min(select(in_a_row, in_vain, are_pressed), vec2(MOST_SLOW));
    statuses = (statuses & vec2(~SLOW_COUNT)) | (counts << vec2(SLOW_SHIFT)) | select(vec2(0u), vec2(PRESSED), are_pressed);
    return Outcome(array(Kick(change * shares.x, normal * shifts.x), Kick(change * shares.y, normal * shifts.y)), statuses);
}

// Gives the ball its new path, from `when` s before the end. At its horizon, the kick is zero.
fn redirect(before: Ball, kick: Kick, when: f32, is_pair: bool) {
    var ball = before;
    let radius = ball.body.radius;
    let level = level_for(radius);
    var left = when;
    var shift = kick.shift;
    let is_kicked = any((kick.velocity != vec2(0.0)) | (shift != vec2(0.0))) & !has(ball.body, HELD);
    if !is_kicked & is_pair {
        set_body(ball.index, ball.body);
        return;
    }
    // A path says nothing of surfaces before it began, and that of a supported ball is only roughly straight.
    if HAS_OBSTACLES && is_pair {
        let known = left_at(since(ball.body));
        let position = moved(motion_at(ball, left).position, shift);
        if !is_clear_of_obstacles(position, radius + length(ball.motion.velocity) * max(left - known, 0.0)) {
            if (left > known) | is_inside_obstacle(position, radius) {
                left = select(left_at(horizon(ball.body)), known, (left > known) & !has(ball.body, SUPPORTED));
                shift = vec2(0.0);
            }
        }
    }

    var start = motion_at(ball, left);
    // A time of 0 is kept for a ball that nothing has kicked.
    ball.body = with_times(ball.body, select(since(ball.body), max(time_at(left), 1u), is_pair), END);
    if is_pair {
        let glide = select(glide_in(left), left, has(ball.body, SUPPORTED));
        let keep = select(1.0 - world.drag * glide, 1.0, has(ball.body, SUPPORTED));
        let way = shift + kick.velocity * glide;
        start = Motion(moved(start.position, shift), start.velocity + kick.velocity);
        ball.motion = Motion(moved(ball.motion.position, way), ball.motion.velocity + kick.velocity * keep);
        ball.body.status |= select(0u, THOROUGH, length(way) > SLIGHT_CHANGE * step.small_radius);
    }
    // A ball that only a surface bore must fall again once it is kicked off it.
    let is_lifted = (ball.body.status & (SUPPORTED | SPRUNG)) == SUPPORTED;
    if !has(ball.body, HELD) & (is_lifted | !is_open_path(start, ball.motion.position, radius, left)) {
        // Flight must start with the energy that the end of the path has, and a straight line does not keep it.
        if has(ball.body, SPRUNG) & (length(start.velocity) > 2.0 * length(world.gravity) * left) {
            start.velocity -= world.gravity * left;
        }
        ball = launched(ball, level, start, left);
        start = motion_at(ball, left);
    }

    let end = motion_at(ball, left_at(horizon(ball.body))).position;
    if !is_anchored(ball.index, level, end, offset_between(end, start.position)) & !has(ball.body, CROWDED) {
        let stretch = stretch_from(ball, level, start.position, left);
        ball.body = with_times(ball.body, since(ball.body), stretch.horizon);
        ball.body.status |= THOROUGH;
        reanchor(ball.index, level, stretch.anchor);
    }
    store(ball);
}

// Lets go of the ball if this event holds it. No other event can mistake the 0 for its own key.
fn release(index: u32, key: u32) -> bool {
    let holds = atomicLoad(&tags[claim_word(index)]) == key;
    if holds {
        atomicStore(&tags[claim_word(index)], 0u);
    }
    return holds;
}

fn enqueue_once(index: u32, round: u32) {
    if atomicExchange(&tags[stamp_word(index)], round) != round {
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
        var left = left_at(horizon(a.body));
        var outcome = Outcome(array<Kick, 2>(), vec2(a.body.status));
        if is_pair {
            let approach = approach_of(a, b);
            left = clamp(approach.left, left_at(min(horizon(a.body), horizon(b.body))), step.duration);
            outcome = collide(a, b, approach);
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
