// Keeps a sprung ball outside the planes in its list, with friction. The ball does not rebound from them, or the bottom
// of a pile would never rest.

#import common/pair
#import state/spin
#import state/world
#import obstacles/shape
#import obstacles/wedge
#import forces/pushes
#import flight/grip
#import contacts/queues
#import contacts/step
#import contacts/tags
#import contacts/springs/contact

// The sine of the slope above which a plane is a side wall.
const STEEP = 0.9;

// A plane that has stopped the ball in this substep, and the least speed along its normal that keeps the ball outside.
struct Stop {
    normal: vec2f,
    speed: f32,
}

// The most tangential speed that friction can remove: Coulomb's limit plus rolling friction. `stopped` is the speed
// into the plane that this substep removed. The part due to the ball's own weight meets rolling friction, and the rest,
// which is other balls' push, meets Coulomb's limit.
fn friction_limit(index: u32, normal: vec2f, stopped: f32) -> f32 {
    let weight = max(-dot(world.gravity, normal), 0.0) * step.substep;
    return world.contact_friction * max(stopped - weight, 0.0)
        + select(0.0, friction_of(index) * step.substep, weight > 0.0);
}

// The gauge of the ball's plane with this `number`, which gauges.wgsl has noted.
fn gauge_of_plane(index: u32, number: u32) -> u32 {
    return (event_words(index).x >> (8u * number)) & 0xffu;
}

// Corrects the velocity `pushed` so that the ball stays outside the planes in its wide entries from `first` up to
// `end`. It also updates the planes' gaps for the next substep, and with spin the `rotor`.
fn slid(index: u32, first: u32, end: u32, pushed: vec2f) -> vec2f {
    var velocity = pushed;
    var last = Stop();
    var gauges = vec2(NO_GAUGE);
    // Sliding along one plane may lead into an earlier one, so if there are several, they take two passes. In the
    // second no plane pushes, so whatever a moving plane does, the ball enters no other.
    let count = end - first;
    for (var turn = 0u; turn < select(1u, 2u * count, count > 1u); turn++) {
        let number = select(turn, turn - count, turn >= count);
        let plane = unpack_plane(wide_words(index, first + number));
        let speed = plane.velocity.x - max(plane.gap, 0.0) / step.substep;
        if turn == count {
            last.speed = min(last.speed, 0.0);
        }
        let stop = Stop(plane.normal, select(speed, min(speed, 0.0), turn >= count));
        let stopped = stop.speed - dot(velocity, stop.normal);
        if stopped > PARALLEL * length(velocity) {
            let across = perpendicular(stop.normal);
            let sliding = dot(velocity, across) - plane.velocity.y;
            let rises = sign(sliding) * dot(across, world.gravity) < -STEEP * length(world.gravity);
            let limit = select(friction_limit(index, stop.normal, stopped), 0.0, rises & (step.loosens != 0u));
            var slide = velocity + stop.normal * stopped - across * clamp(sliding, -limit, limit);
            var rim = rotor.rim;
            if HAS_SPIN {
                let braking = select(0.0, friction_of(index) * step.substep, dot(world.gravity, stop.normal) < 0.0);
                let speeds = gripped(vec2(sliding, rim), select(stopped, 0.0, rises & (step.loosens != 0u)), braking);
                slide = velocity + stop.normal * stopped + across * (speeds.x - sliding);
                rim = speeds.y;
            }
            let unwedged = slide;
            if dot(slide, last.normal) < last.speed {
                let is_crushed = (abs(dot(across, last.normal)) < MIN_WEDGE) & (dot(stop.normal, last.normal) < 0.0);
                if !is_crushed & (abs(dot(across, last.normal)) > 1e-3) {
                    slide = wedged_between(Surface(stop.normal, stop.normal * stop.speed),
                        Surface(last.normal, last.normal * last.speed));
                } else if is_crushed & (turn >= count) {
                    slide = vec2(0.0);
                } else if is_crushed & (stop.speed > last.speed) {
                    // When two planes close on the ball, the one that pushes harder passes over it.
                    continue;
                }
            }
            if HAS_GAUGES {
                gauges = vec2(gauge_of_plane(index, number), gauges.x);
                note_push(gauges.x, unwedged - velocity);
                note_wedge(gauges, stop.normal, last.normal, slide - unwedged);
            }
            velocity = slide;
            rotor.rim = rim;
            last = stop;
        }
    }
    for (var number = first; number < end; number++) {
        let words = wide_words(index, number);
        let plane = unpack_plane(words);
        let gap = plane.gap + (dot(velocity, plane.normal) - plane.velocity.x) * step.substep;
        lists[wide_slot(index, number) + slab.capacity] = pair_of(vec2(bitcast<u32>(gap), words.w));
    }
    return velocity;
}
