// Free flight in a world with sinks.

#import state/ball
#import state/store
#import flight/each_ball
#import flow/sinks
#writes motions radii

const STORES_ALL = true;

fn store_ball(index: u32, ball: Motion, radius: f32) {
    if exists(radius) {
        if is_sunk(unpack_position(motions[index][0]), ball.position) {
            radii[index] = 0.0;
        }
        motions[index] = pack_motion(ball);
    }
}
