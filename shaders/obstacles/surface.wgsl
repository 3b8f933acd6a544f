// How an obstacle's surface acts on a ball that touches it: clearance and depenetration.

#import state/world
#import obstacles/distance_field
#import obstacles/shape

// Depenetration: a ball inside an obstacle leaves at this many times its depth a second.
const EXIT_RATE = 12.0;
// The limit on that speed, in skins of the distance field a second.
const FASTEST_EXIT = 60000.0;
// The distance field's skin in all but the smallest and the largest worlds, in px.
const USUAL_SKIN = 0.002;

// The distance from the ball's edge to the obstacle, in px. Corners count as one skin further away, so that a ball
// rolls over the seam between two boxes without a bump.
fn clearance_of(gap: Gap, radius: f32) -> f32 {
    return gap.width - radius + select(0.0, distance_field.grid.skin, gap.is_round);
}

// The speed, in px/s, at which an obstacle pushes a ball out. It is 0 unless the ball is more than so many `skins` inside.
fn exit_speed_past(skins: f32, clearance: f32) -> f32 {
    let fastest = FASTEST_EXIT * min(distance_field.grid.skin, USUAL_SKIN);
    return select(0.0, min(-clearance * EXIT_RATE, fastest), clearance < -skins * distance_field.grid.skin);
}

// The same for a ball in flight, which must not be pushed for the rounding of its bounces.
fn exit_speed(clearance: f32) -> f32 {
    return exit_speed_past(2.0, clearance);
}

// The speed, in px/s, at which a ball rises by one skin against gravity. A slower rebound is dropped.
fn least_hop_speed() -> f32 {
    return sqrt(2.0 * length(world.gravity) * distance_field.grid.skin);
}
