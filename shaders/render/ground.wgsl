// Fills the target: the ground with its backdrop, the walls, and over them the balls that were splatted.

#import common/pair
#import render/images
#import render/view

var<storage, read> splats: array<Pair>;

const WALL_COLOR = vec3(0.085, 0.11, 0.2);
// How far a wall is drawn outside the world's edge, in logical pixels.
const WALL_OUTSIDE = 3.0;
// How far it is drawn inside. This strip shows where the walls are when the world fills the target.
const WALL_INSIDE = 1.0;
// The length of a seam's dash and its gap, in logical pixels.
const DASH_PERIOD = 16.0;
const SURROUND_BRIGHTNESS = 0.35;
// Crowds of splats are exposed for longer, by this much for each unit of optical depth, up to MAX_EXPOSURE times.
const EXPOSURE_PER_DEPTH = 1.5;
const MAX_EXPOSURE = 6.0;

@vertex
fn whole_target(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return clip_position(corner_of(vertex) * vec2f(view.size));
}

// With no splats and no backdrop, the target is cleared to the ground's colour, and only these four strips are drawn.
@vertex
fn border_strip(@builtin(vertex_index) vertex: u32, @builtin(instance_index) side: u32) -> @builtin(position) vec4f {
    let size = vec2f(view.size);
    let inset = vec4(1.0, 1.0, -1.0, -1.0) * (WALL_INSIDE * view.line_scale + 1.0);
    let inside = clamp(view.walls + inset, vec4(0.0), size.xyxy);
    let is_side = vec4(side) == vec4(0u, 1u, 2u, 3u);
    let low = select(vec2(0.0), inside.zw, is_side.zw);
    return clip_position(mix(low, select(size, inside.xy, is_side.xy), corner_of(vertex)));
}

// The backdrop over the background. It ends with the world, even where that has no ceiling or floor.
fn background_at(pixel: vec2f) -> vec3f {
    if !HAS_IMAGES || view.backdrop == 0u || any((pixel < view.walls.xy - 1.0) | (pixel > view.walls.zw + 1.0)) {
        return view.background.rgb;
    }
    let size = view.walls.zw - view.walls.xy;
    let cover = saturate(min(pixel.y - view.walls.y, view.walls.w - pixel.y) + 0.5);
    let backdrop = image_at(view.backdrop, (pixel - view.walls.xy) / size, 1.0 / size, false) * cover;
    return backdrop.rgb + view.background.rgb * (1.0 - backdrop.a);
}

// A seam is a dashed wall. This is 0 in its gaps.
fn dash_at(pixel: vec2f) -> f32 {
    let beyond = max(view.walls.xy - pixel, pixel - view.walls.zw);
    let is_side = beyond.x > beyond.y;
    let along = select(pixel.x - view.walls.x, pixel.y - view.walls.y, is_side);
    let is_seam = HAS_SEAMS && select(view.period.y, view.period.x, is_side) > 0.0;
    return f32(!is_seam || fract(along / (DASH_PERIOD * view.line_scale)) < 0.5);
}

fn ground_at(pixel: vec2f) -> vec3f {
    let outside = outside_walls(pixel);
    let wall = dash_at(pixel) * saturate(outside + WALL_INSIDE * view.line_scale + 0.5);
    let with_wall = mix(background_at(pixel), WALL_COLOR, wall);
    let surround = view.background.rgb * SURROUND_BRIGHTNESS;
    return mix(with_wall, surround, saturate(outside - WALL_OUTSIDE * view.line_scale + 0.5));
}

@fragment
fn bare_ground(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return vec4(for_target(ground_at(at.xy)), 1.0);
}

// Exposure makes the colour of a crowd brighter and paler, so that it glows. It leaves white as it is, and the cover.
fn splatted_ground_at(pixel: vec2f) -> vec3f {
    let light = halves_of(words_of(splats[splat_index(pixel_at(pixel))]));
    let depth = light.a * (1.0 / DEPTH_ONE);
    let boost = view.glow * min(EXPOSURE_PER_DEPTH * depth, MAX_EXPOSURE - 1.0);
    let color = light.rgb * (1.0 + boost) / (max(light.a, 1.0) + light.rgb * boost);
    return mix(color, ground_at(pixel), exp(-depth));
}

@fragment
fn ground(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return vec4(for_target(splatted_ground_at(at.xy)), 1.0);
}
