// Runs one pass of one spring substep as a dispatch of its own. all_substeps.wgsl is the alternative for few balls.

#import contacts/each_ball
#import contacts/step
#import contacts/springs/substep

// Set for the second pass, which moves the balls that have an inbox.
override COLLECTS = false;

fn visit(index: u32) {
    now = Pass(slab.parity, COLLECTS);
    advance(index);
}
