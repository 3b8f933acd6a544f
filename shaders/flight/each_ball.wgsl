// Advances balls that pass through each other, by one tick or step, or by several ticks. Away from the walls it reads 20
// bytes a ball and writes 16, and 8 more of each with spin. Balls at rest are not written back.
//
// An invocation loads its balls once, runs all the ticks on them, and stores them. A ball goes through the same code
// however the ticks are shared among dispatches, so the result is the same to the bit.
//
// Each tick has a fast path without branches. The balls that may hit a surface are put off to a loop of their own,
// where the invocations of a wave take them together.

#import common/pair
#import common/workgroup
#import state/ball
#import state/spin
#import state/store
#import state/walls
#import state/world
#import state/wrap
#import obstacles/distance_field
#import flight/grip
#import flight/integrate
#import flight/one_obstacle
#import flight/one_wall
#import flight/rules
#writes motions spins

// The invocations of a workgroup, and the balls that each takes: 1 or TURNS. Buffers are padded to whole workgroups.
override LANES = 256u;
override BALLS_EACH = 1u;

struct Stride {
    // Padding, for the reason given in World.
    _unread: vec2u,
    // The ticks that one dispatch runs.
    ticks: u32,
    _padding: u32,
}

var<uniform> stride: Stride;

var<private> balls: array<Motion, TURNS>;
var<private> own_radii: array<f32, TURNS>;
var<private> own_spins: array<Spin, TURNS>;
// Loaded only for the balls that may roll, and only if the balls differ in it.
var<private> frictions: array<f32, TURNS>;
// Whether any of the invocation's balls is not at rest in this tick.
var<private> is_awake: bool;

// This stage measures no forces. forces/flight.wgsl does that before it.
fn report_flight_so_far() {}

fn duration() -> f32 {
    return TICK / f32(world.steps);
}

// How far a free flight goes, in units.
fn free_way(ball: Motion) -> vec2f {
    return ball.velocity * world.glide + world.fall;
}

// Whether a ball surely meets no obstacle, given that it meets no wall or rolls along one. A circle around the middle of
// its path is half as wide as one around its start.
fn misses_obstacles(ball: Motion, radius: f32) -> bool {
    let half_way = 0.5 * free_way(ball);
    let bend = 0.25 * length(world.gravity) * duration() * duration();
    return is_clear_of_obstacles(ball.position + nearest(half_way), radius + length(half_way * world.px_per_unit) + bend);
}

// The fast path: moves a ball that flies or rolls along the floor, if nothing is in its way. Without spin it must not
// stop either. Returns the turn's bit if the ball needs the slow path.
fn fly_freely(turn: u32) -> u32 {
    if turn >= BALLS_EACH {
        return 0u;
    }
    let ball = balls[turn];
    let radius = own_radii[turn];
    let settled = settled_axes(ball, radius);
    let rolls = settled.y & (world.gravity.y != 0.0);
    let braking = select(0.0, select(frictions[turn], -frictions[turn], ball.velocity.x < 0.0), rolls & !HAS_SPIN);
    let eased = duration() * world.drag_easing;
    var way = free_way(ball);
    var velocity = ball.velocity * world.keep + world.gain;
    way = vec2(way.x - braking * (0.5 * eased * duration() * world.units_per_px.x), select(way.y, 0.0, rolls));
    velocity = vec2(velocity.x - braking * eased, select(velocity.y, 0.0, rolls));

    var reach = radius;
    var spin = own_spins[turn];
    if HAS_SPIN {
        let borne = select(0.0, duration(), rolls);
        let speeds = gripped_on(world.downhill.y, vec2(velocity.x, rim_speed(spin, radius)),
            abs(world.gravity.y) * borne, frictions[turn] * borne);
        let rate = select(spin.rate, in_degrees(speeds.y, radius), rolls);
        spin = Spin(within_a_turn(spin.angle + 0.5 * (spin.rate + rate) * duration()), rate);
        reach += abs(speeds.x - velocity.x) * borne;
        way.x = select(way.x, 0.5 * (ball.velocity.x + speeds.x) * borne * world.units_per_px.x, rolls);
        velocity.x = select(velocity.x, speeds.x, rolls);
    }

    let is_alone = misses_obstacles(ball, reach);
    let is_clear = clear_axes(vec2f(ball.position) + way, radius);
    let is_free = is_alone & is_clear.x & select(is_clear.y, HAS_SPIN | (velocity.x * ball.velocity.x > 0.0), rolls);
    let is_still = (is_alone & all(settled) & !(HAS_SPIN & (own_spins[turn].rate != 0.0))) | !exists(radius);
    if HAS_SPIN {
        own_spins[turn] = Spin(select(own_spins[turn].angle, spin.angle, is_free & !is_still),
            select(own_spins[turn].rate, spin.rate, is_free & !is_still));
    }
    balls[turn] = Motion(select(ball.position, wrapped(ball.position + nearest(way)), is_free & exists(radius)),
        select(ball.velocity, velocity, is_free & exists(radius)));
    is_awake |= !is_still;
    return select(1u << turn, 0u, is_free | is_still);
}

// Unrolled by hand, because compilers do not unroll a loop this long, and its arrays would then leave the registers.
fn fly_four_freely(turn: u32) -> u32 {
    return fly_freely(turn) | fly_freely(turn + 1u) | fly_freely(turn + 2u) | fly_freely(turn + 3u);
}

// The slow path, for a ball that may hit a surface. Most meet one surface at most, and need no general integrator.
fn flown_with_care(ball: Motion, radius: f32, material: Material) -> Motion {
    let start = rotor;
    var attempt: Attempt;
    if is_clear_of_obstacles(ball.position, radius + bouncing_reach(ball.velocity, duration())) {
        attempt = fly_by_one_wall(ball, radius, material, duration(), vec2f(ball.position) + free_way(ball));
    } else {
        attempt = fly_by_one_obstacle(ball, radius, material, duration());
    }
    if attempt.succeeded {
        return attempt.ball;
    }
    rotor = start;
    return fly_near(ball, radius, material, duration(), NO_PAUSE).ball;
}

// The lowest turn in a set of bits. A lone ball's index must be a constant, for the arrays to stay in registers.
fn first_turn(turns: u32) -> u32 {
    return select(firstTrailingBit(turns), 0u, BALLS_EACH == 1u);
}

// Loads an invocation's balls, which are consecutive, and returns the index of the first.
fn load_balls(group: vec3u, local: vec3u) -> u32 {
    let first = (group.x * LANES + local.x) * BALLS_EACH;
    // Every fourth ball starts a cache line. Those come first, so that a CPU waits for all its lines at once.
    for (var at = 0u; at < BALLS_EACH; at++) {
        let turn = at % 4u * 4u + at / 4u;
        balls[turn].position = unpack_position(motions[first + turn][0]);
    }
    var may_roll = 0u;
    for (var turn = 0u; turn < BALLS_EACH; turn++) {
        balls[turn].velocity = floats_of(motions[first + turn][1]);
        own_radii[turn] = radii[first + turn];
        frictions[turn] = world.shared_friction;
        var is_driven = false;
        if HAS_SPIN {
            own_spins[turn] = unpack_spin(spins[first + turn]);
            is_driven = (own_spins[turn].rate != 0.0) | (world.gravity.x != 0.0);
        }
        let is_level = ((balls[turn].velocity.x != 0.0) | is_driven) & (balls[turn].velocity.y == 0.0);
        may_roll |= select(0u, 1u << turn, is_level | (stride.ticks > 1u));
    }
    may_roll = select(0u, may_roll, world.shared_friction < 0.0);
    for (; may_roll != 0u; may_roll &= may_roll - 1u) {
        let turn = first_turn(may_roll);
        frictions[turn] = unpack_material(materials[first + turn]).friction;
    }
    return first;
}

// Runs the ticks on the loaded balls, and stores them.
fn fly_balls(first: u32) {
    var has_moved = false;
    for (var tick = 0u; (tick < stride.ticks) & (is_awake | (tick == 0u)); tick++) {
        is_awake = false;
        const_assert TURNS == 16u;
        var put_off = fly_four_freely(0u) | fly_four_freely(4u) | fly_four_freely(8u) | fly_four_freely(12u);
        has_moved |= is_awake;
        for (; put_off != 0u; put_off &= put_off - 1u) {
            let turn = first_turn(put_off);
            let material = unpack_material(materials[first + turn]);
            if HAS_SPIN {
                start_rotor(own_spins[turn], own_radii[turn]);
            }
            let ball = flown_with_care(balls[turn], own_radii[turn], material);
            balls[turn] = Motion(wrapped(ball.position), ball.velocity);
            if HAS_SPIN {
                own_spins[turn] = spin_after_flight(own_spins[turn], own_radii[turn]);
            }
        }
    }
    if has_moved {
        for (var turn = 0u; turn < BALLS_EACH; turn++) {
            motions[first + turn] = pack_motion(balls[turn]);
            if HAS_SPIN {
                spins[first + turn] = pack_spin(own_spins[turn]);
            }
        }
    }
}
