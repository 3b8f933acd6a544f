// What a ball that is at least a pixel wide looks like. Quads and tiles both draw it from here, so they look alike.

#import render/view

// A one-pixel ramp across an edge covers this much more, in radius², than the sharp outline does.
const RAMP_EXCESS = 1.0 / 12.0;

// With spin, a ball with a larger radius has a mark, which fades in over the next pixel and a half.
const MAX_UNMARKED_RADIUS = #host;
// The mark's half width as a share of the radius, and the least that it has in pixels.
const MARK_WIDTH = vec2(0.09, 0.6);

// The share of a pixel that the shape covers.
fn cover_of(shape: u32, offset: vec2f, radius: f32) -> f32 {
    let squared = radius * radius;
    let circle = saturate(sqrt(max(squared - RAMP_EXCESS, 0.0)) - length(offset) + 0.5);
    let sides = saturate(min(radius - abs(offset) + 0.5, vec2(2.0 * radius)));
    // A triangle is a stack of rows: the width of the one at this height, or of the nearest, covers the pixel.
    let middle = 0.5 * (max(offset.y - 0.5, -radius) + min(offset.y + 0.5, radius));
    let half_width = 0.5 * (middle + radius);
    let triangle = sides.y * saturate(min(half_width - abs(offset.x) + 0.5, 2.0 * half_width));
    return select(select(circle, triangle, shape == TRIANGLE), sides.x * sides.y, shape == SQUARE);
}

// A soft shadow on the side away from the light tells overlapping balls apart. The middle keeps the exact colour.
fn shade_of(offset: vec2f, radius: f32) -> f32 {
    let from_light = offset * (1.0 / radius) + vec2(0.22, 0.3);
    let strength = 0.5 * saturate((radius - 1.5) / 4.0);
    return 1.0 - strength * smoothstep(0.45, 2.0, dot(from_light, from_light));
}

// The ball's premultiplied colour in the pixel that is `offset` from its centre.
fn figure_at(offset: vec2f, radius: f32, shape: u32, color: vec3f) -> vec4f {
    return vec4(for_target(color * shade_of(offset, radius)), 1.0) * cover_of(shape, offset, radius);
}

// The colour with a spoke on it, from the ball's centre along its own x axis.
fn marked(color: vec3f, local: vec2f, radius: f32) -> vec3f {
    let half_width = max(MARK_WIDTH.x * radius, MARK_WIDTH.y);
    let cover = saturate(half_width - length(vec2(min(local.x, 0.0), local.y)) + 0.5);
    let is_dark = dot(color, vec3(0.21, 0.72, 0.07)) < 0.06;
    let ink = select(0.12 * color, vec3(0.6), is_dark);
    return mix(color, ink, cover * saturate((radius - MAX_UNMARKED_RADIUS) / 1.5));
}

// As figure_at, for a ball with spin, in whose own frame the pixel is at `local`. The light does not turn with it.
fn turned_figure_at(offset: vec2f, local: vec2f, radius: f32, shape: u32, color: vec3f) -> vec4f {
    let lit = marked(color, local, radius) * shade_of(offset, radius);
    return vec4(for_target(lit), 1.0) * cover_of(shape, local, radius);
}
