// Draws the painted tiles as they are.

#import common/pair
#import render/ground
#import render/tiles
#import render/view

var<storage, read> painted: array<Pair>;

fn painted_at(position: vec2f) -> vec4f {
    let pixel = pixel_at(position);
    let index = painted_index(tile_index(pixel / TILE_SIDE), pixel % TILE_SIDE);
    return halves_of(words_of(painted[index])) * (1.0 / 65535.0);
}

@fragment
fn tiles_alone(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return painted_at(at.xy);
}

// With no obstacles between them, the ground and the tiles are drawn at once, which spares blending every pixel.
@fragment
fn tiles_on_ground(@builtin(position) at: vec4f) -> @location(0) vec4f {
    var beneath = ground_at(at.xy);
    if view.quad_radius > 0.0 {
        beneath = splatted_ground_at(at.xy);
    }
    let balls = painted_at(at.xy);
    return vec4(balls.rgb + for_target(beneath) * (1.0 - balls.a), 1.0);
}
