// Measures the forces of a tick or step of free flight, just before it. The balls that may touch a surface are flown
// here as well, and not stored. That leaves the real flight its fast paths and its bindings.

#import common/workgroup
#import state/ball
#import state/spin
#import state/store
#import state/world
#import flight/grip
#import flight/integrate
#import flight/rules
#import forces/sums
#import forces/totals

var<private> own_mass: f32;

fn report_flight_so_far() {
    report_pushes(own_mass);
}

@compute @workgroup_size(WORKGROUP)
fn gauge_flight(@builtin(global_invocation_id) at: vec3u) {
    let ball = unpack_motion(motions[at.x]);
    let radius = radii[at.x];
    let duration = TICK / f32(world.steps);
    let end = vec2f(ball.position) + ball.velocity * world.glide + world.fall;
    if exists(radius) && !is_open_path(ball, end, radius, duration) {
        if HAS_SPIN {
            start_rotor(unpack_spin(spins[at.x]), radius);
        }
        own_mass = masses[at.x];
        fly_near(ball, radius, unpack_material(materials[at.x]), duration, NO_PAUSE);
        report_flight_so_far();
    }
}
