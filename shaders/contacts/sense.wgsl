// The first half of a substep: each ball looks at its neighbours and writes a plan. Nothing moves yet.

@group(0) @binding(3) var<storage, read> cell_starts: array<u32>;
@group(0) @binding(4) var<storage, read> sorted: array<Marker>;
@group(0) @binding(5) var<storage, read> motions: array<PackedMotion>;
@group(0) @binding(6) var<storage, read> bodies: array<Pair>;
@group(0) @binding(7) var<storage, read> traits: array<Traits>;
@group(0) @binding(8) var<storage, read_write> lists: array<Pair>;
@group(0) @binding(9) var<storage, read_write> plans: array<PackedPlan>;
@group(0) @binding(10) var<storage, read_write> inboxes: array<Inbox>;

fn is_unusual(ball: Ball, near: Neighbour) -> bool {
    return near.sprung & (needs_jostle(near) | (near.body.radius > ball.largest_peer));
}

fn has_spring(near: Neighbour) -> bool {
    return near.sprung | (near.contact.force > 0.0);
}

// Returns the entry's bit if it is left for `meet`.
fn press_if_usual(ball: Ball, near: Neighbour, entry: u32) -> u32 {
    let unusual = is_unusual(ball, near);
    let push = press(touch_with(ball, near), near.contact, near.sprung & !unusual);
    feel(push);
    if has_spring(near) & !unusual {
        lists[slot_of(ball.in_slab, entry)] = pack_contact(push.remembered);
    }
    return select(0u, 1u << entry, unusual);
}

fn listed(ball: Ball, entry: u32) -> Contact {
    return unpack_contact(lists[slot_of(ball.in_slab, entry)]);
}

// The time goes into waiting for loads, so the first eight entries, which are all that most balls have, are spelled
// out with no branch between their loads. The rest, and unusual contacts, go one by one.
fn meet_listed(ball: Ball) {
    const_assert PADDED_SLOTS == 8u;
    var contacts: array<Contact, PADDED_SLOTS>;
    for (var entry = 0u; entry < PADDED_SLOTS; entry++) {
        contacts[entry] = listed(ball, entry);
    }
    let a = look_at(ball, contacts[0]);
    let b = look_at(ball, contacts[1]);
    let c = look_at(ball, contacts[2]);
    let d = look_at(ball, contacts[3]);
    let e = look_at(ball, contacts[4]);
    let f = look_at(ball, contacts[5]);
    let g = look_at(ball, contacts[6]);
    let h = look_at(ball, contacts[7]);

    if a.free | b.free | c.free | d.free | e.free | f.free | g.free | h.free {
        watch(ball, a); watch(ball, b); watch(ball, c); watch(ball, d);
        watch(ball, e); watch(ball, f); watch(ball, g); watch(ball, h);
    }
    var left = select(0u, (1u << SLOTS) - (1u << PADDED_SLOTS), h.contact.other != NOBODY);
    if has_spring(a) | has_spring(b) | has_spring(c) | has_spring(d) | has_spring(e) | has_spring(f) {
        left |= press_if_usual(ball, a, 0u) | press_if_usual(ball, b, 1u) | press_if_usual(ball, c, 2u)
            | press_if_usual(ball, d, 3u) | press_if_usual(ball, e, 4u) | press_if_usual(ball, f, 5u);
    }
    if has_spring(g) | has_spring(h) {
        left |= press_if_usual(ball, g, 6u) | press_if_usual(ball, h, 7u);
    }
    for (; left != 0u; left &= left - 1u) {
        let entry = firstTrailingBit(left);
        let contact = listed(ball, entry);
        if contact.other == NOBODY {
            break;
        }
        lists[slot_of(ball.in_slab, entry)] = pack_contact(meet(ball, look_at(ball, contact)));
    }
}

fn meet_crowd(ball: Ball) {
    for (var at = 0u; at < step.grid.level_count; at++) {
        let level = step.grid.levels[at];
        let block = block_around(level, place_in(level, ball.motion.position));
        for (var number = 0u; number < select(0u, block.ends.z, ball.body.radius <= level.radii.y); number++) {
            let marker = marker_in(block, number);
            if is_on(level, marker) & (marked_index(marker) != ball.index) {
                var near = look_at(ball, Contact(marked_index(marker), 0.0, 0.0));
                near.body.crowded = true;
                meet(ball, near);
            }
        }
    }
}

fn visit(in_slab: u32) {
    let index = slab.first_id + in_slab;
    let body = unpack_body(bodies[index]);
    let ball = Ball(index, in_slab, unpack_motion(motions[index]), body, level_for(body.radius).radii.y);
    found = Findings(vec2(0.0), 0.0, 0u, step.duration, NOBODY, 0u);
    if body.crowded {
        meet_crowd(ball);
    } else {
        meet_listed(ball);
    }

    var plan = Plan();
    if found.contacts > 0u {
        plan = Plan(found.force * step.duration, found.load, LOADED | found.contacts);
    } else if found.partner != NOBODY {
        if reaches_impact(ball.motion, body.radius, found.impact_time) {
            plan = plan_impact(ball);
        }
    }
    plan.word |= min(found.overdue, 3u) << OVERDUE_SHIFT;
    plans[index] = pack_plan(plan);
}
