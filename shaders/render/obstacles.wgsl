// Draws the obstacles, and the player with its face and feet or as its walk cycle.

#import obstacles/player_state
#import obstacles/pose
#import obstacles/shape
#import render/images
#import render/joints
#import render/skins
#import render/view

// The opacity of an obstacle that is not solid.
const GHOST_OPACITY = 0.14;
// Thinner obstacles are widened to this half width, in pixels, so that they still show.
const MIN_HALF_WIDTH = 0.5;
// The width of the lit edge, in logical pixels.
const EDGE = 2.0;
// A wheel has this many darker stripes, and they are this much darker.
const STRIPES = 12.0;
const STRIPE_SHADE = 0.3;
// The size of the player's legs, as a share of the smaller of its half width and half height.
const LEG = 0.3;
// The half width of its eyes, in the same measure.
const EYE = 0.13;
const INK = vec3(0.01, 0.012, 0.03);
const HURT_COLOR = vec3(1.0, 0.05, 0.03);

struct Patch {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) index: u32,
    @location(1) @interpolate(flat) color: vec3f,
}

fn patch_for(index: u32, vertex: u32) -> Patch {
    let obstacle = obstacles[index];
    let extent = (core_extent(obstacle) + obstacle.rounding) * view.zoom + 1.5;
    let corner = turned_corner(on_screen(obstacle.position), obstacle.axis, extent, vertex);
    return Patch(corner, index, color_of(obstacle.look));
}

@vertex
fn obstacle_patch(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Patch {
    return patch_for(instance + 1u, vertex);
}

@vertex
fn player_patch(@builtin(vertex_index) vertex: u32) -> Patch {
    return patch_for(0u, vertex);
}

fn cover_at(gap: Gap) -> f32 {
    return saturate(0.5 - gap.width * view.zoom);
}

// How much a pixel of a turning disc or ring is shaded. Without stripes it would seem to stand still.
fn stripe_at(obstacle: Obstacle, offset: vec2f) -> f32 {
    let angle = atan2(dot(offset, perpendicular(obstacle.axis)), dot(offset, obstacle.axis) + 1e-20);
    let stripe_width = 3.14159265 / STRIPES * length(offset) * view.zoom;
    return saturate(0.5 + (abs(fract(angle * (STRIPES / 6.2831853)) * 2.0 - 1.0) - 0.5) * stripe_width);
}

@fragment
fn obstacle_pixel(at: Patch) -> @location(0) vec4f {
    var obstacle = obstacles[at.index];
    let half_width = max(min(obstacle.half_size.x, obstacle.half_size.y), 0.0) + obstacle.rounding;
    obstacle.rounding += max(MIN_HALF_WIDTH / view.zoom - half_width, 0.0);
    let offset = (at.position.xy - on_screen(obstacle.position)) / view.zoom;
    let gap = gap_to(obstacle, offset);
    let edge_width = EDGE * view.line_scale + 0.5;
    var outer = Joined(gap, gap.width);
    if cover_at(gap) > 0.0 && gap.width * view.zoom > -edge_width {
        outer = joined(at.index, obstacle, offset, gap, edge_width / view.zoom);
    }
    let is_solid = (obstacle.look & SOLID) != 0u;
    let inside_walls = saturate(0.5 - outside_walls(at.position.xy));
    let skin = skin_of(at.index);
    if HAS_IMAGES && skin.image != 0u {
        // Scenery cannot be found as a neighbour, so to leave no seam its boxes fill each pixel they mostly hold.
        let is_scenery = !is_solid && is_sharp_box(obstacle);
        let cover = select(0.5 - outer.blended * view.zoom, 1.0 - 2.0 * gap.width * view.zoom, is_scenery);
        return translucent_for_target(skin_at(skin, obstacle, offset)) * (saturate(cover) * inside_walls);
    }
    let edge = saturate(edge_width + outer.lit.width * view.zoom);
    var lit = at.color * (1.0 + edge * (0.2 - 0.55 * outer.lit.normal.y));
    if cover_at(gap) > 0.0 && (is_ring(obstacle) || all(obstacle.half_size == vec2(0.0))) && spin_of(at.index) != 0.0 {
        lit *= 1.0 - STRIPE_SHADE * stripe_at(obstacle, offset);
    }
    let opacity = select(mix(GHOST_OPACITY, 0.4, edge), 1.0, is_solid);
    let cover = saturate(0.5 - select(gap.width, outer.blended, is_solid) * view.zoom) * inside_walls;
    return vec4(for_target(min(lit, vec3(1.0))), 1.0) * (opacity * cover);
}

// The share of a pixel at `offset` px that an upright rounded box covers.
fn blob(offset: vec2f, extent: vec2f, rounding: f32) -> f32 {
    var shape = Obstacle();
    shape.axis = vec2(1.0, 0.0);
    shape.rounding = min(rounding, min(extent.x, extent.y));
    shape.half_size = extent - shape.rounding;
    return cover_at(gap_to(shape, offset));
}

@fragment
fn player_pixel(at: Patch) -> @location(0) vec4f {
    let player = obstacles[0];
    let offset = (at.position.xy - on_screen(player.position)) / view.zoom;
    let extent = player.half_size + player.rounding;
    let unit = min(extent.x, extent.y);
    let flash = f32((player_data.hurt / 4u) & 1u);
    let forward = select(1.0, -1.0, player_data.facing.x < 0.0);
    if HAS_IMAGES && view.walk_frames > 0u {
        let frame = min(u32(player_data.stride * f32(view.walk_frames)), view.walk_frames - 1u);
        let sprite = skin_at(skins[frame], player, offset * vec2(forward, 1.0));
        let shown = mix(sprite, vec4(HURT_COLOR, 1.0) * sprite.a, 0.7 * flash);
        return translucent_for_target(shown) * cover_at(gap_to(player, offset));
    }
    let color = mix(at.color, HURT_COLOR, flash);

    // The feet pass each other, and the one that comes forward is lifted.
    let angle = 6.2831853 * player_data.stride;
    var feet = 0.0;
    for (var side = -1.0; side < 2.0; side += 2.0) {
        let lift = select(0.0, max(side * forward * sin(angle), 0.0), player_data.stride != 0.0);
        let foot = vec2(-0.42 * side * cos(angle) * extent.x, extent.y - (0.6 + 0.7 * lift) * LEG * unit);
        feet = max(feet, blob(offset - foot, vec2(0.27, 0.6 * LEG) * unit, 0.15 * unit));
    }
    // The body shrinks to clear the feet, so that a round player stays round and the figure stays within its outline.
    let lifted = 0.5 * LEG * unit;
    let trunk = extent - lifted * vec2(f32(player.rounding > 0.0), 1.0);
    let body = blob(offset + vec2(0.0, lifted), trunk, max(player.rounding, 0.25 * unit));
    let gaze = offset - (player_data.facing * vec2(0.36, 0.25) * unit - vec2(0.0, 0.3 * extent.y));
    let eyes = blob(vec2(abs(gaze.x) - 0.24 * unit, gaze.y), vec2(EYE, 1.5 * EYE) * unit, unit);

    let behind = vec4(for_target(0.45 * color), 1.0) * feet;
    return mix(behind, vec4(for_target(mix(color, INK, eyes)), 1.0), body);
}
