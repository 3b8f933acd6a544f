// Adds balls that are smaller than a pixel into their pixels.
//
// A pixel has four sums: red, green and blue, each weighted by optical depth, then the depth. They have 16 bits each,
// so a ball takes two atomic additions. The few additions that overflow a sum count that in a second buffer, and
// `settle` then puts the pixel right. Whole numbers add up alike in any order, so the picture is the same every time.

#import common/hash
#import common/pair
#import common/workgroup
#import render/images
#import render/view

// Two words a pixel.
var<storage, read_write> splats: array<atomic<u32>>;
// How often each sum has overflowed, packed like the sums. It is all zero between frames.
var<storage, read_write> carries: array<atomic<u32>>;
// A bit for each pixel that has carries.
var<storage, read_write> spilled: array<atomic<u32>>;

// A pixel whose depth has overflowed this often counts no more carries, so that the counts cannot overflow in turn.
// That takes some hundred thousand balls. The rest of the 16 bits is headroom for those being added meanwhile.
const MAX_CARRIES = 1u << 15u;

// A 1 in each half of a word that overflows when `added` is added to `before`.
fn carries_of(before: vec2u, added: vec2u) -> vec2u {
    let low = ((before & vec2(0xffffu)) + (added & vec2(0xffffu))) >> vec2(16u);
    return low | select(vec2(0u), vec2(1u << 16u), before + added < before);
}

fn cell_at(centre: vec2f) -> u32 {
    return splat_index(min(pixel_at(floor(centre) + 0.5), view.size - 1u));
}

fn first_word_at(centre: vec2f) -> u32 {
    return atomicLoad(&splats[2u * cell_at(centre)]);
}

// Brings the pixels at four centres into a CPU's cache. Its atomic additions wait for memory one after another, while
// its loads wait together. The branch changes nothing, and only keeps a compiler from dropping the loads.
fn prefetch(centres: array<vec2f, 4>) {
    let words = first_word_at(centres[0]) & first_word_at(centres[1]) & first_word_at(centres[2]);
    if (words & first_word_at(centres[3])) == 0xffffffffu {
        atomicOr(&spilled[0], 0u);
    }
}

// What a ball adds to the sums of its pixel.
struct Splat {
    cell: u32,
    light: vec2u,
    shows: bool,
}

// Optical depths add where transparencies multiply, so a crowd of splats is as bright as the same crowd of quads.
fn splat_of(centre: vec2f, radius: f32, look: u32, id: u32, shows: bool) -> Splat {
    let shape = shape_of(look);
    let cell_radius = radius * (1.0 / f32(1u << view.splat_shift));
    var color = color_of(look);
    var area = cell_radius * cell_radius * select(select(3.14159265, 2.0, shape == TRIANGLE), 4.0, shape == SQUARE);
    if HAS_IMAGES && image_of(look) != 0u {
        let mean = mean_of_image(image_of(look), shape);
        color = mean.rgb / max(mean.a, 1e-6);
        area *= mean.a;
    }
    // The logarithm diverges for an area near 1, and has no precision for an area near 0.
    let depth = select(-log(1.0 - min(area, 0.98)), area, area < 0.01);
    // The light is rounded at random, so that balls fainter than one count still add up.
    let light = pack_halves(floor(vec4(color, 1.0) * (depth * DEPTH_ONE) + unit_interval(hash(id))));
    return Splat(cell_at(centre), light, shows);
}

// Adds a splat to its pixel, and returns its carries.
fn add(splat: Splat) -> vec2u {
    var before = vec2(0u);
    if splat.shows {
        before.x = atomicAdd(&splats[2u * splat.cell], splat.light.x);
        before.y = atomicAdd(&splats[2u * splat.cell + 1u], splat.light.y);
    }
    return carries_of(before, splat.light);
}

fn carry(cell: u32, carried: vec2u) {
    if any(carried != vec2(0u)) && (atomicLoad(&carries[2u * cell + 1u]) >> 16u) < MAX_CARRIES {
        atomicAdd(&carries[2u * cell], carried.x);
        atomicAdd(&carries[2u * cell + 1u], carried.y);
        atomicOr(&spilled[cell / 32u], 1u << (cell % 32u));
    }
}

// All four additions are under way before any result is looked at.
fn add_splats(four: array<Splat, 4>) {
    let carried = array(add(four[0]), add(four[1]), add(four[2]), add(four[3]));
    if any((carried[0] | carried[1] | carried[2] | carried[3]) != vec2(0u)) {
        carry(four[0].cell, carried[0]);
        carry(four[1].cell, carried[1]);
        carry(four[2].cell, carried[2]);
        carry(four[3].cell, carried[3]);
    }
}

// Scales the sums of each pixel that overflowed to the greatest depth that fits, which is opaque, and keeps its colour.
@compute @workgroup_size(WORKGROUP)
fn settle(@builtin(global_invocation_id) at: vec3u) {
    if at.x >= arrayLength(&spilled) {
        return;
    }
    for (var bits = atomicExchange(&spilled[at.x], 0u); bits != 0u; bits &= bits - 1u) {
        let first = 2u * (32u * at.x + firstTrailingBit(bits));
        let rest = halves_of(vec2(atomicLoad(&splats[first]), atomicLoad(&splats[first + 1u])));
        let carried = halves_of(vec2(atomicExchange(&carries[first], 0u), atomicExchange(&carries[first + 1u], 0u)));
        // Each overflow of a word's low half has added 1 to its high half.
        let sums = rest + 65536.0 * carried - vec4(0.0, carried.x, 0.0, carried.z);
        let scaled = pack_halves(saturate(sums / sums.a) * 65535.0);
        atomicStore(&splats[first], scaled.x);
        atomicStore(&splats[first + 1u], scaled.y);
    }
}
