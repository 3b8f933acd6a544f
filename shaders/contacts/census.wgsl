// Adds up the pairs that overlap, as the solver finds them, and changes nothing.

struct Census {
    pairs: u32,
    // The sum of their overlaps, each as a share of the smaller radius.
    overlap: f32,
    // For stiffness 1, the integral of the pairs' stress along gravity. In a pile at rest that is its potential energy.
    support: f32,
    // Of the balls: their mass, their area, and the width of those on a wall that gravity points at.
    mass: f32,
    area: f32,
    footprint: f32,
}

@group(0) @binding(3) var<storage, read> cell_starts: array<u32>;
@group(0) @binding(4) var<storage, read> sorted: array<Marker>;
@group(0) @binding(5) var<storage, read> motions: array<Motion>;
@group(0) @binding(6) var<storage, read> bodies: array<Pair>;
@group(0) @binding(7) var<storage, read> lists: array<Pair>;
// Not 0 if the lists are due to be rebuilt. The grid is then fresh, and every ball searches it.
@group(0) @binding(8) var<storage, read> lists_are_stale: u32;
// One for each invocation; later slabs add to it.
@group(0) @binding(9) var<storage, read_write> censuses: array<Census>;

// Few enough that the loops for crowded balls stay within what drivers allow.
const CENSUS_TURNS = 4u;

var<private> sum: Census;

// In halves, because both balls of one level find their pair, and so a pair that only one finds shows.
fn note(index: u32, other: u32, largest_peer: f32) {
    let own = unpack_body(bodies[index]);
    let body = unpack_body(bodies[other]);
    let offset = offset_between(motions[index].position, motions[other].position);
    let distance = length(offset);
    let depth = own.radius + body.radius - distance;
    if depth > 0.0 {
        let halves = select(1u, 2u, body.radius > largest_peer);
        let drop = dot(offset, world.gravity) / max(length(world.gravity), 1e-20);
        sum.pairs += halves;
        sum.overlap += f32(halves) * depth / min(own.radius, body.radius);
        sum.support += 0.5 * f32(halves) * depth * drop * drop / max(distance, 1e-20) / (own.mobility + body.mobility);
    }
}

fn visit(in_slab: u32) {
    let index = slab.first_id + in_slab;
    let body = unpack_body(bodies[index]);
    let largest_peer = level_for(body.radius).radii.y;
    let lying = settled_axes(Motion(motions[index].position, vec2(0.0)), body.radius * 1.01)
        & (world.gravity != vec2(0.0));
    sum.mass += 1.0 / body.mobility;
    sum.area += 3.14159265 * body.radius * body.radius;
    sum.footprint += select(0.0, 2.0 * body.radius, any(lying));
    let searches = body.crowded || lists_are_stale != 0u;
    for (var slot = 0u; slot < SLOTS && !searches; slot++) {
        let other = unpack_contact(lists[slot_of(in_slab, slot)]).other;
        if other == NOBODY {
            break;
        }
        note(index, other, largest_peer);
    }
    for (var at = 0u; searches && at < step.grid.level_count; at++) {
        let level = step.grid.levels[at];
        let block = block_around(level, place_in(level, motions[index].position));
        for (var number = 0u; number < select(0u, block.ends.z, body.radius <= level.radii.y); number++) {
            let marker = marker_in(block, number);
            if is_on(level, marker) && marked_index(marker) != index {
                note(index, marked_index(marker), largest_peer);
            }
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn census(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let own = group.x * WORKGROUP + local.x;
    sum = censuses[own];
    let first = group.x * WORKGROUP * CENSUS_TURNS;
    for (var at = first + local.x; at < min(first + WORKGROUP * CENSUS_TURNS, slab.count); at += WORKGROUP) {
        visit(at);
    }
    censuses[own] = sum;
}
