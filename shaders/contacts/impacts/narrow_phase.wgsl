// The time of impact of two balls.

// As shares of the smaller radius. Inelastic balls that are nearer than the first touch. A late impact may leave the second
// of overlap. Springs would change the energy of elastic balls, so up to the third those are only moved apart.
const TOUCH_GAP = 0.01;
const LATE_OVERLAP = 0.2;
const ELASTIC_OVERLAP = 0.9;
// In its own radii: how far a ball's path is followed back past its start.
const MOST_REWIND = 0.5;
// The share of the deepest overlap at which a ball's hard core starts.
const CORE_SHARE = 0.7;
// Balls in lasting contact leave a soft blow to their springs. That is one below this share of the square root of gravity x
// radius, which a gas is far above.
const SOFT_BLOW = 0.25;
// Springs know no retention, but impacts in a packed crowd are many. So for inelastic balls it is also what is slow for the
// scene, within these bounds in smaller radii a step.
const SOFT_TRAVEL = vec2(0.03, 0.2);

// In smaller radii a step: the fastest approach of two sprung balls that may count as ringing.
const MOST_RINGING = 0.5;

// px/s. An impact no faster than this counts as slow.
fn soft_speed(smaller_radius: f32, retention: f32) -> f32 {
    let gravity = length(world.gravity);
    let elastic = SOFT_BLOW * sqrt(gravity * smaller_radius);
    let bounds = SOFT_TRAVEL * (smaller_radius / step.duration);
    let inelastic = clamp(max(elastic, step.slow_speed), bounds.x, bounds.y);
    // A free ball gains over half of this on a supported one within a step, so it must always count.
    return max(select(inelastic, elastic, retention == 1.0), 0.55 * gravity * step.duration);
}

// What two balls do when they meet.
const NOTHING = 0u;
const IMPACT = 1u;
// They start the step in contact, and would stay so.
const LINGER = 2u;
// They end the step too deep in each other, however they got there, and are moved apart.
const SEPARATE = 3u;

struct Approach {
    kind: u32,
    // s before the end of the step.
    left: f32,
    // Of the second ball from the first, then.
    offset: vec2f,
    relative: vec2f,
    // s: how long both paths had been known by then.
    known_for: f32,
    // They start the step with one's centre inside the other.
    are_merged: bool,
}

// Rounds do not keep strict time, so one ball's path may begin after the two should have met. The impact is then late.
// If that would take a fast ball more than a radius into a slow one, the slow one's path is followed backwards instead.
fn approach_of(a: Ball, b: Ball) -> Approach {
    let later = left_at(max(since(a.body), since(b.body)));
    let earlier = left_at(min(since(a.body), since(b.body)));
    // Gravity cancels unless just one of them is supported. Then the chord of the parabola stands for it.
    let bend = world.gravity * (f32(has(a.body, SUPPORTED)) - f32(has(b.body, SUPPORTED)));
    let relative = (b.motion.velocity - a.motion.velocity) * (1.0 + 0.5 * world.drag * later) - bend * (0.5 * later);
    let at_end = offset_between(a.motion.position, b.motion.position);
    let apart = at_end - relative * later;

    let reach = a.body.radius + b.body.radius;
    let smaller = min(a.body.radius, b.body.radius);
    let squared_speed = max(dot(relative, relative), 1e-30);
    let closing = -dot(apart, relative);
    let miss = apart.x * relative.y - apart.y * relative.x;
    let discriminant = squared_speed * reach * reach - miss * miss;
    let root = sqrt(max(discriminant, 0.0));
    let excess = dot(apart, apart) - reach * reach;
    // Of the two forms of the first root, each takes the one that does not subtract near-equal numbers.
    let touch = select(closing - root, excess, closing > 0.0) / select(squared_speed, closing + root, closing > 0.0);
    let newer = select(a.motion.velocity, b.motion.velocity, since(b.body) > since(a.body));
    let rewind = min(earlier - later, MOST_REWIND * smaller * inverseSqrt(max(dot(newer, newer), 1e-30)));
    let wait = max(max(touch, min(touch + smaller * inverseSqrt(squared_speed), 0.0)), -rewind);
    let left = later - wait;
    // The closing speed times the distance, at the impact.
    let force = closing - squared_speed * wait;
    let both_horizon = min(horizon(a.body), horizon(b.body));
    let hits = (discriminant > 0.0) & (force > 0.0) & (left >= left_at(both_horizon));
    var approach = Approach(select(NOTHING, IMPACT, hits), left, apart + relative * wait, relative, earlier - left, false);

    let both = a.body.status & b.body.status;
    let are_pressed = (both & PRESSED) != 0u;
    // The excess is about twice the reach times the gap.
    let start_touching = (later >= left_at(1u)) & (excess < 2.0 * TOUCH_GAP * reach * smaller);
    let deepest = reach - step.deepest_overlap * smaller;
    let ends_deep = (dot(at_end, at_end) < deepest * deepest) & (both_horizon == END);
    if !((are_pressed & hits) | start_touching | ends_deep) {
        return approach;
    }

    approach.are_merged = start_touching & (dot(apart, apart) < (reach - smaller) * (reach - smaller));
    let inertias = array(inertia_of(a.index, a.body), inertia_of(b.index, b.body));
    let retention = min(inertias[0].retention, inertias[1].retention);
    let soft = soft_speed(smaller, retention) * reach;
    // The springs have already had what was between two sprung balls, unless it would drive them in too far. After a kick, a
    // blow must still stand out from their ringing, or it would set off impacts through the whole pile.
    let are_unkicked = later >= left_at(0u);
    let masses = vec2(inertias[0].inverse_mass, inertias[1].inverse_mass);
    let too_hard = LATE_OVERLAP * smaller * reach * sqrt(min(masses.x, masses.y) / max(masses.x, masses.y));
    let is_ringing = force < min(step.ringing_speed, MOST_RINGING * smaller / step.duration) * reach;
    let is_left_to_springs = ((both & SPRUNG) != 0u) & (are_unkicked | is_ringing) & (force * step.substep < too_hard);
    // Whatever its speed, an approach may not reach a ball's hard core.
    let nearest_distance = length(apart + relative * min(closing / squared_speed, later));
    // In a jam that has no room to give, the balls give up on the slightest approaches for this step, and on parting.
    let have_given_up = are_pressed & ((both & SLOW_COUNT) == SLOW_COUNT);
    let least_travel = select(TOUCH_GAP, SOFT_TRAVEL.x, have_given_up);
    let enters_core = (nearest_distance < reach - CORE_SHARE * step.deepest_overlap * smaller)
        & (force > (least_travel * smaller / step.duration + 0.55 * length(bend) * later) * reach);
    if ((are_pressed & (force <= soft)) | is_left_to_springs) & !enters_core {
        approach.kind = NOTHING;
    }

    // A load crosses touching balls at once, so all that touch a pressed one are pressed too.
    let spreads = (has(a.body, PRESSED) | has(b.body, PRESSED)) & (abs(closing) < soft);
    let is_inside = are_unkicked & (-2.0 * closing < -excess * PARTING_RATE)
        & (-excess > 2.0 * select(TOUCH_GAP, 1.25 * LATE_OVERLAP, retention == 1.0) * reach * smaller);
    if start_touching & !are_pressed & (spreads | is_inside) {
        return Approach(LINGER, later, apart, relative, 0.0, approach.are_merged);
    }
    if ends_deep & (approach.kind == NOTHING) & !have_given_up {
        return Approach(SEPARATE, 0.0, at_end, relative, 0.0, approach.are_merged);
    }
    return approach;
}
