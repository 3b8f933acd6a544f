// Copies some balls' values of one field of a chunk, so that they lie next to each other.

#import common/workgroup

// The words of one ball's value.
override WORDS = 1u;

var<storage, read> field: array<u32>;
// The indices of the balls to copy.
var<storage, read> sources: array<u32>;
var<storage, read_write> gathered: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn gather(@builtin(global_invocation_id) at: vec3u) {
    if at.x < arrayLength(&sources) {
        for (var word = 0u; word < WORDS; word++) {
            gathered[at.x * WORDS + word] = field[sources[at.x] * WORDS + word];
        }
    }
}
