// The camera, and how a ball looks through it. Lengths here are in pixels of the target; colours are linear.

#import common/pair
#import state/spin

struct View {
    // Mesa 22 is slow if a shader that branches on this struct reads its first word.
    _padding: u32,
    // Screen pixels for each px of the world.
    zoom: f32,
    // No ball shows if its centre is further than this outside the target.
    reach: f32,
    // How much of its glow a crowd of splats has, from 0 to 1.
    glow: f32,
    // Left, top, right and bottom of the space inside the walls.
    walls: vec4f,
    // The background colour, with an unused alpha.
    background: vec4f,
    // This position, in units, is drawn at `anchor_on_screen`.
    anchor: vec2i,
    anchor_on_screen: vec2f,
    pixels_per_unit: vec2f,
    size: vec2u,
    // Splats are 2 to this power pixels wide. They are one pixel, unless the target is too large for the device to
    // bind.
    splat_shift: u32,
    // A ball with a smaller radius than this is splatted. It is 0 in a frame without splats.
    quad_radius: f32,
    // Pixels for each logical pixel of the display.
    line_scale: f32,
    open_ceiling: u32,
    open_floor: u32,
    // The index of the highlighted ball within its chunk.
    highlighted: u32,
    // The number of the image behind everything.
    backdrop: u32,
    // How many images the player's walk cycle has.
    walk_frames: u32,
    // The world's size on the axes that wrap, or 0.
    period: vec2f,
    _more_padding: vec2u,
}

var<uniform> view: View;

// Set if the shader must encode sRGB itself, because the target would store linear values as they are, in 8 bits.
override ENCODE_SRGB = false;
// Set if the scene has any image. Otherwise all code for images is compiled out.
override HAS_IMAGES = false;

// Set if the world wraps on either axis.
override HAS_SEAMS = false;

const CIRCLE = #host;
const SQUARE = #host;
const TRIANGLE = #host;
// A ball's look has the number of its image in the bits from this one up.
const IMAGE_SHIFT = #host;

// The integer that stands for an optical depth of 1 in the splat buffer.
const DEPTH_ONE = 4096.0;
// The rows in a strip of the splat buffer.
const SPLAT_STRIP = #host;

fn on_screen(position: vec2i) -> vec2f {
    return vec2f(position - view.anchor) * view.pixels_per_unit + view.anchor_on_screen;
}

// Where a ball shows a second time, beyond the seam that is further from it. It stays put on an axis that does not wrap.
fn across_seams(centre: vec2f) -> vec2f {
    return centre + select(view.period, -view.period, 2.0 * centre > view.walls.xy + view.walls.zw);
}

// How far a pixel is outside the walls; negative inside.
fn outside_walls(pixel: vec2f) -> f32 {
    let beyond = vec4(view.walls.xy - pixel, pixel - view.walls.zw);
    let top = select(beyond.y, -1e9, view.open_ceiling != 0u);
    let bottom = select(beyond.w, -1e9, view.open_floor != 0u);
    return max(max(beyond.x, beyond.z), max(top, bottom));
}

// The pixel that has its middle at a fragment's `position`.
fn pixel_at(position: vec2f) -> vec2u {
    return vec2u(vec2(nearest_small(position.x - 0.5), nearest_small(position.y - 0.5)));
}

// The cells lie in strips, column by column within each, so a square of pixels that is shaded together shares a cache line.
fn splat_index(pixel: vec2u) -> u32 {
    let cell = pixel >> vec2(view.splat_shift);
    let columns = ((view.size.x - 1u) >> view.splat_shift) + 1u;
    return (cell.y / SPLAT_STRIP * columns + cell.x) * SPLAT_STRIP + cell.y % SPLAT_STRIP;
}

fn clip_position(pixel: vec2f) -> vec4f {
    return vec4((pixel / vec2f(view.size) - 0.5) * vec2(2.0, -2.0), 0.0, 1.0);
}

// The corners of a strip of two triangles, from (0, 0) to (1, 1).
fn corner_of(vertex: u32) -> vec2f {
    return vec2f(vec2(vertex & 1u, vertex >> 1u));
}

// A corner of a turned rectangle, in clip space. The rectangle is cut to what could be on the target, because one that
// is seen from very close is too large to rasterise exactly.
fn turned_corner(centre: vec2f, axis: vec2f, extent: vec2f, vertex: u32) -> vec4f {
    let across = vec2(-axis.y, axis.x);
    let middle = vec2f(view.size) / 2.0 - centre;
    let seen = vec2(dot(middle, axis), dot(middle, across));
    let reach = length(vec2f(view.size)) / 2.0;
    let local = clamp((corner_of(vertex) * 2.0 - 1.0) * extent, seen - reach, seen + reach);
    return clip_position(centre + local.x * axis + local.y * across);
}

// The four 16-bit numbers in two words, from the lowest up.
fn halves_of(words: vec2u) -> vec4f {
    return vec4f(vec4i((words.xxyy >> vec4(0u, 16u, 0u, 16u)) & vec4(0xffffu)));
}

// Rounds four numbers from 0 to 65,535, and packs them into two words.
fn pack_halves(values: vec4f) -> vec2u {
    let low = vec2(nearest_small(values.x), nearest_small(values.z));
    let high = vec2(nearest_small(values.y), nearest_small(values.w));
    return vec2u(low) | (vec2u(high) << vec2(16u));
}

// A look holds red, green, blue, the shape and the image, from its lowest bit up.
fn shape_of(look: u32) -> u32 {
    return select(look, look & ((1u << IMAGE_SHIFT) - 1u), HAS_IMAGES) >> 24u;
}

// How far a ball may reach from its centre along an axis. A square or a triangle that turns reaches past its circle.
fn extent_on_screen(radius: f32, look: u32) -> f32 {
    return select(radius, radius * 1.4143, HAS_SPIN && shape_of(look) != CIRCLE);
}

fn image_of(look: u32) -> u32 {
    return select(0u, look >> IMAGE_SHIFT, HAS_IMAGES);
}

// A polynomial stands in for the power in sRGB's curve, which costs much more. It is right to a twentieth of a step.
fn color_of(look: u32) -> vec3f {
    let srgb = vec3f(vec3i((vec3(look) >> vec3(0u, 8u, 16u)) & vec3(0xffu))) * (1.0 / 255.0);
    let square = srgb * srgb;
    let upper = 0.529028 + 0.6389801 * srgb + square * (0.0726315 * srgb - 0.27307);
    return select(0.0009665 + 0.0314639 * srgb + square * upper, srgb * (1.0 / 12.92), srgb <= vec3(0.04045));
}

fn for_target(color: vec3f) -> vec3f {
    if ENCODE_SRGB {
        return select(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, color * 12.92, color <= vec3(0.0031308));
    }
    return color;
}
