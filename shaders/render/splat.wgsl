// Sorts a chunk's balls by how they are drawn. Balls out of view are dropped, balls smaller than a pixel are splatted
// (added into their pixel), and the rest are listed for quads.wgsl. The list is in id order, so overlapping balls never
// swap places.

#import common/hash
#import common/workgroup
#import state/ball
#import state/store
#import render/view

var<uniform> chunk: Chunk;

// Four sums a pixel: red, green and blue, each weighted by optical depth, then the depth.
var<storage, read_write> splats: array<atomic<u32>>;
// A bit for each ball that needs a quad.
var<storage, read_write> marks: array<atomic<u32>>;
// For each word of `marks`, the number of its set bits. After a prefix sum, the number of set bits before it.
var<storage, read_write> offsets: array<u32>;
var<storage, read_write> listed: array<u32>;
// The arguments of an indirect draw.
var<storage, read_write> draw: vec4u;

// A pixel with this much optical depth takes no more balls. The word's higher bits are headroom for the balls that are
// being added meanwhile.
const FULL = 1u << 28u;

// Adds a ball to its pixel. Optical depths add where transparencies multiply, so a crowd of splats is as bright as the
// same crowd of quads.
fn splat(pixel: vec2u, radius: f32, index: u32) {
    let look = looks[index];
    let shape = shape_of(look);
    let area = radius * radius * select(select(3.14159265, 2.0, shape == TRIANGLE), 4.0, shape == SQUARE);
    // The logarithm diverges for an area near 1, and has no precision for an area near 0.
    let depth = select(-log(1.0 - min(area, 0.98)), area, area < 0.01);
    // The light is rounded at random, so that balls fainter than one count still add up.
    let light = vec4u(vec4(color_of(look), 1.0) * (depth * DEPTH_ONE) + unit_interval(hash(chunk.first_id + index)));
    let first = 4u * splat_index(pixel);
    if atomicAdd(&splats[first + 3u], light.a) >= FULL {
        atomicSub(&splats[first + 3u], light.a);
        return;
    }
    atomicAdd(&splats[first], light.r);
    atomicAdd(&splats[first + 1u], light.g);
    atomicAdd(&splats[first + 2u], light.b);
}

@compute @workgroup_size(WORKGROUP)
fn classify(@builtin(global_invocation_id) at: vec3u) {
    if at.x >= chunk.count {
        return;
    }
    let centre = on_screen(unpack_position(motions[at.x][0]));
    let radius = radii[at.x] * view.zoom;
    let is_quad = radius >= view.quad_radius;
    let margin = select(0.0, radius + 1.0, is_quad);
    if any((centre < vec2(-margin)) | (centre > vec2f(view.size) + margin)) || !exists(radii[at.x]) {
        return;
    }
    if is_quad {
        atomicOr(&marks[at.x / 32u], 1u << (at.x % 32u));
    } else {
        splat(min(vec2u(centre), view.size - 1u), radius / f32(1u << view.splat_shift), at.x);
    }
}

@compute @workgroup_size(WORKGROUP)
fn count(@builtin(global_invocation_id) at: vec3u) {
    if at.x < arrayLength(&marks) {
        offsets[at.x] = countOneBits(atomicLoad(&marks[at.x]));
    }
}

@compute @workgroup_size(WORKGROUP)
fn list(@builtin(global_invocation_id) at: vec3u) {
    let words = arrayLength(&marks);
    if at.x >= words {
        return;
    }
    var slot = offsets[at.x];
    for (var bits = atomicExchange(&marks[at.x], 0u); bits != 0u; bits &= bits - 1u) {
        listed[slot] = at.x * 32u + firstTrailingBit(bits);
        slot++;
    }
    if at.x == words - 1u {
        draw = vec4(4u, slot, 0u, 0u);
    }
}
