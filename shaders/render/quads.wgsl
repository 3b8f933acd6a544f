// Draws listed balls as instanced quads with an analytic edge, and the highlight around one of them.

#import state/ball
#import state/spin
#import state/store
#import render/figure
#import render/images
#import render/view

var<storage, read> listed: array<u32>;

// A quad reaches this far past its ball: half a pixel for the soft edge, and a rasteriser's rounding of its corners.
const MARGIN = 0.5 + 1.0 / 16.0;
// Between these radii, a ball's image fades in from the mean colour that its splat has, so zooming shows no jump.
const IMAGE_FADE = vec2(1.0, 3.0);
// The sizes of the highlight, in logical pixels.
const RING_GAP = 3.0;
const RING_WIDTH = 2.0;
const MIN_HIGHLIGHTED_RADIUS = 2.5;

// Set to draw the balls beyond a seam.
override ACROSS_X = false;
override ACROSS_Y = false;

struct Quad {
    @builtin(position) position: vec4f,
    // Centre and radius.
    @location(0) @interpolate(flat) circle: vec3f,
    @location(1) @interpolate(flat) color: vec3f,
    @location(2) @interpolate(flat) look: u32,
    // The direction that the ball's own x axis has turned to.
    @location(3) @interpolate(flat) axis: vec2f,
}

fn quad_for(index: u32, vertex: u32, radius: f32, margin: f32) -> Quad {
    let own = on_screen(unpack_position(motions[index][0]));
    let centre = select(own, across_seams(own), vec2(ACROSS_X, ACROSS_Y));
    let look = looks[index];
    var axis = vec2(1.0, 0.0);
    var extent = radius;
    if HAS_SPIN {
        let angle = unpack_spin(spins[index]).angle / DEGREES_PER_RADIAN;
        axis = vec2(cos(angle), sin(angle));
        extent *= select(abs(axis.x) + abs(axis.y), 1.0, shape_of(look) == CIRCLE);
    }
    // The quad is cut to the target here, because a ball seen from very close is too large to rasterise exactly.
    let corner = clamp(centre + (corner_of(vertex) * 2.0 - 1.0) * (extent + margin), vec2(0.0), vec2f(view.size));
    return Quad(clip_position(corner), vec3(centre, radius), color_of(look), look, axis);
}

@vertex
fn ball_quad(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Quad {
    let index = listed[instance];
    return quad_for(index, vertex, radii[index] * view.zoom, MARGIN);
}

fn figure_in(quad: Quad) -> vec4f {
    let offset = quad.position.xy - quad.circle.xy;
    let radius = quad.circle.z;
    let shape = shape_of(quad.look);
    let image = image_of(quad.look);
    var local = offset;
    if HAS_SPIN {
        local = vec2(dot(offset, quad.axis), dot(offset, vec2(-quad.axis.y, quad.axis.x)));
    }
    if HAS_IMAGES && image != 0u {
        let detail = image_at(image, 0.5 + local * (0.5 / radius), vec2(0.5 / radius), false);
        let color = mix(mean_of_image(image, shape), detail, smoothstep(IMAGE_FADE.x, IMAGE_FADE.y, radius));
        return translucent_for_target(color) * cover_of(shape, local, radius);
    }
    if HAS_SPIN {
        return turned_figure_at(offset, local, radius, shape, quad.color);
    }
    return figure_at(offset, radius, shape, quad.color);
}

@fragment
fn ball(quad: Quad) -> @location(0) vec4f {
    return figure_in(quad);
}

fn ring_radius(shape: u32, radius: f32) -> f32 {
    return radius * select(1.4143, 1.0, shape == CIRCLE) + RING_GAP * view.line_scale;
}

@vertex
fn highlight_quad(@builtin(vertex_index) vertex: u32) -> Quad {
    let radius = max(radii[view.highlighted] * view.zoom, MIN_HIGHLIGHTED_RADIUS * view.line_scale);
    let outer = ring_radius(shape_of(looks[view.highlighted]), radius) + (RING_WIDTH + 1.0) * view.line_scale;
    return quad_for(view.highlighted, vertex, radius, outer - radius + 0.5);
}

// Draws the highlighted ball again over all others, in a white ring on a dark disc that sets it off from a crowd.
@fragment
fn highlight(quad: Quad) -> @location(0) vec4f {
    let offset = quad.position.xy - quad.circle.xy;
    let past_ring = length(offset) - ring_radius(shape_of(quad.look), quad.circle.z);
    let disc = 0.85 * saturate((RING_WIDTH + 1.0) * view.line_scale - past_ring + 0.5);
    let ring = saturate(min(past_ring, RING_WIDTH * view.line_scale - past_ring) + 0.5);
    let behind = mix(vec4(0.0, 0.0, 0.0, disc), vec4(1.0), ring);
    let figure = figure_in(quad);
    return figure + behind * (1.0 - figure.a);
}
