// Free flight in a world with sinks. Few balls come near one, and those are put off to a loop of their own.

#import common/workgroup
#import state/ball
#import state/store
#import flight/each_ball
#import flow/sinks
#writes radii

@compute @workgroup_size(LANES)
fn fly(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let first = load_balls(group, local);
    var starts: array<vec2i, TURNS>;
    for (var turn = 0u; turn < BALLS_EACH; turn++) {
        starts[turn] = balls[turn].position;
    }
    fly_balls(first);

    var put_off = 0u;
    for (var at = 0u; at < arrayLength(&sinks); at++) {
        let sink = sinks[at];
        for (var turn = 0u; turn < BALLS_EACH; turn++) {
            let is_near = may_enter(sink, starts[turn], balls[turn].position);
            put_off |= select(0u, 1u << turn, is_near & exists(own_radii[turn]));
        }
    }
    for (; put_off != 0u; put_off &= put_off - 1u) {
        let turn = first_turn(put_off);
        if is_sunk(starts[turn], balls[turn].position) {
            radii[first + turn] = 0.0;
        }
    }
}
