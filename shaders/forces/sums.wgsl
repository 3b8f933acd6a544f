// Adds impulses up exactly, so that their order makes no difference at any scale.
//
// A sum is an integer of several words, lowest first, that is wide enough for any float. Each gauge has four: the
// positive and the negative impulses along x, then along y. The stage defines `add_to_word(at, amount)`, an atomic
// addition that returns the old value.

#import forces/pushes
#expects add_to_word

const SUM_WORDS = #host;

// Adds `amounts` to the word `at` and the one above it, and carries into the rest of their sum. The second amount must be
// less than 2³¹.
fn add_and_carry(at: u32, amounts: vec2u) {
    var left = amounts;
    for (var word = at; any(left != vec2(0u)) & (word / SUM_WORDS == at / SUM_WORDS); word++) {
        left = vec2(left.y + u32(add_to_word(word, left.x) + left.x < left.x), 0u);
    }
}

// A sum counts in 2⁻¹⁵⁰, so a float's biased exponent is the place of its mantissa's lowest bit.
fn add_exactly(gauge: u32, axis: u32, impulse: f32) {
    let bits = bitcast<u32>(impulse);
    let exponent = (bits >> 23u) & 0xffu;
    let mantissa = select((bits & 0x7fffffu) | 0x800000u, 0u, exponent == 0u);
    let at = (4u * (gauge - 1u) + 2u * axis + (bits >> 31u)) * SUM_WORDS + exponent / 32u;
    add_and_carry(at, vec2(mantissa << (exponent % 32u), (mantissa >> 1u) >> (31u - exponent % 32u)));
}

fn bits_where_set(values: vec4f) -> u32 {
    return dot(vec4u(values != vec4(0.0)), vec4(1u, 2u, 4u, 8u));
}

// Adds the impulses of the noted pushes to the sums, for a ball of this `mass`, and forgets them.
fn report_pushes(mass: f32) {
    let noted = pushes;
    var left = bits_where_set(noted.along_x) | (bits_where_set(noted.along_y) << 4u)
        | (bits_where_set(noted.by_walls) << 8u);
    for (; left != 0u; left &= left - 1u) {
        let row = firstTrailingBit(left) / 4u;
        let place = firstTrailingBit(left) % 4u;
        let changes = select(select(noted.along_x, noted.along_y, row == 1u), noted.by_walls, row == 2u);
        add_exactly(select(noted.gauges[place], LEFT_WALL + place, row == 2u), select(row, place / 2u, row == 2u),
            mass * changes[place]);
    }
    pushes = Pushes();
}
