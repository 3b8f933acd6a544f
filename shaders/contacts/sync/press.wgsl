// Marks the balls as pressed, which hands a pile that is loaded at rest to the springs. A ball that moves a radius or
// more in a tick is no part of the pile.

#import state/world
#import contacts/balls
#import contacts/each_ball

fn visit(index: u32) {
    let radius = body_of(index).radius;
    set_body(index, Body(radius, select(0u, PRESSED, length(velocity_of(index)) * TICK < radius)));
}
