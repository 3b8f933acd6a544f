// The sweep: the first prediction of each free ball that begin.wgsl did not queue. It takes the balls in the grid's
// order, so that neighbouring searches read the same memory.

#import common/pair
#import contacts/balls
#import contacts/each_ball
#import contacts/step
#import contacts/broad_phase/table
#import contacts/impacts/path
#import contacts/impacts/predict

fn visit(at: u32) {
    let entry = words_of(entries[at]);
    let index = entry.x & NOBODY;
    if index != NOBODY {
        let body = body_of(index);
        if !has(body, SPRUNG | THOROUGH) {
            predict(Ball(index, motion_of(index), body), 0u, true, entry.y);
        }
    }
}
