// Free flight in a world without sinks.

#import state/ball
#import state/store
#import flight/each_ball
#writes motions

const STORES_ALL = false;

fn store_ball(index: u32, ball: Motion, radius: f32) {
    motions[index] = pack_motion(ball);
}
