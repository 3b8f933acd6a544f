// Reads the scene's images. They are in a buffer, since a texture for each would pass WebGPU's limits, and in an atlas
// they could not repeat. An image's number counts from 1, and 0 stands for none.

#import common/pair
#import render/view

// In order: the mean colour for each top byte of a look; each image's size; where each of its levels starts; and the
// levels. Each level is half as wide and high as the last. Colours are linear and premultiplied, in 16 bits a channel.
var<storage, read> images: array<Pair>;

const IMAGE_SIZES_AT = #host;
const IMAGE_LEVELS_AT = #host;
const IMAGE_LEVELS = #host;
// An image with no longer side than this is taken for pixel art, and keeps its sharp squares when it is enlarged.
const MAX_PIXEL_ART = 128u;
// An image stays sharp along one axis while it is squeezed up to this much more along the other.
const MAX_SQUEEZE = 8.0;

fn texel(index: u32) -> vec4f {
    return halves_of(words_of(images[index])) * (1.0 / 65535.0);
}

fn size_of_image(image: u32) -> vec2u {
    return max(words_of(images[IMAGE_SIZES_AT + image]), vec2(1u));
}

// The mean colour of the part of an image that a shape shows.
fn mean_of_image(image: u32, shape: u32) -> vec4f {
    return texel((image << (IMAGE_SHIFT - 24u)) | shape);
}

// The mean colour in a box of the size `footprint` around `place`. Both are shares of the image's sides.
fn image_at(image: u32, place: vec2f, footprint: vec2f, repeats: bool) -> vec4f {
    let full = size_of_image(image);
    let spanned = min(footprint, vec2(1.0)) * vec2f(full);
    let coarseness = max(min(spanned.x, spanned.y), max(spanned.x, spanned.y) / MAX_SQUEEZE);
    let level = min(u32(log2(max(coarseness, 1.0))), IMAGE_LEVELS - 1u);
    let first = words_of(images[IMAGE_LEVELS_AT + image * IMAGE_LEVELS + level]).x;
    let size = vec2f(max(full >> vec2(level), vec2(1u)));

    // A box that is one texel wide interpolates between its neighbours.
    let least = select(1.0, 1e-3, max(full.x, full.y) <= MAX_PIXEL_ART);
    let width = clamp(footprint * size, vec2(least), min(size, vec2(2.0 * MAX_SQUEEZE)));
    let low = select(saturate(place), fract(place), repeats) * size - 0.5 * width;
    let corner = floor(low);
    let start = low - corner;
    let end = start + width;
    var sum = vec4(0.0);
    for (var y = 0.0; y < end.y; y += 1.0) {
        for (var x = 0.0; x < end.x; x += 1.0) {
            let within = vec2(x, y);
            let share = min(end, within + 1.0) - max(start, within);
            let at = corner + within;
            let wrapped = at + select(vec2(0.0), size, at < vec2(0.0)) - select(vec2(0.0), size, at >= size);
            let cell = vec2i(clamp(select(at, wrapped, repeats), vec2(0.0), size - 1.0));
            sum += share.x * share.y * texel(first + u32(cell.y * i32(size.x) + cell.x));
        }
    }
    return sum / (width.x * width.y);
}

// As for_target, for a premultiplied colour.
fn translucent_for_target(color: vec4f) -> vec4f {
    if ENCODE_SRGB {
        return vec4(for_target(color.rgb / max(color.a, 1e-6)), 1.0) * color.a;
    }
    return color;
}
