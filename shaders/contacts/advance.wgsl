// The second half of a substep: each ball carries out its plan, and moves.

@group(0) @binding(3) var<storage, read> plans: array<PackedPlan>;
@group(0) @binding(4) var<storage, read> traits: array<Traits>;
@group(0) @binding(5) var<storage, read_write> motions: array<PackedMotion>;
@group(0) @binding(6) var<storage, read_write> bodies: array<Pair>;
@group(0) @binding(7) var<storage, read_write> statuses: array<Pair>;

// The backlog at which a ball gives up on impacts and is pressed, at retention 0 and 1. Springs lose energy, so an
// elastic ball holds out longer.
const PATIENCE = vec2(4.0, 18.0);
// The held ball is this many times harder to move than its mass says.
const HELD_WEIGHT = 1000.0;
// As a share of its radius: the range over which a crushed ball on a wall is moved about.
const NUDGE = 0.2;

fn material_of(index: u32) -> Material {
    let words = floats_of(traits[index][1]);
    return Material(words.x, words.y);
}

// Flight, with an impact at `time`.
fn fly_with_kick(index: u32, start: Motion, radius: f32, kick: vec2f, time: f32) -> Motion {
    let way = start.velocity * world.glide + world.fall + kick * (step.duration - time) * world.units_per_px;
    var ball = Motion(start.position + nearest(way), start.velocity * world.keep + world.gain + kick);
    let reach = radius + flight_reach(start.velocity, step.duration) + length(kick) * step.duration;
    if !(is_clear_of_walls(vec2f(start.position) + way, radius) & is_clear_of_obstacles(start.position, reach)) {
        ball = start;
        for (var leg = u32(time == 0.0); leg < 2u; leg++) {
            ball.velocity += kick * f32(leg);
            let times = select(vec2(step.duration - time, 0.0), vec2(time, step.duration - time), leg == 0u);
            ball = fly_near(ball, radius, material_of(index), times.x, times.y);
        }
    }
    return ball;
}

// Gravity is added before the move, so that a ball whose forces balance has no velocity.
fn shove(index: u32, start: Motion, radius: f32, kick: vec2f, crushed: bool) -> Motion {
    let velocity = start.velocity * world.keep + world.gain + kick;
    let way = velocity * step.duration * world.units_per_px;
    var ball = Motion(start.position + nearest(way), velocity);
    if !is_clear_of_obstacles(start.position, (1.0 + NUDGE) * radius + length(velocity) * step.duration) {
        let pushed = Motion(start.position, velocity);
        let load = Load(true, crushed, step.contact_friction);
        ball = travel(pushed, radius, material_of(index), load, step.duration, 0.0);
    } else if !is_clear_of_walls(vec2f(start.position) + way, radius) {
        var pushed = Motion(start.position, velocity);
        // Equal balls on a wall lie exactly in line, and would stay there however hard they pushed each other.
        if crushed {
            let bits = hash(index + hash(bitcast<u32>(start.position.x ^ start.position.y)));
            let nudge = (vec2(unit_interval(bits), unit_interval(hash(bits))) - 0.5) * (NUDGE * radius);
            pushed.position = placed_inside(pushed.position + nearest(nudge * world.units_per_px), radius);
        }
        ball = slide_along_walls(pushed, radius, material_of(index), step.contact_friction, step.duration);
    }
    return ball;
}

// Straight towards the pointer, whatever is in the way.
fn carry(start: Motion, radius: f32) -> Motion {
    let goal = placed_inside(step.held_target, radius);
    let way = offset_between(start.position, goal);
    let share = min(step.held_speed * step.duration / max(length(way), 1e-20), 1.0);
    let position = select(start.position + nearest(way * share * world.units_per_px), goal, share == 1.0);
    return Motion(placed_inside(position, radius), way * share / step.duration);
}

fn visit(in_slab: u32) {
    let index = slab.first_id + in_slab;
    let plan = unpack_plan(plans[index]);
    let identity = traits[index][0];
    let start = unpack_motion(motions[index]);
    let body_before = bodies[index];
    var body = unpack_body(body_before);
    var status = unpack_status(statuses[index]);
    let loaded = (plan.word & LOADED) != 0u;
    body.mobility = inverse_mass_in(identity);
    let kick = plan.impulse * body.mobility;

    var ball: Motion;
    if loaded {
        ball = shove(index, start, body.radius, kick, body.crowded
            | (plan.amount > step.worst_overlap * step.lasting_share * f32(plan.word & NOBODY)));
        body.mobility *= max(1.0, (f32(plan.word & NOBODY) - 4.0) / 3.0);
        body.pressed = true;
        status.backlog = 0u;
    } else {
        var hits = (plan.word & HITS) != 0u;
        if (plan.word & (HITS | UNASKED)) == HITS {
            hits = (words_of(plans[plan.word & NOBODY][1]).y & (HITS | NOBODY)) == (HITS | index);
        }
        ball = fly_with_kick(index, start, body.radius, select(vec2(0.0), kick, hits),
            select(0.0, max(plan.amount, 0.0), hits));

        let overdue = plan.word >> OVERDUE_SHIFT;
        status.backlog = select(0u, status.backlog + 2u * overdue - u32(hits), overdue > 0u);
        body.pressed = hits & ((plan.word & STICKS) != 0u);
        if f32(status.backlog) >= PATIENCE.x {
            body.pressed |= f32(status.backlog) >= mix(PATIENCE.x, PATIENCE.y,
                pow(max(material_of(index).retention, 0.01), 8.0));
        }
    }
    if id_in(identity) == step.held_id {
        ball = carry(start, body.radius);
        body.mobility /= HELD_WEIGHT;
        body.pressed = true;
    }

    status.pressed_for = select(0u, status.pressed_for + 1u, loaded);
    status.travel += length(offset_between(start.position, ball.position));
    motions[index] = pack_motion(ball);
    if any(words_of(pack_body(body)) != words_of(body_before)) {
        bodies[index] = pack_body(body);
    }
    statuses[index] = pack_status(status);
}
