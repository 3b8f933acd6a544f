// Runs all the substeps of a step in one workgroup. It is for so few balls that a dispatch would cost more than its
// work.

#import contacts/step
#import contacts/springs/substep

override LANES = 256u;
override HAS_INBOXES = false;

@compute @workgroup_size(LANES)
fn all_substeps(@builtin(local_invocation_index) local: u32) {
    let passes = 1u + u32(HAS_INBOXES);
    for (var number = 0u; number < passes * step.substeps; number++) {
        now = Pass((number / passes) & 1u, number % passes == 1u);
        for (var index = local; index < step.count; index += LANES) {
            advance(index);
        }
        storageBarrier();
    }
}
