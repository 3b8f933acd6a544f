// Moves the player, and takes its health where it touches a hazard.

#import common/pair
#import state/walls
#import state/world
#import obstacles/bodies
#import obstacles/distance_field
#import obstacles/player_state
#import obstacles/pose
#import obstacles/query
#import obstacles/shape
#writes obstacles player_data

struct Controls {
    // Padding, for the reason given in World.
    _unread: vec2u,
    // Where the player restarts, in units.
    home: vec2i,
    // What the keys ask for, from -1 to 1 on each axis.
    direction: vec2f,
    // The walking speed, in px/s.
    speed: f32,
    // The speed of a jump at take-off, in px/s.
    jump_speed: f32,
    full_health: f32,
    // Not 0 if the player is asked to jump.
    jumps: u32,
    // Not 0 if the player flies, free of gravity.
    flies: u32,
    _padding: u32,
}

var<uniform> controls: Controls;

const MAX_STEPS = 64.0;
// A touch of a hazard starts when the gap is under x px, and lasts until it reaches y px.
const TOUCH = vec2(0.5, 3.0);
const HURT_TICKS = 24u;
// Damage is added up in integers, with this many to one point of health.
const HEALTH_PARTS = 256.0;

var<workgroup> damage_taken: atomic<u32>;

// The gap between an obstacle and the player, if the player were at `position`. The normal points at the player.
fn gap_to_player(position: vec2i, obstacle: Obstacle) -> Gap {
    return gap_between(obstacles[0], obstacle, offset_between(obstacle.position, position));
}

fn player_extent() -> vec2f {
    return obstacles[0].half_size + obstacles[0].rounding;
}

// Responds to touching a surface. Ground stops the player's fall. A steeper surface removes the motion into it, from
// both the velocity and the `way` that each step of the move goes.
fn lean_on(normal: vec2f, up: vec2f, index: u32, way: ptr<function, vec2f>) {
    if dot(normal, up) > GROUND {
        player_data.ground = index;
        player_data.velocity *= f32(dot(player_data.velocity, up) > 0.0);
    } else {
        player_data.velocity -= normal * min(dot(player_data.velocity, normal), 0.0);
        *way -= normal * min(dot(*way, normal), 0.0);
    }
}

// Moves the player out of the obstacles and walls. The deepest overlap goes first, so that the seam between two tiles
// does not catch the player's feet.
fn push_out(up: vec2f, way: ptr<function, vec2f>) {
    for (var push = 0u; push < 4u; push++) {
        var deepest = Gap(-distance_field.grid.skin, vec2(0.0), false);
        var index = 0u;
        var query = query_box(player_data.end, -player_extent(), player_extent(), false);
        while next_obstacle(&query) {
            let gap = gap_to_player(player_data.end, obstacles[query.index]);
            index = select(index, query.index, gap.width < deepest.width);
            deepest = nearer(deepest, gap);
        }
        if index == 0u {
            break;
        }
        // Ground lifts the player straight up, or it would slide down every slope.
        let lift = dot(deepest.normal, up);
        let direction = select(deepest.normal, up / max(lift, GROUND), lift > GROUND);
        player_data.end -= nearest(direction * deepest.width * world.units_per_px);
        lean_on(deepest.normal, up, index, way);
    }
    let extent = min(nearest(player_extent() * world.units_per_px), world.size / 2);
    let bounds = bounds_within(extent);
    let inside = clamp(player_data.end, bounds.low, bounds.high);
    let normal = sign(vec2f(inside - player_data.end));
    player_data.end = inside;
    lean_on(vec2(normal.x, 0.0), up, 0u, way);
    lean_on(vec2(0.0, normal.y), up, 0u, way);
}

fn move_player() {
    let gravity = select(world.gravity, vec2(0.0), controls.flies != 0u);
    let up = -gravity / max(length(gravity), 1e-20);
    let ground = player_data.ground;
    var walk = controls.direction / max(length(controls.direction), 1.0);
    if controls.flies == 0u {
        let right = select(vec2(1.0, 0.0), perpendicular(up), any(up != vec2(0.0)));
        walk = select(right, -right, right.x < 0.0) * controls.direction.x;
    }
    var way = walk * controls.speed * TICK;
    if ground != AIRBORNE {
        let offset = offset_between(obstacles[ground].position, player_data.end);
        let surface = surface_velocity(obstacles[ground], spin_of(ground), offset, gap_to(obstacles[ground], offset));
        let ride = select(surface, vec2(0.0), ground == 0u);
        // A walking player is pressed down as far as a slope could fall away, so that it stays on the ground.
        let jumps = controls.jumps != 0u;
        player_data.velocity = select(vec2(0.0), up * (controls.jump_speed + max(dot(ride, up), 0.0)), jumps);
        way += select(ride - up * length(walk) * controls.speed, ride - up * dot(ride, up), jumps) * TICK;
    }
    way += (player_data.velocity + 0.5 * gravity * TICK) * TICK;
    player_data.velocity += gravity * TICK;
    player_data.ground = AIRBORNE;

    // The move is cut into steps so short that the player cannot pass the middle of anything.
    let longest = 0.5 * min(player_extent().x, player_extent().y);
    let steps = clamp(ceil(length(way) / longest), 1.0, MAX_STEPS);
    way *= min(1.0 / steps, longest / max(length(way), 1e-20));
    for (var step = 0.0; step < steps && query_work < MAX_QUERY_WORK; step += 1.0) {
        player_data.end += nearest(way * world.units_per_px);
        push_out(up, &way);
    }

    let walks = any(walk != vec2(0.0));
    player_data.facing = select(player_data.facing, walk, walks);
    player_data.stride =
        select(0.0, fract(player_data.stride + controls.speed * TICK / (5.0 * player_extent().x)), walks);
}

fn touch_hazard(index: u32) {
    let obstacle = obstacles[index];
    let was_touched = (obstacle.look & TOUCHED) != 0u;
    let touches = gap_to_player(player_data.end, obstacle).width < select(TOUCH.x, TOUCH.y, was_touched);
    obstacles[index].look = (obstacle.look & ~TOUCHED) | select(0u, TOUCHED, touches);
    if touches && !was_touched {
        atomicAdd(&damage_taken, u32(ceil(min(obstacle.damage, player_data.health) * HEALTH_PARTS)));
    }
}

fn apply_damage() {
    let damage = f32(atomicLoad(&damage_taken)) / HEALTH_PARTS;
    player_data.health -= damage;
    player_data.hurt = select(max(player_data.hurt, 1u) - 1u, HURT_TICKS, damage > 0.0);
    let depth = offset_between(world.size, player_data.end).y - player_extent().y;
    if player_data.health <= 0.0 || (world.respawns != 0 && depth > -distance_field.grid.skin) {
        let home = controls.home;
        player_data = PlayerData(home, home, vec2(0.0), player_data.facing, player_data.tick, 0u, AIRBORNE, 0.0,
            controls.full_health, player_data.hurt, player_data.restarts + 1u, 0u);
    }
    obstacles[0].velocity = offset_between(player_data.start, player_data.end) / TICK;
}
