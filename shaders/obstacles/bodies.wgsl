// The gap between a body that moves among the obstacles, which is the player or an obstacle that falls, and one of them.

#import state/world
#import obstacles/distance_field
#import obstacles/shape

// The cosine of the steepest slope that counts as ground.
const GROUND = 0.64;

fn nearer(a: Gap, b: Gap) -> Gap {
    if b.width < a.width {
        return b;
    }
    return a;
}

// How far a rectangle reaches from its centre in a direction, without its rounding.
fn half_width_along(shape: Obstacle, direction: vec2f) -> f32 {
    return dot(shape.half_size, abs(vec2(dot(direction, shape.axis), dot(direction, perpendicular(shape.axis)))));
}

// The gap between an obstacle and a body whose centre is `offset` px from its own. The normal points at the body.
fn gap_between(body: Obstacle, obstacle: Obstacle, offset: vec2f) -> Gap {
    if is_ring(obstacle) {
        // A ring counts as straight beside the body.
        let gap = gap_to(obstacle, offset);
        return Gap(gap.width - body.rounding - half_width_along(body, gap.normal), gap.normal, false);
    }
    let across = perpendicular(obstacle.axis);
    let beside = perpendicular(body.axis);
    // Overlapping rectangles have their least overlap along the normal of a side. Separate ones are nearest at a corner
    // of one of them.
    var axes = array(beside, body.axis, across, obstacle.axis);
    var by_sides = Gap(-NEVER, vec2(0.0), false);
    var by_corners = Gap(NEVER, vec2(0.0), false);
    for (var at = 0u; at < 4u; at++) {
        let axis = axes[at];
        let reach = half_width_along(body, axis) + body.rounding + obstacle.rounding
            + half_width_along(obstacle, axis);
        let width = abs(dot(offset, axis)) - reach;
        if width > by_sides.width {
            by_sides = Gap(width, select(-axis, axis, dot(offset, axis) > 0.0), false);
        }
        let corner = vec2f(vec2(at & 1u, at >> 1u)) * 2.0 - 1.0;
        let own = gap_to(obstacle, offset + rotated(corner * body.half_size, body.axis));
        let arm = corner * obstacle.half_size;
        let theirs = gap_to(body, arm.x * obstacle.axis + arm.y * across - offset);
        by_corners = nearer(by_corners, Gap(own.width - body.rounding, own.normal, false));
        by_corners = nearer(by_corners, Gap(theirs.width - obstacle.rounding, -theirs.normal, false));
    }
    let are_apart = by_sides.width + body.rounding + obstacle.rounding > 0.0;
    if are_apart && by_corners.width > by_sides.width + distance_field.grid.skin {
        return by_corners;
    }
    return by_sides;
}
