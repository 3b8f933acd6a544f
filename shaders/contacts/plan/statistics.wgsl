// Measures the statistics that later ticks are planned from. Each invocation takes a run of balls, and writes totals
// over them and the details of one. The host adds those up in a fixed order, so the result is repeatable.

#import common/hash
#import state/walls
#import state/world
#import contacts/balls
#import contacts/counters
#import contacts/notes
#import contacts/queues
#import contacts/step
#import contacts/broad_phase/grid
#import contacts/springs/load

struct Sample {
    // The fields down to `pressed_energy` cover the whole run. Speeds are in px/s.
    top_speed: f32,
    // The top speed among the balls whose inverse mass is under `step.heavy_below`.
    top_heavy_speed: f32,
    // The speed that would take the held ball to the pointer in a tick.
    held_speed: f32,
    least_inverse_mass: f32,
    most_inverse_mass: f32,
    least_retention: f32,
    kinetic_energy: f32,
    mass: f32,
    potential_energy: f32,
    // The number of pressed balls, followed by their total mass and potential energy.
    pressed: f32,
    pressed_mass: f32,
    pressed_potential: f32,
    // The most kinetic energy that one pressed ball has.
    pressed_energy: f32,
    // The number of balls in the run. The fields below describe one of them, picked at random, which stands for all.
    weight: f32,
    speed: f32,
    is_pressed: u32,
    level: u32,
    // These four come from that ball's Load.
    contacts: f32,
    overlap: f32,
    stress: f32,
    support: f32,
}

struct Report {
    activity: Activity,
    samples: array<Sample>,
}

var<storage, read_write> report: Report;

fn take_activity() {
    atomicStore(&report.activity.events, atomicExchange(&queues.counters.activity.events, 0u));
    atomicStore(&report.activity.rounds, atomicExchange(&queues.counters.activity.rounds, 0u));
    atomicStore(&report.activity.left_over, atomicExchange(&queues.counters.activity.left_over, 0u));
    atomicStore(&report.activity.worst_overlap, atomicExchange(&queues.counters.activity.worst_overlap, 0u));
    atomicStore(&report.activity.ploughing_speed, atomicExchange(&queues.counters.activity.ploughing_speed, 0u));
    for (var round = 0u; round < COUNTED_ROUNDS; round++) {
        atomicStore(&report.activity.round_sizes[round],
            atomicExchange(&queues.counters.activity.round_sizes[round], 0u));
    }
}

// The number of invocations in a workgroup, as in each_ball.wgsl.
override LANES = 256u;

@compute @workgroup_size(LANES)
fn statistics(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let at = group.x * LANES + local.x;
    if slab.first_sample + at == 0u {
        take_activity();
    }
    if at >= slab.samples {
        return;
    }
    // A workgroup's balls are consecutive, and its invocations take them in turn.
    let turns = (slab.count + slab.samples - 1u) / slab.samples;
    let stride = min(LANES, slab.samples - group.x * LANES);
    let first = slab.first + group.x * LANES * turns + local.x;
    let end = min(first + stride * turns, slab.first + slab.count);
    let lowest = select(vec2(0), world.size, world.gravity > vec2(0.0));

    var sample = Sample();
    sample.least_inverse_mass = NEVER;
    sample.least_retention = 1.0;
    for (var index = first; index < end; index += stride) {
        let body = body_of(index);
        let inertia = inertia_of(index, Body());
        sample.weight += 1.0;
        let speed = length(velocity_of(index));
        let energy = select(0.5 * speed * speed / inertia.inverse_mass, 0.0, has(body, HELD));
        let potential = abs(dot(world.gravity, offset_between(position_of(index), lowest))) / inertia.inverse_mass;
        sample.kinetic_energy += energy;
        sample.mass += 1.0 / inertia.inverse_mass;
        sample.potential_energy += potential;
        sample.top_speed = max(sample.top_speed, speed);
        sample.top_heavy_speed = max(sample.top_heavy_speed, speed * f32(inertia.inverse_mass < step.heavy_below));
        sample.least_inverse_mass = min(sample.least_inverse_mass, inertia.inverse_mass);
        sample.most_inverse_mass = max(sample.most_inverse_mass, inertia.inverse_mass);
        sample.least_retention = min(sample.least_retention, inertia.retention);
        if has(body, PRESSED) {
            sample.pressed += 1.0;
            sample.pressed_energy = max(sample.pressed_energy, energy);
            sample.pressed_mass += 1.0 / inertia.inverse_mass;
            sample.pressed_potential += potential;
        }
        if step.held_id != 0xffffffffu && id_of(index) == step.held_id {
            sample.held_speed = length(offset_between(position_of(index),
                placed_inside(step.held_target, body.radius))) / TICK;
        }
    }
    if first < end {
        let index = first + stride * high_product(hash(at), u32(sample.weight));
        let body = body_of(index);
        sample.speed = length(velocity_of(index));
        sample.is_pressed = u32(has(body, PRESSED));
        sample.level = level_for(body.radius).index;
        if has(body, SPRUNG) {
            let load = load_of(index);
            sample.contacts = load.contacts;
            sample.overlap = load.overlap;
            sample.stress = load.stress;
            sample.support = load.support;
        }
    }
    report.samples[slab.first_sample + at] = sample;
}
