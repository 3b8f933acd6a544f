// The force between two balls that press on each other.
//
// The spring is as stiff as the substep allows, and its force is remembered and changed by the balls' motion, not
// worked out from their overlap. So a new number of substeps does not shake a pile, and balls that start inside each
// other do not fly apart. The force then creeps towards a share of what the overlap would give. That lag damps the slow
// sway of a whole pile, which dashpots barely touch, and it acts between balls only, so momentum is kept.

// Dashpot and sideways spring. With `compliance`, they stay stable for a ball with seven contacts.
const DAMPING = 0.25;
const SIDEWAYS_STIFFNESS = 0.25;
// Overlap that no force accounts for is undone at up to this many of the smaller radius a second.
const PARTING_RATE = 4.0;

struct Touch {
    // Towards the other ball.
    normal: vec2f,
    depth: f32,
    // The other's velocity, less this one's.
    relative: vec2f,
    smaller_radius: f32,
    // The sum of both.
    mobility: f32,
}

struct Push {
    // On this ball.
    force: vec2f,
    // The spring's compression, as a share of the smaller radius.
    load: f32,
    acts: bool,
    remembered: Contact,
}

// Forces are in px of compression until the end. Unless `touching`, there is none, and the contact forgets.
fn press(touch: Touch, before: Contact, touching: bool) -> Push {
    let px_per_force = touch.mobility * step.compliance;
    let depth = select(0.0, touch.depth, touching);
    let closed = select(0.0, -dot(touch.relative, touch.normal) * step.duration, touching);
    let held = before.force * px_per_force;
    let creep = min((step.lasting_share * depth - held) * step.relaxation,
        PARTING_RATE * step.duration * touch.smaller_radius);
    let spring = clamp(held + closed + creep, 0.0, depth);
    let normal = max(spring + DAMPING * closed, 0.0);

    var force = touch.normal * -normal;
    var grip = 0.0;
    if step.contact_friction > 0.0 {
        let tangent = vec2(-touch.normal.y, touch.normal.x);
        let stretched = SIDEWAYS_STIFFNESS * step.duration * dot(touch.relative, tangent);
        let most_stretch = step.contact_friction * spring;
        let stretch = clamp(before.grip * step.contact_friction * held + stretched, -most_stretch, most_stretch);
        let most = step.contact_friction * normal;
        force += tangent * clamp(stretch + DAMPING * stretched, -most, most);
        grip = stretch / max(most_stretch, 1e-20);
    }
    let force_per_px = 1.0 / px_per_force;
    let remembered = Contact(before.other, spring * force_per_px, grip);
    return Push(force * force_per_px, spring / touch.smaller_radius, max(spring, normal) > 0.0, remembered);
}

// For a contact that can remember nothing: a force that only brings the balls up to the speed at which they
// should part.
fn jostle(touch: Touch, before: Contact) -> Push {
    let parting = min(touch.depth, PARTING_RATE * step.urgency * step.duration * touch.smaller_radius);
    let shortfall = max(parting - dot(touch.relative, touch.normal) * step.duration, 0.0);
    let force = touch.normal * (-0.5 * shortfall / (touch.mobility * step.compliance));
    return Push(force, 0.5 * shortfall / touch.smaller_radius, shortfall > 0.0, Contact(before.other, 0.0, 0.0));
}
