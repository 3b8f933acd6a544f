// Moves the obstacles that go back and forth. Their position is a function of the tick, so no error builds up.

#import common/pair
#import state/world
#import obstacles/shape
#writes obstacles

fn patrols(obstacle: Obstacle) -> bool {
    return obstacle.pace != 0u || (obstacle.look >> TRIPS_SHIFT) != 0u;
}

// The obstacle's position after `ticks` ticks and `steps` further steps.
fn patrol_place(obstacle: Obstacle, ticks: u32, steps: u32) -> vec2i {
    let trips = f32(obstacle.look >> TRIPS_SHIFT) + f32(obstacle.pace) / 4294967296.0;
    let past = fract(trips * f32(steps % world.steps) / f32(world.steps));
    let phase = (ticks + steps / world.steps) * obstacle.pace + 2u * u32(past * 2147483648.0);
    return obstacle.home + nearest(obstacle.by * (f32(min(phase, 0u - phase)) / 2147483648.0));
}

// Puts the obstacle where it is after `end` steps of this tick, with its mean velocity since `start` steps.
fn move_patrol(index: u32, tick: u32, start: u32, end: u32) {
    let obstacle = obstacles[index];
    if patrols(obstacle) {
        obstacles[index].position = patrol_place(obstacle, tick, end);
        obstacles[index].velocity = offset_between(patrol_place(obstacle, tick, start), obstacles[index].position)
            * (f32(world.steps) / (f32(end - start) * TICK));
    }
}
