// Where the solver's stages add up impulses while forces are measured. They have no binding to spare, so the sums are
// in the buffer of work lists until the end of the tick.

#import forces/pushes
#import forces/sums
#import contacts/balls
#import contacts/queues

fn add_to_word(at: u32, amount: u32) -> u32 {
    return atomicAdd(&queues.words[impulse_word(at)], amount);
}

fn report_pushes_on(index: u32) {
    if has_pushes() {
        report_pushes(1.0 / inertia_of(index, Body()).inverse_mass);
    }
}
