// Moves the obstacles that patrol, turn, shake or fall. Apart from a fall, their pose is a function of the tick, so no
// error builds up.

#import common/pair
#import state/world
#import obstacles/fall
#import obstacles/shape
#writes obstacles

// How fast something goes round.
struct Rate {
    // The part of a cycle that a tick adds to the whole ones, times 2³².
    pace: u32,
    // All the cycles in a tick.
    cycles: f32,
}

// How an obstacle turns and shakes.
struct Drive {
    // The offset from the pivot to the centre at tick 0, in px.
    arm: vec2f,
    // The obstacle's axis at tick 0.
    axis: vec2f,
    // The amplitude of the shake, in px.
    shake: vec2f,
    turning: Rate,
    shaking: Rate,
    // Not 0 if it falls.
    falls: u32,
    _padding: u32,
}

var<storage, read> drives: array<Drive>;

fn moves(index: u32) -> bool {
    return obstacles[index].pace != 0u || (obstacles[index].look >> TRIPS_SHIFT) != 0u
        || drives[index].turning.cycles != 0.0 || drives[index].shaking.cycles != 0.0 || drives[index].falls != 0u;
}

// The part of a cycle, times 2³², that has passed after `ticks` ticks and `steps` further steps.
fn phase_at(rate: Rate, ticks: u32, steps: u32) -> u32 {
    let past = fract(rate.cycles * f32(steps % world.steps) / f32(world.steps));
    return (ticks + steps / world.steps) * rate.pace + 2u * u32(past * 2147483648.0);
}

// The unit vector at a phase. Drivers' sines are most accurate within half a turn of 0, and even there may be short.
fn direction_at(phase: u32) -> vec2f {
    let angle = f32(bitcast<i32>(phase)) * (3.14159265 / 2147483648.0);
    return normalize(vec2(cos(angle), sin(angle)));
}

// The obstacle's centre after `ticks` ticks and `steps` further steps.
fn place_at(index: u32, ticks: u32, steps: u32) -> vec2i {
    let obstacle = obstacles[index];
    let drive = drives[index];
    let trips = f32(obstacle.look >> TRIPS_SHIFT) + f32(obstacle.pace) / 4294967296.0;
    let phase = phase_at(Rate(obstacle.pace, trips), ticks, steps);
    let swing = rotated(drive.arm, direction_at(phase_at(drive.turning, ticks, steps)))
        + drive.shake * direction_at(phase_at(drive.shaking, ticks, steps)).y;
    var way = obstacle.by * (f32(min(phase, 0u - phase)) / 2147483648.0);
    if drive.falls != 0u {
        // Its home is where this tick's fall ends.
        way.y = obstacle.by.y * (f32(steps) / f32(world.steps) - 1.0);
    }
    return obstacle.home + nearest(way) + nearest(swing * world.units_per_px);
}

// Works out this tick's fall, if the obstacle falls. The others must be where they will be at the tick's end, apart
// from their own falls.
fn start_fall(index: u32) {
    if drives[index].falls != 0u {
        let way = fall_from(index, obstacles[index].position, obstacles[index].by.y);
        obstacles[index].by.y = way;
        obstacles[index].home.y += nearest(vec2(way)).y;
    }
}

// Puts the obstacle where it is after `ticks` ticks and `steps` further steps.
fn pose(index: u32, ticks: u32, steps: u32) {
    obstacles[index].position = place_at(index, ticks, steps);
    if drives[index].turning.cycles != 0.0 {
        obstacles[index].axis = rotated(drives[index].axis, direction_at(phase_at(drives[index].turning, ticks, steps)));
    }
}

// Puts the obstacle where it is after `end` steps of this tick, with its mean velocity since `start` steps.
fn move_obstacle(index: u32, tick: u32, start: u32, end: u32) {
    if moves(index) {
        pose(index, tick, end);
        obstacles[index].velocity = offset_between(place_at(index, tick, start), obstacles[index].position)
            * (f32(world.steps) / (f32(end - start) * TICK));
    }
}
