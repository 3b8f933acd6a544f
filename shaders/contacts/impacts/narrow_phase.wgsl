// The narrow phase for impacts: the time of impact of two balls, from their paths alone.

#import state/world
#import state/wrap
#import contacts/balls
#import contacts/impacts/path

// How far a ball's path may be followed back past its start, in smaller radii.
const MAX_REWIND = 0.5;

// How two paths meet. Offsets and velocities are of the second ball from the first, and times are s before the end of
// the step.
struct Crossing {
    // The sum of the radii.
    reach: f32,
    // The smaller radius.
    smaller: f32,
    // When the later of the two paths began.
    later: f32,
    // When the earlier one began.
    earlier: f32,
    // The offset at the time `later`.
    start: vec2f,
    // The offset at the end of the step.
    end: vec2f,
    // The mean relative velocity between those two times.
    relative: vec2f,
    hits: bool,
    // The time from `later` to the impact, in s. It is negative if a path is followed backwards.
    wait: f32,
}

// The relative acceleration. Gravity cancels unless just one of them is supported.
fn bend_between(a: Body, b: Body) -> vec2f {
    return world.gravity * (f32(has(a, SUPPORTED)) - f32(has(b, SUPPORTED)));
}

fn offset_after(crossing: Crossing, time: f32) -> vec2f {
    return crossing.start + crossing.relative * time;
}

// The closing speed times the distance, `time` s after `later`.
fn closing_after(crossing: Crossing, time: f32) -> f32 {
    return -dot(offset_after(crossing, time), crossing.relative);
}

// Finds the time of impact. Rounds do not keep strict time, so one ball's path may begin after the two should have met.
// The impact is then late. If that would take a fast ball more than a radius into a slow one, the slow one's path is
// followed backwards instead.
fn crossing_of(a: Ball, b: Ball) -> Crossing {
    let later = left_at(max(since(a.body), since(b.body)));
    let earlier = left_at(min(since(a.body), since(b.body)));
    // A path that bends is taken as its chord.
    let relative = (b.motion.velocity - a.motion.velocity) * (1.0 + 0.5 * world.drag * later)
        - bend_between(a.body, b.body) * (0.5 * later);
    // A fast ball may end far away, so the way round that counts is the shorter one where the valid paths end.
    let rest = relative * left_at(min(horizon(a.body), horizon(b.body))) * world.units_per_px;
    let laps = laps_in(vec2f(b.motion.position - a.motion.position) - rest);
    let end = offset_between(a.motion.position, b.motion.position - laps);
    let start = end - relative * later;

    let reach = a.body.radius + b.body.radius;
    let smaller = min(a.body.radius, b.body.radius);
    let squared_speed = max(dot(relative, relative), 1e-30);
    let closing = -dot(start, relative);
    let miss = start.x * relative.y - start.y * relative.x;
    let discriminant = squared_speed * reach * reach - miss * miss;
    let root = sqrt(max(discriminant, 0.0));
    // The quadratic's first root has two forms. This takes the one that does not subtract near-equal numbers.
    let touch = select(closing - root, dot(start, start) - reach * reach, closing > 0.0)
        / select(squared_speed, closing + root, closing > 0.0);

    let newer = select(a.motion.velocity, b.motion.velocity, since(b.body) > since(a.body));
    let rewind = min(earlier - later, MAX_REWIND * smaller * inverseSqrt(max(dot(newer, newer), 1e-30)));
    let wait = max(max(touch, min(touch + smaller * inverseSqrt(squared_speed), 0.0)), -rewind);
    let is_in_time = later - wait >= left_at(min(horizon(a.body), horizon(b.body)));
    let hits = (discriminant > 0.0) & (closing > squared_speed * wait) & is_in_time;
    return Crossing(reach, smaller, later, earlier, start, end, relative, hits, wait);
}
