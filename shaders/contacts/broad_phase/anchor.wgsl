// Counts each ball into the grid at its current position, for a grid that is built between ticks.

#import state/wrap
#import contacts/balls
#import contacts/each_ball
#import contacts/broad_phase/count
#import contacts/broad_phase/grid

fn visit(index: u32) {
    let radius = body_of(index).radius;
    count_in_grid(index, level_for(radius), wrapped(position_of(index)), radius);
}
