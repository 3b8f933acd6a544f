// The camera, and how a ball looks through it. Lengths here are in pixels of the target; colours are linear.

struct View {
    // Left, top, right and bottom of the space inside the walls.
    walls: vec4f,
    // The background colour in sRGB, packed like a look.
    background: u32,
    // Screen pixels for each px of the world.
    zoom: f32,
    // This position, in units, is drawn at `anchor_on_screen`.
    anchor: vec2i,
    anchor_on_screen: vec2f,
    pixels_per_unit: vec2f,
    size: vec2u,
    // Splats are 2 to this power pixels wide. They are one pixel, unless the target is too large for the device to
    // bind.
    splat_shift: u32,
    // A ball with a smaller radius than this is splatted, and not drawn as a quad.
    quad_radius: f32,
    // Pixels for each logical pixel of the display.
    line_scale: f32,
    open_ceiling: u32,
    open_floor: u32,
    // The index of the highlighted ball within its chunk.
    highlighted: u32,
}

var<uniform> view: View;

// Set if the shader must encode sRGB itself, because the target would store linear values as they are, in 8 bits.
override ENCODE_SRGB = false;

const CIRCLE = #host;
const SQUARE = #host;
const TRIANGLE = #host;

// The integer that stands for an optical depth of 1 in the splat buffer.
const DEPTH_ONE = 4096.0;

fn on_screen(position: vec2i) -> vec2f {
    return vec2f(position - view.anchor) * view.pixels_per_unit + view.anchor_on_screen;
}

// How far a pixel is outside the walls; negative inside.
fn outside_walls(pixel: vec2f) -> f32 {
    let beyond = vec4(view.walls.xy - pixel, pixel - view.walls.zw);
    let top = select(beyond.y, -1e9, view.open_ceiling != 0u);
    let bottom = select(beyond.w, -1e9, view.open_floor != 0u);
    return max(max(beyond.x, beyond.z), max(top, bottom));
}

fn splat_index(pixel: vec2u) -> u32 {
    let columns = ((view.size.x - 1u) >> view.splat_shift) + 1u;
    return (pixel.y >> view.splat_shift) * columns + (pixel.x >> view.splat_shift);
}

fn clip_position(pixel: vec2f) -> vec4f {
    return vec4((pixel / vec2f(view.size) - 0.5) * vec2(2.0, -2.0), 0.0, 1.0);
}

// The corners of a strip of two triangles, from (0, 0) to (1, 1).
fn corner_of(vertex: u32) -> vec2f {
    return vec2f(vec2(vertex & 1u, vertex >> 1u));
}

// A look holds red, green, blue and the shape, from its lowest byte up.
fn shape_of(look: u32) -> u32 {
    return look >> 24u;
}

fn color_of(look: u32) -> vec3f {
    let srgb = unpack4x8unorm(look).rgb;
    return select(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, srgb <= vec3(0.04045));
}

fn for_target(color: vec3f) -> vec3f {
    if ENCODE_SRGB {
        return select(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, color * 12.92, color <= vec3(0.0031308));
    }
    return color;
}
