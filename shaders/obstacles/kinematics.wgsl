// The kinematic update. It runs before each tick or step, as one workgroup, and moves the obstacles and the player
// to where they are at its end.

#import common/pair
#import common/workgroup
#import state/world
#import obstacles/distance_field
#import obstacles/motion
#import obstacles/player
#import obstacles/player_state
#import obstacles/shape
#writes obstacles player_data

fn between(start: vec2i, end: vec2i, share: f32) -> vec2i {
    return select(start + nearest(vec2f(end - start) * share), end, share >= 1.0);
}

@compute @workgroup_size(WORKGROUP)
fn update(@builtin(local_invocation_id) local: vec3u) {
    let tick = player_data.tick;
    let step = player_data.step;
    let share = f32(step + 1u) / f32(world.steps);
    let plays = step == 0u && distance_field.grid.has_player != 0u;
    // The player moves once a tick, among obstacles that are where they will be at its end.
    for (var index = local.x + 1u; index < arrayLength(&obstacles) && step == 0u; index += WORKGROUP) {
        move_obstacle(index, tick, 0u, world.steps);
    }
    storageBarrier();
    for (var index = local.x + 1u; index < arrayLength(&obstacles) && step == 0u; index += WORKGROUP) {
        start_fall(index);
    }
    storageBarrier();
    for (var index = local.x + 1u; index < arrayLength(&obstacles) && step == 0u; index += WORKGROUP) {
        if drives[index].falls != 0u {
            move_obstacle(index, tick, 0u, world.steps);
        }
    }
    storageBarrier();
    if local.x == 0u && plays {
        player_data.start = player_data.end;
        move_player();
    }
    storageBarrier();
    for (var index = local.x + 1u; index < arrayLength(&obstacles); index += WORKGROUP) {
        if plays && obstacles[index].damage > 0.0 {
            touch_hazard(index);
        }
        move_obstacle(index, tick, step, step + 1u);
    }
    storageBarrier();
    workgroupBarrier();
    if local.x == 0u {
        if plays {
            apply_damage();
        }
        obstacles[0].position = between(player_data.start, player_data.end, share);
        player_data.step = (step + 1u) % world.steps;
        player_data.tick = tick + u32(player_data.step == 0u);
    }
}

// Puts the obstacles and the player back where they had got to. It runs between ticks, after the host has rewritten
// the obstacles.
@compute @workgroup_size(WORKGROUP)
fn resume(@builtin(global_invocation_id) at: vec3u) {
    if at.x == 0u {
        obstacles[0].position = player_data.end;
    } else if at.x < arrayLength(&obstacles) && moves(at.x) {
        pose(at.x, player_data.tick, 0u);
        if drives[at.x].falls != 0u {
            obstacles[at.x].position.y = obstacles[at.x].home.y;
        }
    }
}
