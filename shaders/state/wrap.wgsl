// Periodic walls: a ball that leaves the world on one side comes in on the other.
//
// Stored positions are within the world. Within a tick or a step they may run on past its edge, and are wrapped later.

#import common/pair
#import state/world

// The hot stages clear this in a world that does not wrap, which compiles the code out. The others leave it, since a
// period of 0 changes nothing.
override HAS_WRAP = true;

// Obstacles have copies up to this share of the period outside the world, so they are all known that far.
const COPIED_SHARE = #host;

fn wrapping_axes() -> vec2<bool> {
    return vec2(HAS_WRAP) & (world.period != vec2(0));
}

// The same place, within the world.
fn wrapped(position: vec2i) -> vec2i {
    if !HAS_WRAP {
        return position;
    }
    // Rounding may leave this one period off.
    let near = position - world.period * nearest(floor(vec2f(position) * world.per_period));
    return near + world.period * (vec2i(near < vec2(0)) - vec2i(near >= world.period));
}

// The whole number of periods that is nearest to a `way` in units, also in units.
fn laps_in(way: vec2f) -> vec2i {
    if !HAS_WRAP {
        return vec2(0);
    }
    return world.period * nearest(way * world.per_period);
}

// As offset_between, but through the seam where that is shorter.
fn shortest_offset(position: vec2i, other: vec2i) -> vec2f {
    return offset_between(position, other - laps_in(vec2f(other - position)));
}

// How far a position is from where the copies of obstacles end, in px.
fn copied_reach(position: vec2i) -> f32 {
    let inside = vec2f(min(position, world.period - position)) + COPIED_SHARE * vec2f(world.period);
    let reach = select(vec2(NEVER), inside * world.px_per_unit, wrapping_axes());
    return min(reach.x, reach.y);
}
