// The images on the obstacles and the player.

#import obstacles/shape
#import render/images
#import render/view

struct Skin {
    // The direction of an obstacle's axis in its image.
    axis: vec2f,
    // The width at which the image repeats, in px, or 0 if it is stretched.
    tile: f32,
    image: u32,
}

// The player's walk cycle, then one for each obstacle.
var<storage, read> skins: array<Skin>;

fn skin_of(index: u32) -> Skin {
    if !HAS_IMAGES {
        return Skin();
    }
    return skins[view.walk_frames + index - 1u];
}

fn is_sharp_box(obstacle: Obstacle) -> bool {
    return obstacle.rounding == 0.0 && !is_ring(obstacle);
}

// Undoes `rotated`.
fn unrotated(vector: vec2f, by: vec2f) -> vec2f {
    return rotated(vector, by * vec2(1.0, -1.0));
}

// The premultiplied colour of an obstacle's image, `offset` px from its centre.
fn skin_at(skin: Skin, obstacle: Obstacle, offset: vec2f) -> vec4f {
    let extent = max(core_extent(obstacle) + obstacle.rounding, vec2(1e-9));
    let repeats = skin.tile > 0.0;
    let texels = vec2f(size_of_image(skin.image));
    let copy = select(2.0 * extent, texels * (skin.tile / texels.x), repeats);
    // At the obstacle's edge, the filter must not reach round to the image's far side.
    let inner = max(extent - 0.5 * max(copy / texels, vec2(1.0 / view.zoom)), vec2(0.0));
    let local = clamp(rotated(unrotated(offset, obstacle.axis), skin.axis), -inner, inner);
    return image_at(skin.image, (local + extent) / copy, 1.0 / (view.zoom * copy), repeats);
}
