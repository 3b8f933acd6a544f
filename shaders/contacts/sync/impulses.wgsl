// Moves a tick's sums of impulses to the totals, which outlast the solver's buffers.

#import common/workgroup
#import forces/sums
#import forces/totals
#import contacts/queues

@compute @workgroup_size(WORKGROUP)
fn collect(@builtin(global_invocation_id) at: vec3u) {
    if at.x < arrayLength(&impulses) {
        add_and_carry(at.x, vec2(atomicExchange(&queues.words[impulse_word(at.x)], 0u), 0u));
    }
}
