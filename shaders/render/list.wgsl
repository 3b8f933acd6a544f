// Lists the marked balls of a chunk for quads.wgsl, and clears the marks. The list is in id order, so overlapping balls
// never swap places.

#import common/workgroup

// A bit for each ball that needs a quad.
var<storage, read_write> marks: array<u32>;
// For each word of `marks`, the number of its set bits. After a prefix sum, the number of set bits before it.
var<storage, read_write> offsets: array<u32>;
var<storage, read_write> listed: array<u32>;
// The arguments of an indirect draw.
var<storage, read_write> draw: vec4u;

@compute @workgroup_size(WORKGROUP)
fn count(@builtin(global_invocation_id) at: vec3u) {
    if at.x < arrayLength(&marks) {
        offsets[at.x] = countOneBits(marks[at.x]);
    }
}

@compute @workgroup_size(WORKGROUP)
fn list(@builtin(global_invocation_id) at: vec3u) {
    let words = arrayLength(&marks);
    if at.x >= words {
        return;
    }
    var slot = offsets[at.x];
    for (var bits = marks[at.x]; bits != 0u; bits &= bits - 1u) {
        listed[slot] = at.x * 32u + firstTrailingBit(bits);
        marks[at.x] = 0u;
        slot++;
    }
    if at.x == words - 1u {
        draw = vec4(4u, slot, 0u, 0u);
    }
}
