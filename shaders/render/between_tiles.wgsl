// Draws quads in a frame that has tiles, in those tiles that are not painted.

#import render/quads
#import render/tiles
#import render/view

var<storage, read> cursors: array<u32>;

@fragment
fn ball_between_tiles(quad: Quad) -> @location(0) vec4f {
    let is_left = cursors[tile_index(pixel_at(quad.position.xy) / TILE_SIDE)] >= LEFT_TO_QUADS;
    return select(vec4(0.0), figure_in(quad), is_left);
}
