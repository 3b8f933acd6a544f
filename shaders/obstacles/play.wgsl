// Runs before each tick or step, as one workgroup: it moves the patrols and the player to where they are at its end.

struct Controls {
    // As in World.
    _unread: vec2u,
    // In units.
    home: vec2i,
    // What the keys ask for, from -1 to 1 on each axis.
    direction: vec2f,
    // px/s
    speed: f32,
    jump_speed: f32,
    full_health: f32,
    // Not 0 for these.
    jumps: u32,
    flies: u32,
    _padding: u32,
}

@group(0) @binding(1) var<uniform> controls: Controls;
@group(0) @binding(2) var<storage, read_write> play: Play;
@group(0) @binding(16) var<storage, read_write> obstacles: array<Obstacle>;

// The cosine of the steepest slope that the player stands on.
const GROUND = 0.64;
const MAX_STEPS = 64.0;
// px: a touch starts within the first, and lasts until the second.
const TOUCH = vec2(0.5, 3.0);
const HURT_TICKS = 24u;
// Damage is added up in these parts of one health.
const HEALTH_PARTS = 256.0;

var<workgroup> damage_taken: atomic<u32>;

fn patrols(obstacle: Obstacle) -> bool {
    return obstacle.pace != 0u || (obstacle.look >> TRIPS_SHIFT) != 0u;
}

// After this many ticks, and so many steps of the next.
fn patrol_place(obstacle: Obstacle, ticks: u32, steps: u32) -> vec2i {
    let trips = f32(obstacle.look >> TRIPS_SHIFT) + f32(obstacle.pace) / 4294967296.0;
    let past = fract(trips * f32(steps % world.steps) / f32(world.steps));
    let phase = (ticks + steps / world.steps) * obstacle.pace + 2u * u32(past * 2147483648.0);
    return obstacle.home + nearest(obstacle.by * (f32(min(phase, 0u - phase)) / 2147483648.0));
}

// Puts it where it is after the step `end` of this tick, with its mean velocity since the step `start`.
fn move_patrol(index: u32, tick: u32, start: u32, end: u32) {
    let obstacle = obstacles[index];
    if patrols(obstacle) {
        obstacles[index].position = patrol_place(obstacle, tick, end);
        obstacles[index].velocity = offset_between(patrol_place(obstacle, tick, start), obstacles[index].position)
            * (f32(world.steps) / (f32(end - start) * TICK));
    }
}

fn between(start: vec2i, end: vec2i, share: f32) -> vec2i {
    return select(start + nearest(vec2f(end - start) * share), end, share >= 1.0);
}

fn nearer(a: Gap, b: Gap) -> Gap {
    if b.width < a.width {
        return b;
    }
    return a;
}

// Between the player, were it at `position`, and an obstacle. The normal points at the player.
fn gap_between(position: vec2i, obstacle: Obstacle) -> Gap {
    let player = obstacles[0];
    let offset = offset_between(obstacle.position, position);
    let across = perpendicular(obstacle.axis);
    // Rectangles that overlap do so least along a side of one. Others are nearest at a corner of one.
    var axes = array(vec2(0.0, 1.0), vec2(1.0, 0.0), across, obstacle.axis);
    var by_sides = Gap(-NEVER, vec2(0.0), false);
    var by_corners = Gap(NEVER, vec2(0.0), false);
    for (var at = 0u; at < 4u; at++) {
        let axis = axes[at];
        let reach = dot(player.half_size, abs(axis)) + player.rounding + obstacle.rounding
            + dot(obstacle.half_size, abs(vec2(dot(axis, obstacle.axis), dot(axis, across))));
        let width = abs(dot(offset, axis)) - reach;
        if width > by_sides.width {
            by_sides = Gap(width, select(-axis, axis, dot(offset, axis) > 0.0), false);
        }
        let corner = vec2f(vec2(at & 1u, at >> 1u)) * 2.0 - 1.0;
        let own = gap_to(obstacle, offset + corner * player.half_size);
        let arm = corner * obstacle.half_size;
        let theirs = gap_to(player, arm.x * obstacle.axis + arm.y * across - offset);
        by_corners = nearer(by_corners, Gap(own.width - player.rounding, own.normal, false));
        by_corners = nearer(by_corners, Gap(theirs.width - obstacle.rounding, -theirs.normal, false));
    }
    let are_apart = by_sides.width + player.rounding + obstacle.rounding > 0.0;
    if are_apart && by_corners.width > by_sides.width + atlas.map.skin {
        return by_corners;
    }
    return by_sides;
}

fn player_extent() -> vec2f {
    return obstacles[0].half_size + obstacles[0].rounding;
}

// Takes a surface's `normal` out of the player's velocity, and out of the `way` that each of its steps goes.
fn lean_on(normal: vec2f, up: vec2f, index: u32, way: ptr<function, vec2f>) {
    if dot(normal, up) > GROUND {
        play.ground = index;
        play.velocity *= f32(dot(play.velocity, up) > 0.0);
    } else {
        play.velocity -= normal * min(dot(play.velocity, normal), 0.0);
        *way -= normal * min(dot(*way, normal), 0.0);
    }
}

// The deepest overlap goes first, so that the seam between two tiles does not catch the player's feet.
fn push_out(up: vec2f, way: ptr<function, vec2f>) {
    for (var push = 0u; push < 4u; push++) {
        var deepest = Gap(-atlas.map.skin, vec2(0.0), false);
        var index = 0u;
        var tour = tour_of(play.end, -player_extent(), player_extent(), false);
        while go_on(&tour) {
            let gap = gap_between(play.end, obstacles[tour.index]);
            index = select(index, tour.index, gap.width < deepest.width);
            deepest = nearer(deepest, gap);
        }
        if index == 0u {
            break;
        }
        // Ground lifts it straight up, or it would slide down every slope.
        let lift = dot(deepest.normal, up);
        let direction = select(deepest.normal, up / max(lift, GROUND), lift > GROUND);
        play.end -= nearest(direction * deepest.width * world.units_per_px);
        lean_on(deepest.normal, up, index, way);
    }
    let extent = min(nearest(player_extent() * world.units_per_px), world.size / 2);
    let room = room_within(extent);
    let inside = clamp(play.end, room.low, room.high);
    let normal = sign(vec2f(inside - play.end));
    play.end = inside;
    lean_on(vec2(normal.x, 0.0), up, 0u, way);
    lean_on(vec2(0.0, normal.y), up, 0u, way);
}

fn move_player() {
    let gravity = select(world.gravity, vec2(0.0), controls.flies != 0u);
    let up = -gravity / max(length(gravity), 1e-20);
    let ground = play.ground;
    var walk = controls.direction / max(length(controls.direction), 1.0);
    if controls.flies == 0u {
        let right = select(vec2(1.0, 0.0), perpendicular(up), any(up != vec2(0.0)));
        walk = select(right, -right, right.x < 0.0) * controls.direction.x;
    }
    var way = walk * controls.speed * TICK;
    if ground != AIRBORNE {
        let ride = select(obstacles[ground].velocity, vec2(0.0), ground == 0u);
        // Walking presses it down as far as a slope could fall away.
        let jumps = controls.jumps != 0u;
        play.velocity = select(vec2(0.0), up * (controls.jump_speed + max(dot(ride, up), 0.0)), jumps);
        way += select(ride - up * length(walk) * controls.speed, ride - up * dot(ride, up), jumps) * TICK;
    }
    way += (play.velocity + 0.5 * gravity * TICK) * TICK;
    play.velocity += gravity * TICK;
    play.ground = AIRBORNE;

    // Steps are short enough that it cannot pass the middle of anything.
    let longest = 0.5 * min(player_extent().x, player_extent().y);
    let steps = clamp(ceil(length(way) / longest), 1.0, MAX_STEPS);
    way *= min(1.0 / steps, longest / max(length(way), 1e-20));
    for (var step = 0.0; step < steps && tour_work < MAX_TOUR_WORK; step += 1.0) {
        play.end += nearest(way * world.units_per_px);
        push_out(up, &way);
    }

    let walks = any(walk != vec2(0.0));
    play.facing = select(play.facing, walk, walks);
    play.stride = select(0.0, fract(play.stride + controls.speed * TICK / (5.0 * player_extent().x)), walks);
}

fn feel(index: u32) {
    let obstacle = obstacles[index];
    let was_touched = (obstacle.look & TOUCHED) != 0u;
    let touches = gap_between(play.end, obstacle).width < select(TOUCH.x, TOUCH.y, was_touched);
    obstacles[index].look = (obstacle.look & ~TOUCHED) | select(0u, TOUCHED, touches);
    if touches && !was_touched {
        atomicAdd(&damage_taken, u32(ceil(min(obstacle.damage, play.health) * HEALTH_PARTS)));
    }
}

fn end_turn() {
    let damage = f32(atomicLoad(&damage_taken)) / HEALTH_PARTS;
    play.health -= damage;
    play.hurt = select(max(play.hurt, 1u) - 1u, HURT_TICKS, damage > 0.0);
    let depth = offset_between(world.size, play.end).y - player_extent().y;
    if play.health <= 0.0 || (world.respawns != 0 && depth > -atlas.map.skin) {
        let home = controls.home;
        play = Play(home, home, vec2(0.0), play.facing, play.tick, 0u, AIRBORNE, 0.0, controls.full_health, play.hurt,
            play.restarts + 1u, 0u);
    }
    obstacles[0].velocity = offset_between(play.start, play.end) / TICK;
}

@compute @workgroup_size(WORKGROUP)
fn stir(@builtin(local_invocation_id) local: vec3u) {
    let tick = play.tick;
    let step = play.step;
    let share = f32(step + 1u) / f32(world.steps);
    let plays = step == 0u && atlas.map.has_player != 0u;
    // The player moves once a tick, among obstacles that are where they will be at its end.
    for (var index = local.x + 1u; index < arrayLength(&obstacles) && step == 0u; index += WORKGROUP) {
        move_patrol(index, tick, 0u, world.steps);
    }
    storageBarrier();
    if local.x == 0u && plays {
        play.start = play.end;
        move_player();
    }
    storageBarrier();
    for (var index = local.x + 1u; index < arrayLength(&obstacles); index += WORKGROUP) {
        if plays && obstacles[index].damage > 0.0 {
            feel(index);
        }
        move_patrol(index, tick, step, step + 1u);
    }
    storageBarrier();
    workgroupBarrier();
    if local.x == 0u {
        if plays {
            end_turn();
        }
        obstacles[0].position = between(play.start, play.end, share);
        play.step = (step + 1u) % world.steps;
        play.tick = tick + u32(play.step == 0u);
    }
}

// Between ticks, after the obstacles were written afresh.
@compute @workgroup_size(WORKGROUP)
fn resume(@builtin(global_invocation_id) at: vec3u) {
    if at.x < arrayLength(&obstacles) {
        obstacles[at.x].position = select(patrol_place(obstacles[at.x], play.tick, 0u), play.end, at.x == 0u);
    }
}
