// The bounds that the walls set on a ball's position, and the rules of a respawning floor.

#import common/pair
#import state/ball
#import state/world
#import state/wrap

// On an axis that wraps, the bounds are this many units outside the world, where no ball gets within a tick.
const FAR_BOUND = #host;

// The positions that a ball's centre may take.
struct Bounds {
    low: vec2i,
    high: vec2i,
}

// A radius in units, limited to half of the world on each axis.
fn extent_of(radius: f32) -> vec2i {
    return min(nearest(radius * world.units_per_px), world.size >> vec2(1u));
}

fn bounds_for(radius: f32) -> Bounds {
    let walls = bounds_within(extent_of(radius));
    return Bounds(select(walls.low, vec2(-FAR_BOUND), wrapping_axes()),
        select(walls.high, world.size + FAR_BOUND, wrapping_axes()));
}

// The bounds for a body whose half size is `extent` units, and which does not wrap. At a respawning floor they let the
// whole body fall out.
fn bounds_within(extent: vec2i) -> Bounds {
    return Bounds(extent + vec2(0, world.top), world.size - extent + vec2(0, 2 * extent.y * world.respawns));
}

// The nearest position at which a ball may be put. It does not reach through the floor, even a respawning one.
fn placed_inside(position: vec2i, radius: f32) -> vec2i {
    let walled = clamp(position, bounds_within(extent_of(radius)).low, world.size - extent_of(radius));
    return select(walled, clamp(position, vec2(0), world.size - 1), wrapping_axes());
}

// The axes on which a free flight that ends its tick or step at `end`, in units, has surely touched no wall.
fn clear_axes(end: vec2f, radius: f32) -> vec2<bool> {
    return abs(end - world.clear_centre) + radius * world.units_per_px < world.clear_reach;
}

fn is_clear_of_walls(end: vec2f, radius: f32) -> bool {
    return all(clear_axes(end, radius));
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

// The motion of a ball that fell out: at rest at its entrance. With contacts it waits where it is instead, and the
// solver moves it once the entrance is clear.
fn respawned(ball: Motion, bounds: Bounds) -> Motion {
    return Motion(select(entrance_for(ball, bounds), ball.position, world.has_contacts != 0u), vec2(0.0));
}
