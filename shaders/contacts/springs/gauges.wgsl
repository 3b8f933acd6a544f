// Notes which gauge each listed plane belongs to, while forces are measured. A plane has no room for that, so this finds
// the planes again after update.wgsl. It borrows the space of the events, which is free until the first prediction.

#import state/world
#import forces/pushes
#import contacts/balls
#import contacts/each_ball
#import contacts/notes
#import contacts/queues
#import contacts/springs/contact
#import contacts/springs/planes

// The planes are found in the same order as before, unless the ball is crushed. So the normals decide, and the order
// only breaks a tie between planes that are parallel.
fn gauge_for(normal: vec2f, number: u32) -> u32 {
    var best = 0.0;
    var gauge = NO_GAUGE;
    for (var at = 0u; at < MAX_PLANES; at++) {
        let fit = dot(nearest_planes[at].normal, normal) + select(0.0, 1e-4, at == number);
        if fit > best && nearest_planes[at].gap < NEVER {
            best = fit;
            gauge = nearest_gauges[at];
        }
    }
    return gauge;
}

fn visit(index: u32) {
    let body = body_of(index);
    if !(has(body, SPRUNG) && has(body, NEAR_SURFACE)) {
        return;
    }
    let memory = memory_of(index);
    find_planes(position_of(index), body.radius, memory, false);
    var gauges = 0u;
    var planes = 0u;
    for (var number = 0u; number < memory.wide; number++) {
        let words = wide_words(index, number);
        if is_plane(words) {
            gauges |= gauge_for(unpack_plane(words).normal, planes) << (8u * planes);
            planes++;
        }
    }
    set_event_words(index, vec2(gauges, 0u));
}
