// Between the halves of a substep, where there are several levels: a ball takes in what smaller ones left for it.

@group(0) @binding(3) var<storage, read_write> motions: array<PackedMotion>;
@group(0) @binding(4) var<storage, read> bodies: array<Pair>;
@group(0) @binding(5) var<storage, read_write> plans: array<PackedPlan>;
@group(0) @binding(6) var<storage, read_write> inboxes: array<array<Pair, 2>>;

fn visit(in_slab: u32) {
    let index = slab.first_id + in_slab;
    let inbox = vec4(words_of(inboxes[index][0]), words_of(inboxes[index][1]));
    if all(inbox == vec4(0u)) {
        return;
    }
    inboxes[index] = array<Pair, 2>();
    let contacts = inbox.z;
    let claim = inbox.w;
    let body = unpack_body(bodies[index]);
    var ball = unpack_motion(motions[index]);
    var plan = unpack_plan(plans[index]);
    let overdue = plan.word >> OVERDUE_SHIFT << OVERDUE_SHIFT;
    let own_claim = select(0u, claim_for(plan.amount, NOBODY), (plan.word & HITS) != 0u);

    if (plan.word & UNASKED) != 0u {
        // The other half of this impact is already on its way, so this half can be neither dropped nor replaced.
        let kick = plan.impulse * body.mobility;
        ball.position += nearest(-kick * max(plan.amount, 0.0) * world.units_per_px);
        ball = Motion(placed_inside(ball.position, body.radius), ball.velocity + kick);
        plan = Plan(vec2(0.0), 0.0, overdue);
    } else if claim > own_claim && (plan.word & LOADED) == 0u {
        // If the smaller ball is changing its own plan just now, it no longer names this one, and nothing comes of it.
        let smaller = claim & NOBODY;
        let offer = unpack_plan(plans[smaller]);
        let hits = select(0u, HITS, reaches_impact(ball, body.radius, offer.amount));
        plan = Plan(-offer.impulse, offer.amount, overdue | hits | smaller | (offer.word & STICKS));
    }
    if contacts > 0u {
        if (plan.word & LOADED) == 0u {
            plan = Plan(vec2(0.0), 0.0, overdue | LOADED);
        }
        plan.word += min(contacts, NOBODY / 2u);
    }
    plans[index] = pack_plan(plan);
    ball.velocity += vec2f(bitcast<vec2i>(inbox.xy)) * step.inbox_unit;
    motions[index] = pack_motion(ball);
}
