// An exclusive prefix sum, in place: reduce runs of values level by level, then spread the offsets back down.
// No workgroup waits for another, so it cannot hang on a GPU without forward progress between workgroups.

#import common/workgroup

alias Run = array<vec4u, 4>;

var<storage, read_write> runs: array<Run>;
// One value for each run. On the way up it is the run's sum, and on the way down the sum of all earlier runs.
var<storage, read_write> above: array<u32>;

fn total_of(run: Run) -> u32 {
    return total(run[0] + run[1] + run[2] + run[3]);
}

fn total(four: vec4u) -> u32 {
    return four.x + four.y + four.z + four.w;
}

// The exclusive prefix sum of four values, starting from `offset`.
fn before_each(four: vec4u, offset: u32) -> vec4u {
    return offset + vec4(0u, four.x, four.x + four.y, four.x + four.y + four.z);
}

// Replaces a run with its prefix sum, starting from `offset`. Returns the offset of the next run.
fn scan_run(index: u32, offset: u32) -> u32 {
    let run = runs[index];
    let second = offset + total(run[0]);
    let third = second + total(run[1]);
    let fourth = third + total(run[2]);
    runs[index] = Run(
        before_each(run[0], offset), before_each(run[1], second),
        before_each(run[2], third), before_each(run[3], fourth)
    );
    return fourth + total(run[3]);
}

@compute @workgroup_size(WORKGROUP)
fn reduce(@builtin(global_invocation_id) at: vec3u) {
    if at.x < arrayLength(&runs) {
        above[at.x] = total_of(runs[at.x]);
    }
}

var<workgroup> sums: array<u32, WORKGROUP>;

// Scans the top level in a single workgroup, with a few runs for each invocation.
@compute @workgroup_size(WORKGROUP)
fn top(@builtin(local_invocation_index) at: u32) {
    let each = (arrayLength(&runs) + WORKGROUP - 1u) / WORKGROUP;
    let end = min((at + 1u) * each, arrayLength(&runs));
    var sum = 0u;
    for (var index = at * each; index < end; index++) {
        sum += total_of(runs[index]);
    }
    sums[at] = sum;
    workgroupBarrier();
    if at == 0u {
        var offset = 0u;
        for (var index = 0u; index * each < arrayLength(&runs); index++) {
            offset += sums[index];
            sums[index] = offset - sums[index];
        }
    }
    workgroupBarrier();
    var offset = sums[at];
    for (var index = at * each; index < end; index++) {
        offset = scan_run(index, offset);
    }
}

@compute @workgroup_size(WORKGROUP)
fn spread(@builtin(global_invocation_id) at: vec3u) {
    if at.x < arrayLength(&runs) {
        scan_run(at.x, above[at.x]);
    }
}
