// Sorts a chunk's balls by how they are drawn. Balls out of view are dropped, balls smaller than a pixel are splatted,
// and the rest are marked for tiles or quads.

#import state/ball
#import state/store
#import render/splat
#import render/view

// The number of invocations in a workgroup, and how many times each takes four balls.
override LANES = 256u;
override ROUNDS = 1u;
// Set on a software driver. A GPU would gain nothing from it.
override PREFETCHES = false;

var<uniform> chunk: Chunk;

// A bit for each ball that is in view and is no splat.
var<storage, read_write> marks: array<atomic<u32>>;

fn axes_in_view(centre: vec2f, margin: f32) -> vec2<bool> {
    return (centre >= vec2(-margin)) & (centre <= vec2f(view.size) + margin);
}

// A splat has no margin, and shows only where it is.
fn is_in_view(centre: vec2f, margin: f32) -> bool {
    let shows_twice = HAS_SEAMS && margin > 0.0;
    return all(axes_in_view(centre, margin) | (vec2(shows_twice) & axes_in_view(across_seams(centre), margin)));
}

// A ball on the target.
struct Seen {
    index: u32,
    centre: vec2f,
    // Whether the largest ball would show there.
    is_near: bool,
}

fn see(index: u32) -> Seen {
    let centre = on_screen(unpack_position(motions[index][0]));
    return Seen(index, centre, is_in_view(centre, view.reach) & (index < chunk.count));
}

// What is to be done for a ball: at most one of the two.
struct Verdict {
    splat: Splat,
    is_marked: bool,
}

fn judge(ball: Seen) -> Verdict {
    let own_radius = radii[ball.index];
    let radius = own_radius * view.zoom;
    let is_small = radius < view.quad_radius;
    let margin = select(extent_on_screen(radius, looks[ball.index]) + 1.0, 0.0, is_small);
    let shows = ball.is_near & exists(own_radius) & is_in_view(ball.centre, margin);
    let splat = splat_of(ball.centre, radius, looks[ball.index], chunk.first_id + ball.index, shows & is_small);
    return Verdict(splat, shows & !is_small);
}

fn mark(ball: Seen, verdict: Verdict) {
    if verdict.is_marked {
        atomicOr(&marks[ball.index / 32u], 1u << (ball.index % 32u));
    }
}

// Each step is done for four balls before the next, so that their waits for memory overlap. The store's buffers are
// padded to whole workgroups.
@compute @workgroup_size(LANES)
fn cull(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    for (var turn = 0u; turn < ROUNDS; turn++) {
        let first = (group.x * ROUNDS + turn) * 4u * LANES + local.x;
        let balls = array(see(first), see(first + LANES), see(first + 2u * LANES), see(first + 3u * LANES));
        // In a close view, nearly every ball is dropped by its position alone, so nothing else of it is loaded.
        if balls[0].is_near | balls[1].is_near | balls[2].is_near | balls[3].is_near {
            if PREFETCHES && view.quad_radius > 0.0 {
                prefetch(array(balls[0].centre, balls[1].centre, balls[2].centre, balls[3].centre));
            }
            let verdicts = array(judge(balls[0]), judge(balls[1]), judge(balls[2]), judge(balls[3]));
            add_splats(array(verdicts[0].splat, verdicts[1].splat, verdicts[2].splat, verdicts[3].splat));
            mark(balls[0], verdicts[0]);
            mark(balls[1], verdicts[1]);
            mark(balls[2], verdicts[2]);
            mark(balls[3], verdicts[3]);
        }
    }
}
