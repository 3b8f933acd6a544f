// The sinks, which test the straight line from where a ball was to where it is, so no speed carries it past one.

#import state/wrap
#import flow/counters

struct Sink {
    // Its corners, in units.
    low: vec2f,
    high: vec2f,
    // A ball that rises by more than this many units has respawned, and has passed nothing on the way.
    longest_rise: f32,
    // Not 0 if it erases balls.
    removes: u32,
}

var<storage, read> sinks: array<Sink>;

fn is_within(sink: Sink, point: vec2f) -> bool {
    return all((point >= sink.low) & (point <= sink.high));
}

// Whether the box around a line overlaps the sink.
fn may_cross(sink: Sink, start: vec2f, end: vec2f) -> bool {
    return all((max(start, end) >= sink.low) & (min(start, end) <= sink.high));
}

// A cheap test that is true for every ball that may have entered the sink.
fn may_enter(sink: Sink, before: vec2i, after: vec2i) -> bool {
    return may_cross(sink, vec2f(before), vec2f(after)) | any(laps_in(vec2f(after - before)) != vec2(0));
}

fn crosses(sink: Sink, start: vec2f, end: vec2f) -> bool {
    let way = end - start;
    // A line meets a box if that reaches at least as far to its side as the box's middle is from it.
    let middle = 0.5 * (sink.low + sink.high) - start;
    let reach = dot(0.5 * (sink.high - sink.low), abs(way.yx));
    let meets = may_cross(sink, start, end) & (abs(way.x * middle.y - way.y * middle.x) <= reach);
    return meets & (-way.y <= sink.longest_rise);
}

// Counts a ball that has moved between these positions in each sink that it entered. Returns whether one of those
// erases it, which the caller must then do.
fn is_sunk(before: vec2i, after: vec2i) -> bool {
    let start = vec2f(before);
    let end = vec2f(after);
    // A way through the seam has a part on either side of it.
    let laps = vec2f(laps_in(end - start));
    var is_erased = false;
    for (var at = 0u; at < arrayLength(&sinks); at++) {
        let sink = sinks[at];
        let is_new = select(!is_within(sink, start), !is_erased, sink.removes != 0u);
        let has_crossed = crosses(sink, start, end - laps) | (HAS_WRAP && crosses(sink, start + laps, end));
        if is_new & (is_within(sink, end) | has_crossed) {
            atomicAdd(&flow_counters[1u + at], 1u);
            is_erased |= sink.removes != 0u;
        }
    }
    if is_erased {
        count_erased();
    }
    return is_erased;
}
