// Opens a step: chooses whether springs or free flight move each ball, flies the free ones, and counts all into the
// grid.

#import common/hash
#import common/pair
#import state/ball
#import state/spin
#import state/walls
#import state/world
#import state/wrap
#import obstacles/distance_field
#import flight/integrate
#import contacts/balls
#import contacts/each_ball
#import contacts/notes
#import contacts/queues
#import contacts/step
#import contacts/tags
#import contacts/broad_phase/count
#import contacts/broad_phase/grid
#import contacts/impacts/path
#import contacts/springs/limits

// A ball that would move more than this share of its radius in a substep is too fast for springs, and is left to
// impacts. The radius counts as at most two small radii.
const MAX_SUBSTEP_TRAVEL = #host;
// The longest jump of a crowded ball on each axis, in its own radii.
const SCATTER = 5.0;

// Where a crowded ball jumps to, at random. Near obstacles the jump is shorter.
fn scattered(index: u32, position: vec2i, radius: f32) -> vec2i {
    var reach = SCATTER * radius;
    if !is_clear_of_obstacles(position, radius + 1.5 * reach) {
        reach = max(0.5 * radius, (clearance_around(position) - radius) / 1.5);
    }
    let way = random_way(hash(index + hash(bitcast<u32>(position.x ^ position.y)))) * min(reach, SCATTER * radius);
    return placed_inside(moved(position, way), radius);
}

// The held ball's velocity: straight towards the pointer, whatever is in the way.
fn held_velocity(position: vec2i, radius: f32) -> vec2f {
    let way = offset_between(position, placed_inside(step.held_target, radius));
    return way * min(step.held_speed / max(length(way), 1e-20), 1.0 / step.duration);
}

fn enter_grid(index: u32, level: Level, anchor: vec2i, extent: f32) {
    atomicStore(&tags[claim_word(index)], 0u);
    atomicStore(&tags[stamp_word(index)], 0u);
    count_in_grid(index, level, anchor, extent);
}

// Keeps an erased ball out of the step: nothing meets a crowded one. It is filed in the grid at a random place, because
// such balls would otherwise fill the cells of their sink.
fn park(index: u32) {
    let body = with_times(Body(body_of(index).radius, CROWDED), 0u, END);
    set_body(index, body);
    set_motion(index, Motion(position_of(index), vec2(0.0)));
    forget(index);
    let anywhere = vec2(high_product(hash(index), u32(world.size.x)), high_product(hash(~index), u32(world.size.y)));
    enter_grid(index, level_for(body.radius), vec2i(anywhere), NEVER);
}

fn visit(index: u32) {
    if is_gone(index) {
        park(index);
        return;
    }
    let before = body_of(index);
    let radius = before.radius;
    let level = level_for(radius);
    var start = Motion(wrapped(position_of(index)), velocity_of(index));
    var body = with_times(Body(radius, before.status & PRESSED), 0u, END);
    // Elastic balls need many slow impacts in a row to count as resting. That may take several steps, but each must
    // have one, so a thin gas never rests.
    if has(before, SLOW_COUNT) & !has(before, PRESSED) & (since(before) > 0u) {
        body.status |= select(0u, before.status & SLOW_COUNT, inertia_of(index, before).retention == 1.0);
    }
    // A ball that starts at rest under gravity counts as resting if its first impact is slow.
    if all(start.velocity == vec2(0.0)) & any(world.gravity != vec2(0.0)) & !has(before, PRESSED) {
        body.status |= (MAX_SLOW - 1u) << SLOW_SHIFT;
    }
    if has(before, CROWDED) {
        start.position = scattered(index, start.position, radius);
    }
    if step.held_id != 0xffffffffu && id_of(index) == step.held_id {
        start.velocity = held_velocity(start.position, radius);
        body.status |= HELD | PRESSED | SUPPORTED;
        stop_spin(index);
    }

    let speed = length(start.velocity);
    // Taking a loaded ball off the springs shakes all its neighbours. So the speed limit for staying sprung is higher
    // than the limit for becoming sprung. That holds after a kick too, or a fast stream would keep losing its contacts,
    // and could bear no arch.
    let stays = has(before, SPRUNG);
    let most_travel = 2.0 * select(LEG_SHARE * level.skin, surface_margin(level, radius), stays);
    let is_slow = (speed * step.duration <= most_travel)
        & (speed * step.substep <= MAX_SUBSTEP_TRAVEL * min(radius, 2.0 * step.small_radius));
    var ball = Ball(index, start, body);
    var anchor = moved(start.position, listed_velocity(start.velocity, level) * (0.5 * step.duration));
    var extent = NEVER;
    var is_sprung = has(body, PRESSED) & (step.substep > 0.0) & is_slow;
    var is_near_surface = false;
    if is_sprung & !has(body, HELD) {
        let reach = radius + surface_margin(level, radius);
        is_near_surface =
            !(is_clear_of_walls(vec2f(start.position), reach) & is_clear_of_obstacles(start.position, reach));
        // A sprung ball does not rebound from a surface, so an elastic ball that is too fast to be at rest stays free.
        if is_near_surface & is_on_its_way(start.velocity) {
            is_sprung = inertia_of(index, before).retention < 1.0;
        }
    }
    if is_sprung {
        ball.body.status |= SPRUNG | SUPPORTED | select(0u, NEAR_SURFACE, is_near_surface);
        if HAS_WRAP | has(body, HELD) | has(before, CROWDED) {
            set_motion(index, start);
        }
        set_body(index, ball.body);
    } else {
        let way = start.velocity * world.glide + world.fall;
        ball.motion = Motion(start.position + nearest(way), start.velocity * world.keep + world.gain);
        if HAS_SPIN {
            set_spin(index, spin_after(spin_at(index), step.duration));
        }
        if has(body, HELD) {
            ball.motion = Motion(placed_inside(moved(start.position, start.velocity * step.duration), radius),
                start.velocity);
        } else {
            ball.body.status &= ~PRESSED;
            if !is_open_path(start, vec2f(ball.motion.position), radius, step.duration) {
                ball = launched(ball, level, start, step.duration);
            } else {
                extent = extent_for(radius, 0.5 * length(way * world.px_per_unit));
            }
        }
        let stretch = stretch_from(ball, level, start.position, step.duration);
        anchor = stretch.anchor;
        ball.body = with_times(ball.body, 0u, stretch.horizon);
        // The sweep takes only the plain case: a path that lasts the whole step. It would also miss smaller sprung
        // balls, which do not search. So a ball to which either applies is queued for a thorough search.
        if (stretch.horizon < END) | ((level.index > 0u) & (step.substep > 0.0)) {
            ball.body.status |= THOROUGH;
            enqueue(index, 0u);
        }
        set_motion(index, ball.motion);
        if ball.body.status != before.status {
            set_body(index, ball.body);
        }
        if has(before, SPRUNG) {
            forget(index);
        }
    }
    enter_grid(index, level, anchor, extent);
}
