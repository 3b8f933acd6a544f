// pair_wide.wgsl for a device without 64-bit integers.

alias Pair = vec2u;

fn pair_of(words: vec2u) -> Pair {
    return words;
}

fn words_of(pair: Pair) -> vec2u {
    return pair;
}
