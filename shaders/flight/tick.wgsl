// Free flight in a world without sinks.

#import flight/each_ball

@compute @workgroup_size(LANES)
fn fly(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    fly_balls(load_balls(group, local));
}
