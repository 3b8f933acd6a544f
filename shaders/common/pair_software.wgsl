// Stands in for pair.wgsl on a software driver with 64-bit integers. Such a driver loads one element at a time, so two
// words in one integer halve its work. It also converts floats to integers lane by lane, which additions avoid.

alias Pair = u64;

fn pair_of(words: vec2u) -> Pair {
    return u64(words.x) | (u64(words.y) << 32u);
}

fn words_of(pair: Pair) -> vec2u {
    return vec2(u32(pair), u32(pair >> 32u));
}

// Adding 1.5 x 2²³ to a small whole number leaves it in the low bits of the sum. `round` comes first, because WGSL may
// otherwise regroup that sum with the caller's own.
fn nearest_small(value: f32) -> i32 {
    return bitcast<i32>(round(value) + 12582912.0) - 0x4b400000;
}

fn nearest(value: vec2f) -> vec2i {
    let high = round(value / 512.0);
    let low = value - 512.0 * high;
    return vec2(nearest_small(high.x), nearest_small(high.y)) * 512 + vec2(nearest_small(low.x), nearest_small(low.y));
}
