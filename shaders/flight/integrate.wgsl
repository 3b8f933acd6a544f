// Free flight for one ball, by the cheapest integrator that suits its surroundings.

#import state/ball
#import state/walls
#import state/world
#import obstacles/distance_field
#import flight/among_obstacles
#import flight/among_walls
#import flight/rules

// Whether a free flight of `duration` from `start` to `end`, in units, surely touches nothing.
fn is_open_path(start: Motion, end: vec2f, radius: f32, duration: f32) -> bool {
    return is_clear_of_walls(end, radius)
        & is_clear_of_obstacles(start.position, radius + flight_reach(start.velocity, duration));
}

// Flies a ball that may hit a surface. Where no obstacle is in reach, it uses the cheaper integrator for walls alone.
fn fly_near(ball: Motion, radius: f32, material: Material, duration: f32, pause: Pause) -> Flight {
    if is_clear_of_obstacles(ball.position, radius + bouncing_reach(ball.velocity, duration)) {
        return fly_among_walls(ball, radius, material, duration, pause);
    }
    return fly_among_obstacles(ball, radius, material, duration, pause);
}
