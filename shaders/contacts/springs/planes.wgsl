// Finds the walls and obstacles that a sprung ball may touch in this step.

#import common/hash
#import state/spin
#import state/walls
#import state/world
#import obstacles/distance_field
#import obstacles/pose
#import obstacles/query
#import obstacles/shape
#import obstacles/surface
#import forces/pushes
#import contacts/balls
#import contacts/notes
#import contacts/step
#import contacts/broad_phase/grid
#import contacts/springs/contact
#import contacts/springs/limits
#import contacts/springs/look_ahead

const MAX_PLANES = 3u;
// A plane hides a further one whose normal agrees to this cosine, unless the further one is catching up with it.
const SAME_NORMAL = 0.99999;
// The most that a crushed ball is lifted off a surface in a step, as a share of its radius.
const NUDGE = 0.05;
// A ball that slides under a load drifts into its plane, and is pushed back from this many skins deep. Any value under 1
// keeps it within the tolerance; the figures for grains with spin were measured at a half.
override MAX_DRIFT = select(0.9, 0.5, HAS_SPIN);

// The nearest planes so far, in order of their gaps.
var<private> nearest_planes: array<Plane, MAX_PLANES>;
var<private> nearest_gauges: array<u32, MAX_PLANES>;

fn consider_plane(candidate: Plane, its_gauge: u32) {
    var plane = candidate;
    var gauge = its_gauge;
    for (var at = 0u; at < MAX_PLANES; at++) {
        let other = nearest_planes[at];
        let other_gauge = nearest_gauges[at];
        if plane.gap < other.gap {
            nearest_gauges[at] = gauge;
            gauge = other_gauge;
            nearest_planes[at] = plane;
            plane = other;
        }
        let nearer = nearest_planes[at];
        let is_hidden = (dot(plane.normal, nearer.normal) > SAME_NORMAL) & (plane.velocity.x <= nearer.velocity.x);
        plane.gap = select(plane.gap, NEVER, is_hidden);
    }
}

// Fills `nearest_planes`. If other balls have `crushed` this one, an obstacle stops it but does not push it, so a moving
// obstacle passes over it.
fn find_planes(position: vec2i, radius: f32, memory: Memory, crushed: bool) {
    let margin = surface_margin(level_for(radius), radius);
    let none = Plane(vec2(0.0), NEVER, vec2(0.0));
    nearest_planes = array(none, none, none);
    let past = vec2f(in_fine_units(memory.remainder, dropped_bits())) * step.px_per_fine;
    let bounds = bounds_for(radius);
    let gaps = vec4(offset_between(bounds.low, position) + past, offset_between(position, bounds.high) - past);
    consider_plane(Plane(vec2(1.0, 0.0), gaps.x, vec2(0.0)), LEFT_WALL);
    consider_plane(Plane(vec2(0.0, 1.0), gaps.y, vec2(0.0)), CEILING);
    consider_plane(Plane(vec2(-1.0, 0.0), gaps.z, vec2(0.0)), RIGHT_WALL);
    consider_plane(Plane(vec2(0.0, -1.0), gaps.w, vec2(0.0)), FLOOR);

    if !is_clear_of_obstacles(position, radius + margin) {
        var query = query_box(position, vec2(-radius - margin), vec2(radius + margin), true);
        while next_obstacle(&query) {
            let obstacle = obstacles[query.index];
            let spin = spin_of(query.index);
            let offset = offset_between(obstacle.position, position) + past + obstacle.velocity * step.duration;
            let gap = gap_before_end(obstacle, spin, offset, step.duration);
            let clearance = clearance_of(gap, radius);
            let surface = surface_velocity(obstacle, spin, offset, gap);
            let towards = dot(surface, gap.normal);
            let push = select(towards + exit_speed_past(MAX_DRIFT, clearance), min(towards, 0.0), crushed);
            // Planes are ordered by the least gap that they would leave a ball that stood still.
            let velocity = vec2(push, dot(surface, perpendicular(gap.normal)));
            let least_gap = max(clearance, 0.0) - max(push, 0.0) * step.duration;
            consider_plane(Plane(gap.normal, least_gap, velocity), gauge_of(query.index));
        }
    }
}

// Appends the nearest planes to the ball's list, and returns its new number of wide entries.
fn list_planes(index: u32, radius: f32, memory: Memory, crushed: bool) -> u32 {
    let margin = surface_margin(level_for(radius), radius);
    let position = position_of(index);
    find_planes(position, radius, memory, crushed);
    var wide = memory.wide;
    for (var at = 0u; at < MAX_PLANES; at++) {
        var plane = nearest_planes[at];
        if (plane.gap < margin) & (memory.compact + 2u * wide + 2u <= SLOTS) {
            plane.gap += max(plane.velocity.x, 0.0) * step.duration;
            // Equal balls on a surface lie exactly in line, and would stay so however hard they pushed each other. So a
            // few are lifted at random.
            let chance = unit_interval(hash(index + hash(bitcast<u32>(position.x ^ position.y))));
            if crushed & (plane.gap < NUDGE * radius) & all(plane.velocity == vec2(0.0)) & (chance < 0.25) {
                plane.velocity.x = min(NUDGE / step.duration, PARTING_RATE) * radius;
            }
            set_wide_words(index, wide, pack_plane(plane));
            wide++;
        }
    }
    return wide;
}
