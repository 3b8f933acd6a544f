// Gives a ball its new path after an event, and updates the grid to match.

#import state/ball
#import state/spin
#import state/walls
#import state/world
#import state/wrap
#import forces/pushes
#import obstacles/distance_field
#import obstacles/query
#import obstacles/shape
#import flight/integrate
#import flight/rules
#import contacts/balls
#import contacts/step
#import contacts/broad_phase/grid
#import contacts/broad_phase/reanchor
#import contacts/impacts/collide
#import contacts/impacts/path

// Smaller balls' predictions still hold after a ball's path has moved by less than this many small radii.
const SLIGHT_CHANGE = 0.02;

// The shift, in px, that takes a ball out of the obstacles that it overlaps at the end of the step. They are resolved
// one after another.
fn way_out(position: vec2i, radius: f32) -> vec2f {
    var way = vec2(0.0);
    if !is_clear_of_obstacles(position, radius) {
        var query = query_box(position, vec2(-radius), vec2(radius), true);
        while next_obstacle(&query) {
            let obstacle = obstacles[query.index];
            let gap = gap_to(obstacle, offset_between(obstacle.position, position) + way);
            way += gap.normal * max(radius - gap.width, 0.0);
        }
    }
    return way;
}

// Corrects the `start` of a flight so that it gains no energy. A path beside a surface is only approximate, so `start`
// may be behind a wall, or `back` px from the point where the energy is known. The ball's speed pays for any height
// that it gains by that, or an elastic pile would slowly warm up.
fn paid_for(start: Motion, radius: f32, back: vec2f) -> Motion {
    let bounds = bounds_for(radius);
    let inside = clamp(start.position, bounds.low, bounds.high);
    return Motion(inside, velocity_after_shift(start.velocity, -(back + offset_between(inside, start.position))));
}

// Applies a kick `when` s before the end of the step, and stores the new path. With `is_pair` the event is with another
// ball. Otherwise the ball has reached its horizon, and the kick is zero.
fn redirect(before: Ball, kick: Kick, when: f32, is_pair: bool) {
    var ball = before;
    let radius = ball.body.radius;
    let level = level_for(radius);
    var left = when;
    var shift = kick.shift;
    let is_kicked = any((kick.velocity != vec2(0.0)) | (shift != vec2(0.0))) & !has(ball.body, HELD);
    if !is_kicked & is_pair {
        set_body(ball.index, ball.body);
        return;
    }
    if HAS_SPIN && is_kicked {
        let spin = spin_at(ball.index);
        set_spin(ball.index, Spin(within_a_turn(spin.angle + kick.spin * when), spin.rate + kick.spin));
    }
    // Keep the new path from starting inside an obstacle. The old path knows nothing of surfaces before it began, and a
    // supported ball's path is only roughly straight.
    if HAS_OBSTACLES && is_pair {
        let known = left_at(since(ball.body));
        // Two balls that are wedged between obstacles can only part by sliding along them.
        if (left == 0.0) & any(shift != vec2(0.0)) {
            let slid = shift + way_out(moved(ball.motion.position, shift), radius);
            // A longer shift would lead out of an obstacle that has run over the ball, and might cross another.
            shift = select(shift, slid, length(slid) <= length(shift));
        }
        let position = moved(motion_at(ball, left).position, shift);
        if !is_clear_of_obstacles(position, radius + length(ball.motion.velocity) * max(left - known, 0.0)) {
            if (left > known) | is_inside_obstacle(position, radius) {
                left = select(left_at(horizon(ball.body)), known, (left > known) & !has(ball.body, SUPPORTED));
                shift = vec2(0.0);
            }
        }
    }

    var start = motion_at(ball, left);
    // A `since` of 0 is reserved for a ball that nothing has kicked.
    ball.body = with_times(ball.body, select(since(ball.body), max(time_at(left), 1u), is_pair), END);
    if is_pair {
        let glide = select(glide_in(left), left, has(ball.body, SUPPORTED));
        let keep = select(1.0 - world.drag * glide, 1.0, has(ball.body, SUPPORTED));
        let way = shift + kick.velocity * glide;
        start = Motion(moved(start.position, shift), start.velocity + kick.velocity);
        ball.motion = Motion(moved(ball.motion.position, way), ball.motion.velocity + kick.velocity * keep);
        ball.body.status |= select(0u, THOROUGH, length(way) > SLIGHT_CHANGE * step.small_radius);
        let rushes = length(ball.motion.velocity) * step.duration > 2.0 * LEG_SHARE * step.levels[0].skin;
        ball.body.status = (ball.body.status & ~RUSHING) | select(0u, RUSHING, rushes);
    }
    // A ball that was supported by a surface, and not by springs, must fall again once it is kicked off it.
    let is_lifted = (ball.body.status & (SUPPORTED | SPRUNG)) == SUPPORTED;
    if !has(ball.body, HELD) & (is_lifted | !is_open_path(start, vec2f(ball.motion.position), radius, left)) {
        // Flight must start with the energy that the end of the path has, and a straight line does not keep it.
        if is_on_springs(ball.body) & (length(start.velocity) > 2.0 * length(world.gravity) * left) {
            start.velocity -= world.gravity * left;
        } else if (is_pair & !has(ball.body, SPRUNG)) && inertia_of(ball.index, ball.body).retention == 1.0 {
            let straight = select(0.0, left - left_at(horizon(before.body)), is_lifted);
            start = paid_for(start, radius, before.motion.velocity * straight);
        }
        borne_until = select(NEVER, left_at(horizon(before.body)), has(before.body, SUPPORTED));
        ball = launched(ball, level, start, left);
        start = motion_at(ball, left);
    }

    let end = motion_at(ball, left_at(horizon(ball.body))).position;
    if !keeps_anchor(ball.index, radius, level, start.position, end) & !has(ball.body, CROWDED) {
        let stretch = stretch_from(ball, level, start.position, left);
        ball.body = with_times(ball.body, since(ball.body), stretch.horizon);
        ball.body.status |= THOROUGH;
        // Searches expect every anchor to be near the world, so the whole path goes round with it.
        ball.motion.position += wrapped(stretch.anchor) - stretch.anchor;
        reanchor(ball.index, level, wrapped(stretch.anchor));
    }
    store(ball);
}
