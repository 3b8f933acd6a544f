// Decides what two balls do when their paths meet. Free balls simply hit. The rest of this file divides the work
// between impacts and springs for balls in lasting contact.

#import state/world
#import contacts/balls
#import contacts/step
#import contacts/impacts/narrow_phase
#import contacts/impacts/path
#import contacts/springs/limits

// Balls touch if their gap is less than this. It and the next three are shares of the smaller radius.
const TOUCH_GAP = 0.01;
// The overlap that a late impact may leave, and that springs may take from a blow.
const LATE_OVERLAP = 0.2;
// Springs would change the energy of elastic balls, so up to this overlap those are only moved apart.
const ELASTIC_OVERLAP = 0.9;
// An encounter is urgent if leaving it undone would add more overlap than this.
const URGENT_OVERLAP = 0.3;

// The share of the deepest overlap at which a ball's hard core starts.
const CORE_SHARE = 0.7;
// Pressed balls leave a soft blow to their springs. Springs ignore retention, but they save the many impacts of a
// packed pile. So for inelastic balls a blow is also soft if it is slow for the scene. These are the lower and upper
// bounds on that threshold, in smaller radii a step.
const SOFT_TRAVEL = vec2(0.03, 0.2);
// The fastest approach of two sprung balls that may count as their springs' ringing, in smaller radii a step.
const MAX_RINGING = 0.5;

// The kinds of encounter.
const NOTHING = 0u;
const IMPACT = 1u;
// The balls start the step in contact, and would stay in contact.
const LINGER = 2u;
// Depenetration: the balls end the step too deep in each other, however they got there, and are moved apart.
const SEPARATE = 3u;

struct Encounter {
    kind: u32,
    // When it happens, in s before the end of the step.
    left: f32,
    // The second ball's position relative to the first at that time, in px.
    offset: vec2f,
    // The second ball's velocity relative to the first, in px/s.
    relative: vec2f,
    // The most by which the encounter may have been found late, in s.
    lateness: f32,
    // The balls start the step with the centre of one inside the other.
    are_merged: bool,
    is_urgent: bool,
}

// The speed, in px/s, up to which an impact counts as slow.
fn soft_speed(smaller_radius: f32, retention: f32) -> f32 {
    let bounds = SOFT_TRAVEL * (smaller_radius / step.duration);
    let inelastic = clamp(max(soft_blow(smaller_radius), step.slow_speed), bounds.x, bounds.y);
    let soft = select(inelastic, resting_speed(smaller_radius), retention == 1.0);
    // A free ball gains about half of gravity x a step on a supported one, so that much must always count.
    return max(soft, 0.55 * length(world.gravity) * step.duration);
}

// Whether springs can take a blow at this `speed` between two sprung balls. If neither has been kicked, the substeps
// have already handled their approach. After a kick, a blow must stand out from the springs' ringing to be an impact,
// or it would set off impacts through a whole pile.
fn springs_can_take(speed: f32, crossing: Crossing, inverse_masses: vec2f) -> bool {
    // A heavy ball sinks deeper into a light one than an equal ball would, by the square root of their mass ratio.
    let give = sqrt(min(inverse_masses.x, inverse_masses.y) / max(inverse_masses.x, inverse_masses.y));
    let is_ringing = speed < min(step.ringing_speed, MAX_RINGING * crossing.smaller / step.duration);
    return (is_ringing | (crossing.later >= left_at(0u)))
        & (speed * step.substep < LATE_OVERLAP * crossing.smaller * give);
}

// Whether the paths come within the hard core, by more than bending alone explains.
fn enters_core(speed: f32, crossing: Crossing, bend: vec2f, least_travel: f32) -> bool {
    let nearest_time = closing_after(crossing, 0.0) / max(dot(crossing.relative, crossing.relative), 1e-30);
    let depth = crossing.reach - length(offset_after(crossing, min(nearest_time, crossing.later)));
    return (depth > CORE_SHARE * step.deepest_overlap * crossing.smaller)
        & (speed > least_travel * crossing.smaller / step.duration + 0.55 * length(bend) * crossing.later);
}

fn is_within(offset: vec2f, distance: f32) -> bool {
    return dot(offset, offset) < distance * distance;
}

// Whether an encounter is urgent, if it happens `time` s after the later path began.
fn is_urgent(crossing: Crossing, time: f32) -> bool {
    return closing_after(crossing, time) * (crossing.later - time) > URGENT_OVERLAP * crossing.smaller * crossing.reach;
}

fn encounter_of(a: Ball, b: Ball) -> Encounter {
    let crossing = crossing_of(a, b);
    let reach = crossing.reach;
    let smaller = crossing.smaller;
    let left = crossing.later - crossing.wait;
    var encounter = Encounter(select(NOTHING, IMPACT, crossing.hits), left, offset_after(crossing, crossing.wait),
        crossing.relative, crossing.earlier - left, false, is_urgent(crossing, crossing.wait));

    let both = a.body.status & b.body.status;
    let are_pressed = (both & PRESSED) != 0u;
    let start_touching = (crossing.later >= left_at(1u)) & is_within(crossing.start, reach + TOUCH_GAP * smaller);
    let end_deep = is_within(crossing.end, reach - step.deepest_overlap * smaller)
        & (min(horizon(a.body), horizon(b.body)) == END);
    // Free balls that touch in passing are no concern of the springs.
    let are_parting = (((a.body.status | b.body.status) & PRESSED) == 0u) & !is_within(crossing.start, reach - smaller)
        & (closing_after(crossing, 0.0) <= -PARTING_RATE * smaller * reach);
    if !((are_pressed & crossing.hits) | (start_touching & !are_parting) | (end_deep & !crossing.hits)) {
        return encounter;
    }

    // All that geometry decides comes before the loads, so that fewer registers are held while they are waited for.
    encounter.are_merged = start_touching & is_within(crossing.start, reach - smaller);
    let speed = closing_after(crossing, crossing.wait) / reach;
    let start_speed = closing_after(crossing, 0.0) / reach;
    let depth = reach - length(crossing.start);
    let lingers_urgently = is_urgent(crossing, 0.0);
    // In a jam with no free space, balls give up for this step on depenetration and on the slightest approaches.
    let have_given_up = are_pressed & ((both & SLOW_COUNT) == SLOW_COUNT);
    let least_travel = select(TOUCH_GAP, SOFT_TRAVEL.x, have_given_up);
    let is_hard = enters_core(speed, crossing, bend_between(a.body, b.body), least_travel);

    let inertias = array(inertia_of(a.index, a.body), inertia_of(b.index, b.body));
    let retention = min(inertias[0].retention, inertias[1].retention);
    let soft = soft_speed(smaller, retention);
    let inverse_masses = vec2(inertias[0].inverse_mass, inertias[1].inverse_mass);
    let is_for_springs = (are_pressed & (speed <= soft))
        | (((both & SPRUNG) != 0u) & springs_can_take(speed, crossing, inverse_masses));
    if is_for_springs & !is_hard {
        encounter.kind = NOTHING;
    }

    // A load crosses touching balls at once, so all that touch a pressed one are pressed too.
    let spreads = (has(a.body, PRESSED) | has(b.body, PRESSED)) & (abs(start_speed) < soft);
    let stay_inside = (crossing.later >= left_at(0u)) & (-start_speed < depth * PARTING_RATE)
        & (depth > select(TOUCH_GAP, 1.25 * LATE_OVERLAP, retention == 1.0) * smaller);
    if start_touching & !are_pressed & (spreads | stay_inside) {
        return Encounter(LINGER, crossing.later, crossing.start, crossing.relative, 0.0, encounter.are_merged,
            lingers_urgently);
    }
    if end_deep & (encounter.kind == NOTHING) & !have_given_up {
        return Encounter(SEPARATE, 0.0, crossing.end, crossing.relative, 0.0, encounter.are_merged, false);
    }
    return encounter;
}
