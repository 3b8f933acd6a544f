// Hands every ball to the springs, for a pile that is loaded at rest.

fn visit(index: u32) {
    set_body(index, Body(body_of(index).radius, PRESSED));
}
