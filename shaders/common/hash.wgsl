// Integer hashes. They give randomness without state, so that no result depends on the order of invocations.

// A bijection in which each input bit changes about half of the output bits.
fn hash(input: u32) -> u32 {
    var bits = input;
    bits = (bits ^ (bits >> 16u)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return bits ^ (bits >> 16u);
}

// Turns random bits into a number from 0 up to, but not including, 1.
fn unit_interval(bits: u32) -> f32 {
    return f32(bits >> 8u) / 16777216.0;
}

// The high half of a 64-bit product.
fn high_product(left: u32, right: u32) -> u32 {
    let a = vec2(left & 0xffffu, left >> 16u);
    let b = vec2(right & 0xffffu, right >> 16u);
    let middle = a.y * b.x + ((a.x * b.x) >> 16u);
    return a.y * b.y + (middle >> 16u) + ((a.x * b.y + (middle & 0xffffu)) >> 16u);
}
