// Adds impulses up exactly, so that their order makes no difference at any scale.
//
// A sum is an integer of several words, lowest first, that is wide enough for any float. Each gauge has four: the
// positive and the negative impulses along x, then along y. The stage defines `add_to_word(at, amount)`, an atomic
// addition that returns the old value.

#import forces/pushes
#expects add_to_word

const SUM_WORDS = #host;

// Adds to the word `at`, and carries into the words above it.
fn add_and_carry(at: u32, amount: u32) {
    var carry = amount;
    for (var word = at; carry != 0u && word / SUM_WORDS == at / SUM_WORDS; word++) {
        carry = u32(add_to_word(word, carry) + carry < carry);
    }
}

// A sum counts in 2⁻¹⁵⁰, so a float's biased exponent is the place of its mantissa's lowest bit.
fn add_exactly(gauge: u32, axis: u32, impulse: f32) {
    let bits = bitcast<u32>(impulse);
    let exponent = (bits >> 23u) & 0xffu;
    let mantissa = select((bits & 0x7fffffu) | 0x800000u, 0u, exponent == 0u);
    let at = (4u * (gauge - 1u) + 2u * axis + (bits >> 31u)) * SUM_WORDS + exponent / 32u;
    add_and_carry(at, mantissa << (exponent % 32u));
    add_and_carry(at + 1u, (mantissa >> 1u) >> (31u - exponent % 32u));
}

// Adds the impulses of the noted pushes to the sums, for a ball of this `mass`, and forgets them.
fn report_pushes(mass: f32) {
    for (var at = 0u; at < push_count; at++) {
        add_exactly(pushes[at].gauge, 0u, mass * pushes[at].change.x);
        add_exactly(pushes[at].gauge, 1u, mass * pushes[at].change.y);
    }
    push_count = 0u;
}
