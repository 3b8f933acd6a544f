// Converts stored positions to coarser units, which a small world needs once an obstacle is put far outside it.

#import common/workgroup

// The new units are 2 to these powers of the old ones.
override SHIFT_X = 0u;
override SHIFT_Y = 0u;
// The number of positions in the buffer.
override COUNT = 0u;
// The distance from one position to the next, in pairs of words.
override STRIDE = 1u;

var<storage, read_write> pairs: array<vec2i>;

@compute @workgroup_size(WORKGROUP)
fn rescale(@builtin(global_invocation_id) at: vec3u) {
    if at.x < COUNT {
        let old = pairs[at.x * STRIDE];
        let shift = vec2(SHIFT_X, SHIFT_Y);
        // Halves round away from zero, as they do on the host.
        pairs[at.x * STRIDE] = sign(old) * ((abs(old) + ((vec2(1) << shift) >> vec2(1u))) >> shift);
    }
}
