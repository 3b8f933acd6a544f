// Where the walls let a ball be.

#import common/pair
#import state/ball
#import state/world

// The positions that a ball's centre may take.
struct Bounds {
    low: vec2i,
    high: vec2i,
}

fn extent_of(radius: f32) -> vec2i {
    return min(nearest(radius * world.units_per_px), world.size >> vec2(1u));
}

fn bounds_for(radius: f32) -> Bounds {
    return bounds_within(extent_of(radius));
}

// A respawning floor is reached once the whole `extent`, in units, is out.
fn bounds_within(extent: vec2i) -> Bounds {
    return Bounds(extent + vec2(0, world.top), world.size - extent + vec2(0, 2 * extent.y * world.respawns));
}

// Where a ball may be put: it does not reach through the floor, whatever its kind.
fn placed_inside(position: vec2i, radius: f32) -> vec2i {
    return clamp(position, bounds_for(radius).low, world.size - extent_of(radius));
}

// Whether a tick that ends here, in units, has surely touched no wall.
fn is_clear_of_walls(end: vec2f, radius: f32) -> bool {
    return all(abs(end - world.clear_centre) + radius * world.units_per_px < world.clear_reach);
}

// The axes on which the ball is at rest and gravity, if there is any, holds it against a wall.
fn settled_axes(ball: Motion, radius: f32) -> vec2<bool> {
    let height = vec2f(world.downhill_wall - ball.position) * world.downhill;
    return (ball.velocity == vec2(0.0)) & (height <= round(radius * world.units_per_px));
}

fn fell_out(ball: Motion, bounds: Bounds) -> bool {
    return (world.respawns != 0) & (ball.position.y == bounds.high.y);
}

// Where a ball that fell out comes back in.
fn entrance_for(ball: Motion, bounds: Bounds) -> vec2i {
    return vec2(ball.position.x, bounds.low.y - world.top);
}

// With contacts it waits where it is, and the solver moves it once the entrance is clear.
fn respawned(ball: Motion, bounds: Bounds) -> Motion {
    return Motion(select(entrance_for(ball, bounds), ball.position, world.has_contacts != 0u), vec2(0.0));
}
