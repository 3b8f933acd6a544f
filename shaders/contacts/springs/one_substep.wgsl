// A dispatch for each pass of a substep.

#import contacts/each_ball
#import contacts/step
#import contacts/springs/substep

override COLLECTS = false;

fn visit(index: u32) {
    now = Pass(slab.parity, COLLECTS);
    advance(index);
}
