// Works out the impulse of an encounter, and what it does to the balls' status.

#import common/hash
#import state/spin
#import state/walls
#import state/world
#import obstacles/shape
#import contacts/balls
#import contacts/step
#import contacts/impacts/encounter
#import contacts/impacts/friction
#import contacts/impacts/path

// The number of slow impacts in a row after which a ball is pressed: x below retention 1, and y at retention 1.
const SLOW_ENOUGH = vec2(3u, MAX_SLOW);
// For this many counted tries, depenetration moves two balls about their centre of mass, which changes no energy. After
// that each moves half of the way.
const TRIES_BY_MASS = 1u;

// What an event does to one ball.
struct Kick {
    // The change in velocity, in px/s.
    velocity: vec2f,
    // The change in position, in px.
    shift: vec2f,
    // The change in spin, in degrees/s.
    spin: f32,
}

struct Outcome {
    kicks: array<Kick, 2>,
    statuses: vec2u,
}

// Whether the ball's path is still the one that the springs gave it, apart from kicks.
fn is_on_springs(body: Body) -> bool {
    return has(body, SPRUNG) & has(body, SUPPORTED);
}

// How much of a move by `way` from the end of the ball's path the walls would block, in px.
fn blocked_part(ball: Ball, way: vec2f) -> f32 {
    let bounds = bounds_for(ball.body.radius);
    let wanted = moved(ball.motion.position, way);
    return dot(offset_between(clamp(wanted, bounds.low, bounds.high), wanted), way) / max(length(way), 1e-30);
}

// How far each ball moves along the `normal`, in px, so that the two get `apart` px further apart.
fn separation(a: Ball, b: Ball, normal: vec2f, apart: f32, shares: vec2f) -> vec2f {
    // A light ball that is caught between others only gets free if the heavy one gives way too.
    let tries = min(a.body.status & SLOW_COUNT, b.body.status & SLOW_COUNT) >> SLOW_SHIFT;
    let is_caught = (tries >= TRIES_BY_MASS) & !has(a.body, HELD) & !has(b.body, HELD);
    let shifts = select(shares, vec2(-0.5, 0.5), is_caught) * apart;
    // If a wall blocks part of one ball's move, the other ball moves that much further.
    return shifts + vec2(-blocked_part(b, normal * shifts.y), blocked_part(a, normal * shifts.x));
}

// Both statuses after an encounter. A free ball counts its slow impacts in a row. A pressed ball counts the encounters
// that were `in_vain`, because they stopped no approach, so that it can give up on them.
fn counted(statuses: vec2u, retention: f32, is_slow: bool, presses: bool, in_vain: bool) -> vec2u {
    let were_pressed = (statuses & vec2(PRESSED)) != vec2(0u);
    let before = (statuses & vec2(SLOW_COUNT)) >> vec2(SLOW_SHIFT);
    let in_a_row = select(vec2(0u), before + 1u, is_slow);
    let lasts = any(!were_pressed & (in_a_row >= vec2(select(SLOW_ENOUGH.x, SLOW_ENOUGH.y, retention == 1.0))));
    let are_pressed = were_pressed | vec2(presses | lasts);
    let counts = select(in_a_row, select(vec2(0u), before, were_pressed) + u32(in_vain), are_pressed);
    return (statuses & vec2(~SLOW_COUNT)) | (min(counts, vec2(MAX_SLOW)) << vec2(SLOW_SHIFT))
        | select(vec2(0u), vec2(PRESSED), are_pressed);
}

fn collide(a: Ball, b: Ball, encounter: Encounter, round: u32) -> Outcome {
    let inertias = array(inertia_of(a.index, a.body), inertia_of(b.index, b.body));
    let shares = vec2(-inertias[0].inverse_mass, inertias[1].inverse_mass)
        / (inertias[0].inverse_mass + inertias[1].inverse_mass);
    // Between the hand and a wall, a ball that rebounded would gain speed without bound.
    let is_by_hand = has(a.body, HELD) | has(b.body, HELD);
    let retention = select(min(inertias[0].retention, inertias[1].retention), 0.0, is_by_hand);
    let smaller = min(a.body.radius, b.body.radius);
    let distance = length(encounter.offset);
    let any_normal = normalize(random_way(hash_of_pair(a.index, b.index)));
    let normal = select(encounter.offset / max(distance, 1e-30), any_normal, distance == 0.0);

    // The impulse uses the true velocities at the time of impact, so that the energy is exact. A sprung ball's velocity
    // is known only at the end of the step, so then both are taken from there, which makes the energy there exact.
    let when = select(encounter.left, 0.0, is_on_springs(a.body) | is_on_springs(b.body));
    let relative = motion_at(b, when).velocity - motion_at(a, when).velocity;
    let speed = -dot(relative, normal);
    let sticks = (speed <= world.bounce_stop) & (retention < 1.0);
    let changes = shares * (max(speed, 0.0) * select(1.0 + retention, 1.0, sticks));

    // Moving both about their centre of mass changes neither momentum nor energy.
    let depth = a.body.radius + b.body.radius - distance;
    let lingers = encounter.kind == LINGER;
    let needs_springs = lingers & ((retention < 1.0) | (depth > ELASTIC_OVERLAP * smaller));
    let most = select(max(speed, 0.0) * encounter.lateness, NEVER, lingers & !needs_springs);
    var shifts = shares * clamp(depth - LATE_OVERLAP * smaller, 0.0, most);
    if encounter.kind == SEPARATE {
        let apart = clamp(depth - CORE_SHARE * step.deepest_overlap * smaller, 0.0, smaller);
        shifts = separation(a, b, normal, apart, shares);
    }

    let is_slow = (speed <= soft_speed(smaller, retention)) | (encounter.kind == SEPARATE);
    let spreads = is_slow & ((retention < 1.0) | lingers) & (has(a.body, PRESSED) | has(b.body, PRESSED));
    let in_vain = ((speed <= 0.0) | (encounter.kind == SEPARATE))
        & ((hash(bitcast<u32>(distance) + round) & step.patience) == 0u);
    // Springs would damp the energy that elastic balls must keep, so a blow between two of them frees both.
    let frees = (retention == 1.0) & !is_slow & !lingers;
    let statuses = vec2(a.body.status, b.body.status);
    let pressed = counted(statuses, retention, is_slow, sticks | needs_springs | spreads, in_vain);
    var kicks = array(Kick(normal * changes.x, normal * shifts.x, 0.0), Kick(normal * changes.y, normal * shifts.y, 0.0));
    if HAS_SPIN {
        let radii = vec2(a.body.radius, b.body.radius);
        let rims = vec2(rim_speed(spin_at(a.index), radii.x), rim_speed(spin_at(b.index), radii.y));
        let tangent = perpendicular(normal);
        let rub = rub_between(Discs(radii, abs(shares), rims), distance, dot(relative, tangent), changes.y - changes.x);
        kicks[0] = Kick(kicks[0].velocity + tangent * (rub.sliding * shares.x), kicks[0].shift, rub.spins.x);
        kicks[1] = Kick(kicks[1].velocity + tangent * (rub.sliding * shares.y), kicks[1].shift, rub.spins.y);
    }
    return Outcome(kicks, select(pressed, statuses & vec2(~(PRESSED | SLOW_COUNT)), frees));
}
