// Free flight for one ball, by the cheapest integrator that suits its surroundings.

#import state/ball
#import state/world
#import obstacles/distance_field
#import flight/among_obstacles
#import flight/among_walls
#import flight/rules

// px: no point of a free flight for `duration` is further from its start.
fn flight_reach(velocity: vec2f, duration: f32) -> f32 {
    return (length(velocity) + 0.5 * length(world.gravity) * duration) * duration;
}

// Free flight that may meet something, by the cheaper way where that can only be a wall.
fn fly_near(ball: Motion, radius: f32, material: Material, duration: f32, pause: Pause) -> Flight {
    if is_clear_of_obstacles(ball.position, radius + flight_reach(ball.velocity, duration)) {
        return fly_among_walls(ball, radius, material, duration, pause);
    }
    return fly_among_obstacles(ball, radius, material, duration, pause);
}
