// Draws the emitters as spouts, and the sinks as drains or, if they only count, as dashed frames.

#import render/view

// A turned rectangle on the target.
struct Fixture {
    centre: vec2f,
    // A spout pours along this.
    axis: vec2f,
    half_size: vec2f,
    // The size of its details: the lip of a spout, or the pitch of bars and dashes.
    detail: f32,
    // The colour of a spout's lip, as in a ball's look.
    look: u32,
}

var<storage, read> fixtures: array<Fixture>;

const STEEL = vec3(0.2, 0.25, 0.4);
const COUNTER_COLOR = vec3(0.2, 0.7, 0.55);

struct Placed {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) index: u32,
}

@vertex
fn fixture_patch(@builtin(vertex_index) vertex: u32, @builtin(instance_index) index: u32) -> Placed {
    let fixture = fixtures[index];
    return Placed(turned_corner(fixture.centre, fixture.axis, fixture.half_size + 1.0, vertex), index);
}

fn within_fixture(fixture: Fixture, pixel: vec2f) -> vec2f {
    let offset = pixel - fixture.centre;
    return vec2(dot(offset, fixture.axis), dot(offset, vec2(-fixture.axis.y, fixture.axis.x)));
}

// How deep a point is in a box with round corners; negative outside.
fn depth_in(local: vec2f, half_size: vec2f, rounding: f32) -> f32 {
    let corner = min(rounding, min(half_size.x, half_size.y));
    let beyond = abs(local) - half_size + corner;
    return corner - length(max(beyond, vec2(0.0))) - min(max(beyond.x, beyond.y), 0.0);
}

// The share of a pixel that stripes cover, with one in the middle of each `pitch`. Fine ones blur into their mean.
fn stripes_at(along: f32, pitch: f32, duty: f32) -> f32 {
    let sharp = saturate(0.5 + (0.5 * duty - abs(fract(along / pitch) - 0.5)) * pitch);
    return mix(duty, sharp, saturate(0.5 * pitch - 1.0));
}

fn layer(color: vec3f, opacity: f32, beneath: vec4f) -> vec4f {
    return mix(beneath, vec4(for_target(min(color, vec3(1.0))), 1.0), opacity);
}

fn inside_walls(pixel: vec2f) -> f32 {
    return saturate(0.5 - outside_walls(pixel));
}

@fragment
fn spout(at: Placed) -> @location(0) vec4f {
    let spout = fixtures[at.index];
    let local = within_fixture(spout, at.position.xy);
    let lip = spout.detail;
    let pipe_size = spout.half_size - vec2(0.25, 0.35) * lip;
    let pipe = depth_in(local + vec2(0.25 * lip, 0.0), pipe_size, 0.8 * lip);
    let rim =
        depth_in(local - vec2(spout.half_size.x - 0.5 * lip, 0.0), vec2(0.5 * lip, spout.half_size.y), 0.35 * lip);
    // It is shaded as a tube, with the light where the balls have it.
    let side = select(1.0, -1.0, dot(vec2(-spout.axis.y, spout.axis.x), vec2(0.6, 0.8)) < 0.0);
    let across = side * local.y / spout.half_size.y + 0.35;
    let light = max(1.0 - 0.55 * across * across, 0.2) + 0.6 * exp(-30.0 * across * across);
    let behind = layer(STEEL * light * (1.0 - 0.5 * saturate(1.0 + 2.0 * rim / lip)), saturate(pipe + 0.5), vec4(0.0));
    return layer(color_of(spout.look) * (0.25 + 0.6 * light), saturate(rim + 0.5), behind)
        * inside_walls(at.position.xy);
}

// The share of a pixel that a line along the inside of an edge covers.
fn frame_at(depth: f32) -> f32 {
    return saturate(1.5 * view.line_scale + 0.5 - depth);
}

@fragment
fn drain(at: Placed) -> @location(0) vec4f {
    let sink = fixtures[at.index];
    let local = within_fixture(sink, at.position.xy);
    let depth = depth_in(local, sink.half_size, 0.0);
    let bars = stripes_at(select(local.y, local.x, sink.half_size.x >= sink.half_size.y), sink.detail, 0.25);
    let pit = layer(vec3(0.0), 0.6, vec4(0.0));
    let grate = layer(0.5 * STEEL, max(0.6 * bars, 0.9 * frame_at(depth)), pit);
    return grate * saturate(depth + 0.5) * inside_walls(at.position.xy);
}

@fragment
fn counter(at: Placed) -> @location(0) vec4f {
    let sink = fixtures[at.index];
    let local = within_fixture(sink, at.position.xy);
    let depth = depth_in(local, sink.half_size, 0.0);
    let to_sides = sink.half_size - abs(local);
    let dashes = stripes_at(select(local.y, local.x, to_sides.y <= to_sides.x), sink.detail, 0.6);
    let opacity = mix(0.025, 0.7, dashes * frame_at(depth));
    return layer(COUNTER_COLOR, opacity * saturate(depth + 0.5) * inside_walls(at.position.xy), vec4(0.0));
}
