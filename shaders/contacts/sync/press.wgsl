// Hands the balls to the springs, for a pile that is loaded at rest. One that is flying fast is no part of it.

#import state/world
#import contacts/balls
#import contacts/each_ball

fn visit(index: u32) {
    let radius = body_of(index).radius;
    set_body(index, Body(radius, select(0u, PRESSED, length(velocity_of(index)) * TICK < radius)));
}
