// Picks the ball of each chunk that best matches a point, in one pass. A ball's score and index share a word, and an
// atomic maximum keeps the best.

#import common/workgroup
#import state/ball
#import state/store

var<uniform> chunk: Chunk;

struct Probe {
    // The point, rounded to units.
    point: vec2i,
    // What that rounding left over, in px.
    remainder: vec2f,
    px_per_unit: vec2f,
    // How far outside a ball the point may be, in px.
    reach: f32,
    // A ball with a smaller radius than this, in px, is drawn beneath all larger ones, so it wins only by being near.
    solid_radius: f32,
}

struct Candidate {
    position: vec2i,
    id: u32,
    // The ball's score, or 0 if no ball was in reach.
    score: u32,
}

var<uniform> probe: Probe;
var<storage, read_write> best: array<atomic<u32>>;
var<storage, read_write> candidates: array<Candidate>;

// The score of a ball that covers the point. Lower ones, down to 1, measure nearness.
const COVERS = (1u << (32u - CHUNK_BITS)) - 1u;

@compute @workgroup_size(WORKGROUP)
fn search(@builtin(global_invocation_id) at: vec3u) {
    if at.x >= chunk.count {
        return;
    }
    let radius = radii[at.x];
    let position = unpack_position(motions[at.x][0]);
    let gap = length(vec2f(position - probe.point) * probe.px_per_unit - probe.remainder) - radius;
    if gap > probe.reach || !exists(radius) {
        return;
    }
    let nearness = saturate((probe.reach - gap) / max(probe.reach + probe.solid_radius, 1e-20));
    let score = select(1u + u32(nearness * f32(COVERS - 2u)), COVERS, gap <= 0.0 && radius >= probe.solid_radius);
    atomicMax(&best[chunk.index], (score << CHUNK_BITS) | at.x);
}

@compute @workgroup_size(1)
fn report() {
    let word = atomicExchange(&best[chunk.index], 0u);
    let index = word & ((1u << CHUNK_BITS) - 1u);
    let position = unpack_position(motions[index][0]);
    candidates[chunk.index] = Candidate(position, chunk.first_id + index, word >> CHUNK_BITS);
}
