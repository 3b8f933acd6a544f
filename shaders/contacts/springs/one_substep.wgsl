// A dispatch for each pass of a substep.

override COLLECTS = false;

fn visit(index: u32) {
    now = Pass(slab.parity, COLLECTS);
    advance(index);
}
