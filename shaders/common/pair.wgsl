// Paired loads and rounding. A software driver gets pair_software.wgsl instead, which gives the same results.

// Two words that are loaded and stored together.
alias Pair = vec2u;

fn pair_of(words: vec2u) -> Pair {
    return words;
}

fn words_of(pair: Pair) -> vec2u {
    return pair;
}

// The nearest integer, or the even one of two, for a value of less than 2²².
fn nearest_small(value: f32) -> i32 {
    return i32(round(value));
}

// The same for values of less than 2³¹.
fn nearest(value: vec2f) -> vec2i {
    return vec2i(round(value));
}
