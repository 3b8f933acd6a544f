// Two words that are loaded and stored together, as one 64-bit integer. GPUs move the same bytes either way, but a
// software driver gathers element by element, so it has half the work. pair_narrow.wgsl has the same layout.

alias Pair = u64;

fn pair_of(words: vec2u) -> Pair {
    return u64(words.x) | (u64(words.y) << 32u);
}

fn words_of(pair: Pair) -> vec2u {
    return vec2(u32(pair), u32(pair >> 32u));
}
