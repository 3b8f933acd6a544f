// Loads of two words at once, and rounding to integers. A software driver with 64-bit integers gets pair_software.wgsl
// instead, which gives the same results.

// Two words that are loaded and stored together.
alias Pair = vec2u;

fn pair_of(words: vec2u) -> Pair {
    return words;
}

fn words_of(pair: Pair) -> vec2u {
    return pair;
}

// Rounds to the nearest integer, with ties to even. The magnitude must be less than 2²².
fn nearest_small(value: f32) -> i32 {
    return i32(round(value));
}

// Rounds in the same way, for magnitudes of less than 2³¹.
fn nearest(value: vec2f) -> vec2i {
    return vec2i(round(value));
}
