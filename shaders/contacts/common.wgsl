// What the contact stages share. docs/contacts.md explains the model.
//
// The solver keeps its own copy of the balls, roughly in order of place. An index here is into that copy.

@group(0) @binding(1) var<uniform> step: Step;
// The balls that this dispatch works on. Their lists have a buffer of their own; all else is in one piece.
@group(0) @binding(2) var<uniform> slab: Chunk;

const INDEX_BITS = 26u;
const NOBODY = (1u << INDEX_BITS) - 1u;
// The most entries in a neighbour list. A shorter one ends in NOBODY, repeated up to the second length.
const SLOTS = 12u;
const PADDED_SLOTS = 8u;
// A cell of the grid holds fewer balls than this, or else a sample of them, which bounds the work for any ball.
const FULL_CELL = 1024u;

const MOST_LEVELS = 24u;

struct Level {
    steps_per_unit: vec2f,
    px_per_step: vec2f,
    // It holds radii above the first, up to the second.
    radii: vec2f,
    row_stride: u32,
    first_key: u32,
    // px: the most that rounding two places to steps adds to their distance.
    slack: f32,
    index: u32,
    _padding: vec2u,
}

struct Grid {
    // From the smallest balls up.
    levels: array<Level, MOST_LEVELS>,
    level_count: u32,
    // The table's size, less one.
    key_mask: u32,
    // px: balls are listed up to this gap, and the lists hold until one has moved half of it.
    skin: f32,
    pressed_skin: f32,
    // px: a ball with too many neighbours even within this gap is crowded.
    @size(16) least_skin: f32,
}

// The constants of one tick's substeps.
struct Step {
    // As in World.
    _unread: vec4u,
    grid: Grid,
    // In units.
    held_target: vec2i,
    held_id: u32,
    // px/s
    held_speed: f32,
    // s
    duration: f32,
    // Substeps in this tick.
    count: u32,
    // px of compression for each px/s² that a contact's force gives the pair.
    compliance: f32,
    // The share of its instant stiffness that a contact keeps under a lasting load.
    lasting_share: f32,
    // The share of the way there that it goes in a substep.
    relaxation: f32,
    // How many times faster than usual crowded balls push apart.
    urgency: f32,
    contact_friction: f32,
    // The overlap to hold, as a share of the smaller radius.
    overlap: f32,
    // The most that any one ball should be squeezed, as such a share.
    worst_overlap: f32,
    // The px/s that one count in an Inbox stands for.
    inbox_unit: f32,
    // Between ticks: the first id to take from the store and the one after the last, and the index that the first gets.
    ids: vec2u,
    first_index: u32,
}

// What a ball's neighbours need to know of it, apart from its motion.
struct Body {
    radius: f32,
    // 1 / mass, and more for a ball with many contacts, which keeps them stable.
    mobility: f32,
    // Its contacts are springs, and it takes no part in impacts.
    pressed: bool,
    // It has too many neighbours to list, so it searches the grid, and its contacts remember nothing.
    crowded: bool,
}

const SIGN = 0x80000000u;

// The two flags ride in the signs.
fn unpack_body(pair: Pair) -> Body {
    let words = words_of(pair);
    let sizes = bitcast<vec2f>(words & vec2(~SIGN));
    return Body(sizes.x, sizes.y, words.y >= SIGN, words.x >= SIGN);
}

fn pack_body(body: Body) -> Pair {
    let flags = select(vec2(0u), vec2(SIGN), vec2(body.crowded, body.pressed));
    return pair_of(bitcast<vec2u>(vec2(body.radius, body.mobility)) | flags);
}

// What never changes about a ball: 1 / mass and its id, then its Material.
alias Traits = array<Pair, 2>;

fn inverse_mass_in(identity: Pair) -> f32 {
    return floats_of(identity).x;
}

fn id_in(identity: Pair) -> u32 {
    return words_of(identity).y;
}

// A ball's recent past.
struct Status {
    // px since the lists were built.
    travel: f32,
    // Grows while it overlaps balls that impacts do not clear.
    backlog: u32,
    // For how many substeps on end springs have pushed on it.
    pressed_for: u32,
    // Its list had no room for the whole skin.
    trimmed: bool,
}

fn unpack_status(pair: Pair) -> Status {
    let words = words_of(pair);
    return Status(bitcast<f32>(words.x), words.y & 0x7fffu, words.y >> 16u, (words.y & 0x8000u) != 0u);
}

fn pack_status(status: Status) -> Pair {
    let counts = min(status.backlog, 0x7fffu) | (min(status.pressed_for, 0xffffu) << 16u);
    return pair_of(vec2(bitcast<u32>(status.travel), counts | select(0u, 0x8000u, status.trimmed)));
}

// What `sense` found for a ball in this substep.
struct Plan {
    impulse: vec2f,
    // With HITS, the time of the impact. With LOADED, the sum of its springs' compressions, as shares of a radius.
    amount: f32,
    // Flags, over the partner's index for HITS or the number of contacts for LOADED.
    word: u32,
}

// It would hit a ball, and does if that ball's plan names it too.
const HITS = 1u << INDEX_BITS;
// Springs push on it.
const LOADED = HITS << 1u;
// The impact is too slow to rebound.
const STICKS = HITS << 2u;
// The partner is so heavy that it takes any number of impacts at once, so it is not asked.
const UNASKED = HITS << 3u;
// The top two bits count the overlaps that are waiting for an impact.
const OVERDUE_SHIFT = 30u;

alias PackedPlan = array<Pair, 2>;

fn unpack_plan(packed: PackedPlan) -> Plan {
    let rest = words_of(packed[1]);
    return Plan(floats_of(packed[0]), bitcast<f32>(rest.x), rest.y);
}

fn pack_plan(plan: Plan) -> PackedPlan {
    return PackedPlan(pair_of(bitcast<vec2u>(plan.impulse)), pair_of(vec2(bitcast<u32>(plan.amount), plan.word)));
}

// A ball finds only those of its own level and larger. It leaves here what the larger ones need to know of it.
struct Inbox {
    // Integers, so that the order of adding makes no difference.
    kick: array<atomic<i32>, 2>,
    contacts: atomic<u32>,
    // The most urgent `claim_for` an impact, or 0.
    claim: atomic<u32>,
}

// Larger for an earlier impact.
fn claim_for(time: f32, index: u32) -> u32 {
    return (u32(clamp(16.0 - 14.0 * time / step.duration, 1.0, 63.0)) << INDEX_BITS) | index;
}

// Whether a ball gets to its impact without meeting a wall first.
fn reaches_impact(ball: Motion, radius: f32, time: f32) -> bool {
    let room = room_for(radius);
    let way = ball.velocity * max(time, 0.0) * world.units_per_px;
    return all((way >= vec2f(room.low - ball.position)) & (way <= vec2f(room.high - ball.position)));
}

// An entry of a neighbour list. Both balls of a pair work out the same forces, so their entries stay equal.
struct Contact {
    other: u32,
    // The spring's force along the normal. It is stored with 14 bits of mantissa.
    force: f32,
    // Its force along the tangent, as a share of what friction allows, from -1 to 1.
    grip: f32,
}

fn unpack_contact(pair: Pair) -> Contact {
    let words = words_of(pair);
    let force = bitcast<f32>(((words.y >> 16u) << 15u) | ((words.x >> INDEX_BITS) << 9u));
    return Contact(words.x & NOBODY, force, f32(bitcast<i32>(words.y << 16u)) * (1.0 / 0x7fff0000));
}

fn pack_contact(contact: Contact) -> Pair {
    let force = ((bitcast<u32>(contact.force) & ~SIGN) + 0x100u) >> 9u;
    let grip = bitcast<u32>(contact.grip * 32767.0 + SHIFTER) & 0xffffu;
    return pair_of(vec2(contact.other | (force << INDEX_BITS), ((force >> 6u) << 16u) | grip));
}

// The slab's lists are stored entry by entry, so that neighbouring invocations read neighbouring words.
fn slot_of(index_in_slab: u32, entry: u32) -> u32 {
    return index_in_slab + entry * slab.capacity;
}
