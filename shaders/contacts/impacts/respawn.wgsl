// Brings back the balls that have fallen out of a respawning floor. Each waits below the floor, out of sight, until its
// entrance is clear. Waiting balls lie side by side as they would at the top, so any number of them can enter at once.

#import state/ball
#import state/walls
#import state/world
#import state/wrap
#import contacts/balls
#import contacts/each_ball
#import contacts/step
#import contacts/tags
#import contacts/broad_phase/circles
#import contacts/broad_phase/grid
#import contacts/broad_phase/search
#import contacts/broad_phase/strays
#import contacts/impacts/path

// A ball within this share of its radius from the bottom has fallen out.
const BOTTOM = 0.05;
// The first pass puts this in a ball's stamp to tell the second pass that its entrance is clear.
const MAY_ENTER = 0xffffffffu;

// Set for the second pass, which moves the balls. The first only searches, because other invocations are reading the
// ball meanwhile.
override ENTERS = false;

var<private> entrance: vec2i;
var<private> own_radius: f32;
var<private> is_taken: bool;

fn narrow_phase(level: Level, other: u32) {
    is_taken |= length(shortest_offset(entrance, position_of(other))) < own_radius + body_of(other).radius;
}

fn visit(index: u32) {
    let body = body_of(index);
    let ball = motion_of(index);
    let bounds = bounds_for(body.radius);
    if (offset_between(ball.position, bounds.high).y > BOTTOM * body.radius) | (horizon(body) < END) | has(body, HELD) {
        return;
    }
    entrance = entrance_for(ball, bounds);
    if !ENTERS {
        own_radius = body.radius;
        searcher = index;
        is_taken = false;
        for (var at = 0u; at < level_count(); at++) {
            let search = search_around(step.levels[at], entrance, body.radius);
            search_grid(search);
            search_strays(search);
        }
        atomicStore(&tags[stamp_word(index)], select(MAY_ENTER, 0u, is_taken));
    } else if atomicLoad(&tags[stamp_word(index)]) == MAY_ENTER {
        set_motion(index, Motion(entrance, vec2(0.0)));
        stop_spin(index);
        set_body(index, Body(body.radius, body.status & ~PRESSED));
    }
}
