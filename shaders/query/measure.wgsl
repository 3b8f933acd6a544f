// Checks every ball and adds up energy, momentum and the checksum. Each invocation keeps a tally of its own, and the
// host adds those in double precision.

#import common/hash
#import common/pair
#import common/workgroup
#import state/ball
#import state/spin
#import state/store
#import state/walls
#import state/world
#import state/wrap

var<uniform> chunk: Chunk;

struct Tally {
    momentum: vec2f,
    // A sum of hashes, so the order of the balls does not matter. Their ids do.
    checksum: vec2u,
    kinetic: f32,
    potential: f32,
    valid: u32,
    mass: f32,
}

var<storage, read_write> tallies: array<Tally>;

// By the bits, because WGSL may assume that there are no NaNs.
fn all_finite(bits: vec4u) -> bool {
    return all((bits & vec4(0x7f800000u)) != vec4(0x7f800000u));
}

fn absorb(digest: u32, words: vec4u) -> u32 {
    return hash(hash(hash(hash(digest ^ words.x) ^ words.y) ^ words.z) ^ words.w);
}

fn tally_of(index: u32) -> Tally {
    let ball = unpack_motion(motions[index]);
    let radius = radii[index];
    let material = unpack_material(materials[index]);
    let mass = masses[index];

    let moving = vec4(bitcast<vec2u>(ball.position), bitcast<vec2u>(ball.velocity));
    let fixed = bitcast<vec4u>(vec4(radius, mass, material.retention, material.friction));
    var first = absorb(absorb(hash(chunk.first_id + index) ^ looks[index], fixed), moving);
    var turning = vec4(0u);
    var turning_energy = 0.0;
    if HAS_SPIN {
        let rim = rim_speed(unpack_spin(spins[index]), radius);
        turning = words_of(spins[index]).xyxy;
        turning_energy = 0.25 * mass * rim * rim;
        first = absorb(first, turning);
    }
    let second = absorb(first, moving);

    let bounds = bounds_for(radius);
    let inside = all((ball.position >= bounds.low) & (ball.position <= bounds.high))
        && all(wrapped(ball.position) == ball.position);
    let valid = inside && all_finite(moving.zwzw) && all_finite(fixed) && all_finite(turning) && radius > 0.0
        && mass > 0.0;

    let lowest = select(vec2(0), world.size, world.gravity > vec2(0.0));
    let potential = mass * dot(world.gravity, vec2f(lowest - ball.position) * world.px_per_unit);
    let momentum = mass * ball.velocity;
    let kinetic = 0.5 * dot(momentum, ball.velocity) + turning_energy;
    return Tally(momentum, vec2(first, second), kinetic, potential, u32(valid), mass);
}

fn added(a: Tally, b: Tally) -> Tally {
    return Tally(
        a.momentum + b.momentum, a.checksum + b.checksum, a.kinetic + b.kinetic, a.potential + b.potential,
        a.valid + b.valid, a.mass + b.mass
    );
}

// Each workgroup takes one run of the chunk.
@compute @workgroup_size(WORKGROUP)
fn measure(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let run = WORKGROUP * (chunk.count / arrayLength(&tallies) + 1u);
    var sum = Tally();
    for (var index = group.x * run + local.x; index < min((group.x + 1u) * run, chunk.count); index += WORKGROUP) {
        if exists(radii[index]) {
            sum = added(sum, tally_of(index));
        }
    }
    let own = group.x * WORKGROUP + local.x;
    tallies[own] = added(tallies[own], sum);
}
