//! Peer driver: Box2D v3 through its raw C API, on its own thread scheduler.

use boxdd_sys::ffi::*;
use peer_drivers::{Ball, Job, Result, SPEED_CAP, TICKS_PER_SECOND, Wall};

fn vector([x, y]: [f32; 2]) -> b2Vec2 {
    b2Vec2 { x, y }
}

fn create_world(job: &Job) -> b2WorldId {
    // SAFETY: the definition comes from Box2D's own constructor and outlives the call.
    unsafe {
        let mut world = b2DefaultWorldDef();
        world.gravity = vector([0.0, job.gravity]);
        world.enableSleep = false;
        world.workerCount = std::thread::available_parallelism().map_or(1, |threads| threads.get() as i32);
        world.maximumLinearSpeed = SPEED_CAP;
        world.contactSpeed = SPEED_CAP;
        world.contactHertz *= job.stiffening();
        // Impacts slower than two ticks of free fall do not bounce; without gravity all do.
        world.restitutionThreshold = 2.0 * job.gravity / TICKS_PER_SECOND;
        b2CreateWorld(&world)
    }
}

fn add_wall(world: b2WorldId, wall: &Wall) {
    // SAFETY: the world is never destroyed, and every definition outlives its call.
    unsafe {
        let mut body = b2DefaultBodyDef();
        body.position = vector(wall.centre);
        let mut shape = b2DefaultShapeDef();
        shape.material.friction = 0.0;
        let polygon = b2MakeBox(wall.half_size[0], wall.half_size[1]);
        b2CreatePolygonShape(b2CreateBody(world, &body), &shape, &polygon);
    }
}

fn add_ball(world: b2WorldId, ball: &Ball) -> b2BodyId {
    // SAFETY: the world is never destroyed, and every definition outlives its call.
    unsafe {
        let mut body = b2DefaultBodyDef();
        body.type_ = b2BodyType_b2_dynamicBody;
        body.position = vector(ball.position);
        body.linearVelocity = vector(ball.velocity);
        body.motionLocks.angularZ = true;
        let mut shape = b2DefaultShapeDef();
        shape.density = ball.mass / (std::f32::consts::PI * ball.radius * ball.radius);
        shape.material.friction = 0.0;
        shape.material.restitution = ball.retention;
        let id = b2CreateBody(world, &body);
        b2CreateCircleShape(id, &shape, &b2Circle { center: vector([0.0, 0.0]), radius: ball.radius });
        id
    }
}

fn main() -> Result<()> {
    let mut job = Job::from_args()?;
    let world = create_world(&job);
    job.walls().iter().for_each(|wall| add_wall(world, wall));
    let bodies: Vec<b2BodyId> = job.balls.iter().map(|ball| add_ball(world, ball)).collect();

    // SAFETY: the world is alive and only this thread steps it.
    let ms_per_tick = job.time(|| unsafe { b2World_Step(world, 1.0 / TICKS_PER_SECOND, job.substeps as i32) });

    for (ball, body) in job.balls.iter_mut().zip(bodies) {
        // SAFETY: no body is ever destroyed.
        let (position, velocity) = unsafe { (b2Body_GetPosition(body), b2Body_GetLinearVelocity(body)) };
        ball.position = [position.x, position.y];
        ball.velocity = [velocity.x, velocity.y];
    }
    // SAFETY: returns a constant.
    let version = unsafe { b2GetVersion() };
    job.finish(&format!("Box2D {}.{}.{}", version.major, version.minor, version.revision), ms_per_tick)
}
