// Measures the overlaps between balls, between ticks. It changes no ball.

#import common/workgroup
#import state/ball
#import state/walls
#import state/world
#import state/wrap
#import contacts/balls
#import contacts/step
#import contacts/broad_phase/circles
#import contacts/broad_phase/grid
#import contacts/broad_phase/search

struct OverlapSum {
    pairs: u32,
    // The sum of their overlaps, each as a share of the smaller radius.
    overlap: f32,
    // The integral of the pairs' stress along gravity, for a stiffness of 1. In a pile at rest, the real integral
    // equals the potential energy.
    support: f32,
    // The total mass of the balls.
    mass: f32,
    // Their total area, in px².
    area: f32,
    // The total width of the balls that lie on a wall that gravity points at, in px.
    footprint: f32,
}

// One sum for each invocation. Later slabs add to the same sums.
var<storage, read_write> overlap_sums: array<OverlapSum>;

// The number of balls that each invocation takes: few enough that the loops for crowded balls stay within what drivers
// allow.
const OVERLAP_TURNS = #host;

var<private> sum: OverlapSum;

fn narrow_phase(level: Level, other: u32) {
    let bodies = array(body_of(searcher), body_of(other));
    let offset = shortest_offset(position_of(searcher), position_of(other));
    let distance = length(offset);
    let depth = bodies[0].radius + bodies[1].radius - distance;
    if is_gone(searcher) || is_gone(other) {
        return;
    }
    if depth > 0.0 && is_on(level, bodies[1].radius) && (other > searcher || !is_on(level, bodies[0].radius)) {
        let drop = dot(offset, world.gravity) / max(length(world.gravity), 1e-20);
        let inverse_mass = inertia_of(searcher, bodies[0]).inverse_mass + inertia_of(other, bodies[1]).inverse_mass;
        sum.pairs++;
        sum.overlap += depth / min(bodies[0].radius, bodies[1].radius);
        sum.support += depth * drop * drop / max(distance, 1e-20) / inverse_mass;
    }
}

fn add_up(index: u32) {
    searcher = index;
    let body = body_of(index);
    let position = wrapped(position_of(index));
    let is_lying = settled_axes(Motion(position, vec2(0.0)), body.radius * 1.01) & (world.gravity != vec2(0.0));
    sum.mass += 1.0 / inertia_of(index, body).inverse_mass;
    sum.area += 3.14159265 * body.radius * body.radius;
    sum.footprint += select(0.0, 2.0 * body.radius, any(is_lying));
    for (var at = 0u; at < level_count(); at++) {
        let level = step.levels[at];
        if body.radius <= level.radii.y {
            search_grid(search_around(level, position, body.radius));
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn overlap(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let slot = group.x * WORKGROUP + local.x;
    sum = overlap_sums[slot];
    let first = group.x * WORKGROUP * OVERLAP_TURNS;
    for (var at = first + local.x; at < min(first + WORKGROUP * OVERLAP_TURNS, slab.count); at += WORKGROUP) {
        add_up(slab.first + at);
    }
    overlap_sums[slot] = sum;
}
