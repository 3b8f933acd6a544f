// The buffers of one chunk of the store. The store holds the balls in id order, with a buffer for each field.
//
// To the shaders, a ball's id is its slot in the store. The two differ once the store has been compacted, and the host
// translates between them.

#import common/pair
#import state/ball

// An index within a chunk fits in this many bits.
const CHUNK_BITS = #host;

// A run of balls with consecutive ids, which has one buffer for each field.
struct Chunk {
    first_id: u32,
    count: u32,
    index: u32,
    // How many balls its buffers can hold.
    capacity: u32,
}

var<storage, read> motions: array<PackedMotion>;
var<storage, read> radii: array<f32>;
var<storage, read> materials: array<Pair>;
var<storage, read> masses: array<f32>;
var<storage, read> looks: array<u32>;
// Without spin, this is a placeholder that nothing reads.
var<storage, read> spins: array<Pair>;
