// Advances balls that pass through each other by one tick, or by one step of a tick. Away from the walls it reads 20
// bytes a ball and writes 16.
//
// A workgroup takes a tile of balls, and buffers are padded to whole tiles. Each invocation loads all of its balls
// before it stores any, so their latencies overlap. Balls near a surface are put off to a loop of their own, where the
// invocations of a wave take the slow path together.

#import common/pair
#import common/workgroup
#import state/ball
#import state/store
#import state/walls
#import state/world
#import obstacles/distance_field
#import flight/integrate
#import flight/rules
#writes motions

var<private> loaded: array<PackedMotion, TURNS>;
var<private> loaded_radii: array<f32, TURNS>;

fn duration() -> f32 {
    return TICK / f32(world.steps);
}

// The fast path: moves a loaded ball if nothing is in its way. Returns the turn's bit if the ball needs the slow path.
fn fly_freely(turn: u32) -> u32 {
    let ball = unpack_motion(loaded[turn]);
    let step = ball.velocity * world.glide + world.fall;
    let radius = loaded_radii[turn];
    let is_alone = is_clear_of_obstacles(ball.position, radius + flight_reach(ball.velocity, duration()));
    let free = is_alone & is_clear_of_walls(vec2f(ball.position) + step, radius);
    let position = select(ball.position, ball.position + nearest(step), free);
    let velocity = select(ball.velocity, ball.velocity * world.keep + world.gain, free);
    loaded[turn] = pack_motion(Motion(position, velocity));
    return select(1u << turn, 0u, free | (is_alone & all(settled_axes(ball, radius))) | !exists(radius));
}

// Unrolled by hand, because compilers do not unroll a loop this long, and its arrays would then leave the registers.
fn fly_four_freely(turn: u32) -> u32 {
    return fly_freely(turn) | fly_freely(turn + 1u) | fly_freely(turn + 2u) | fly_freely(turn + 3u);
}

// The slow path, for a ball that may hit a surface.
fn fly_with_care(index: u32) {
    let ball = unpack_motion(motions[index]);
    let flight = fly_near(ball, radii[index], unpack_material(materials[index]), duration(), NO_PAUSE);
    motions[index] = pack_motion(flight.ball);
}

@compute @workgroup_size(WORKGROUP)
fn fly(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let first = group.x * WORKGROUP * TURNS + local.x;
    for (var turn = 0u; turn < TURNS; turn++) {
        loaded[turn] = motions[first + turn * WORKGROUP];
        loaded_radii[turn] = radii[first + turn * WORKGROUP];
    }
    const_assert TURNS == 16u;
    var put_off = fly_four_freely(0u) | fly_four_freely(4u) | fly_four_freely(8u) | fly_four_freely(12u);
    for (var turn = 0u; turn < TURNS; turn++) {
        motions[first + turn * WORKGROUP] = loaded[turn];
    }

    for (; put_off != 0u; put_off &= put_off - 1u) {
        fly_with_care(first + firstTrailingBit(put_off) * WORKGROUP);
    }
}

// Flies one ball in each invocation. It is used when there are too few balls to fill the device with tiles.
@compute @workgroup_size(WORKGROUP)
fn fly_one(@builtin(global_invocation_id) at: vec3u) {
    loaded[0] = motions[at.x];
    loaded_radii[0] = radii[at.x];
    if fly_freely(0u) == 0u {
        motions[at.x] = loaded[0];
    } else {
        fly_with_care(at.x);
    }
}
