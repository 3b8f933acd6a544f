// Gives each ball of a chunk a look whose colour shows its speed or its pressure. It keeps its shape, and no image.

#import common/workgroup
#import state/ball
#import state/store

const IMAGE_SHIFT = #host;

struct Scale {
    // The value at the end of the ramp.
    top: f32,
    // 1 for pressure, which is in `tints` as a float; 0 for speed.
    of_pressure: f32,
}

var<uniform> scale: Scale;
var<storage, read> ramp: array<u32>;
var<storage, read_write> tints: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn tint(@builtin(global_invocation_id) at: vec3u) {
    let value = select(length(floats_of(motions[at.x][1])), bitcast<f32>(tints[at.x]), scale.of_pressure > 0.0);
    let step = u32(saturate(value / scale.top) * f32(arrayLength(&ramp) - 1u) + 0.5);
    tints[at.x] = ramp[step] | (looks[at.x] & ((1u << IMAGE_SHIFT) - (1u << 24u)));
}
