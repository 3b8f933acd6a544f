// Measures what the next tick is planned from. All sums are of integers, so the result is repeatable.

// Floats here are not negative, so their bits order as they do.
struct Survey {
    // px/s
    speed: atomic<u32>,
    // px/s that would take the held ball to the pointer in one tick.
    held_speed: atomic<u32>,
    // px
    travel: atomic<u32>,
    // The largest mean overlap that any one ball's forces would settle at.
    worst_load: atomic<u32>,
    // The overlaps that lasting forces would settle at, in LOAD_ONE for each overlap to hold, and their number.
    load: atomic<u32>,
    contacts: atomic<u32>,
    // Balls.
    crowded: atomic<u32>,
    trimmed: atomic<u32>,
}

@group(0) @binding(3) var<storage, read> plans: array<PackedPlan>;
@group(0) @binding(4) var<storage, read> traits: array<Traits>;
@group(0) @binding(5) var<storage, read> motions: array<PackedMotion>;
@group(0) @binding(6) var<storage, read> bodies: array<Pair>;
@group(0) @binding(7) var<storage, read> statuses: array<Pair>;
// Workgroups spread over these, so that no sum overflows.
@group(0) @binding(8) var<storage, read_write> surveys: array<Survey>;

const LOAD_ONE = 64u;
// A force that has not lasted a tick, and this many substeps, is a collision and says nothing of a pile's weight.
const LASTING_SUBSTEPS = 12u;

@compute @workgroup_size(WORKGROUP)
fn survey(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    // Squared speed, held speed, travel and worst load; then load, contacts, crowded and trimmed.
    var most = vec4(0.0);
    var sums = vec4(0u);
    let first = group.x * WORKGROUP * TURNS;
    for (var at = first + local.x; at < min(first + WORKGROUP * TURNS, slab.count); at += WORKGROUP) {
        let index = slab.first_id + at;
        let ball = unpack_motion(motions[index]);
        let body = unpack_body(bodies[index]);
        let status = unpack_status(statuses[index]);
        let plan = unpack_plan(plans[index]);
        var held_speed = 0.0;
        if id_in(traits[index][0]) == step.held_id {
            held_speed = length(offset_between(ball.position, placed_inside(step.held_target, body.radius))) / TICK;
        }
        let lasting = status.pressed_for >= max(step.count, LASTING_SUBSTEPS) && (plan.word & LOADED) != 0u
            && plan.amount > 0.0;
        let contacts = select(0u, min(plan.word & NOBODY, 100u), lasting);
        let load = select(0.0, plan.amount / step.lasting_share, lasting);
        most = max(most, vec4(dot(ball.velocity, ball.velocity), held_speed, status.travel, load
            / f32(max(contacts, 1u))));
        sums += vec4(u32(min(load / step.overlap, 200.0) * f32(LOAD_ONE) + 0.5), contacts, u32(body.crowded),
            u32(status.trimmed));
    }
    let total = &surveys[(slab.index * 31u + group.x) % arrayLength(&surveys)];
    atomicMax(&total.speed, bitcast<u32>(sqrt(most.x)));
    atomicMax(&total.held_speed, bitcast<u32>(most.y));
    atomicMax(&total.travel, bitcast<u32>(most.z));
    atomicMax(&total.worst_load, bitcast<u32>(most.w));
    atomicAdd(&total.load, sums.x);
    atomicAdd(&total.contacts, sums.y);
    atomicAdd(&total.crowded, sums.z);
    atomicAdd(&total.trimmed, sums.w);
}
