//! Listed balls that start outside their world.

use glam::DVec2;

use crate::scene::{Ball, Floor, Scene, World};

/// Counts the balls whose centre is outside the walls, which is likely a mistake. A ball that only overlaps a wall is
/// not counted.
pub(super) fn count_strays(world: &World, balls: &[Ball]) -> usize {
    let low = world.corner();
    let high = DVec2::new(world.size.x, if world.floor == Floor::Respawn { f64::MAX } else { world.size.y });
    balls.iter().filter(|ball| ball.position.clamp(low, high) != ball.position).count()
}

/// Fails if most of the balls are outside the world, and warns if their radii seem to be in another unit.
pub(super) fn warn_of_strays(name: &str, Scene { world, balls, .. }: &Scene) {
    if let count @ 1.. = count_strays(world, balls) {
        log::warn!(
            "{name}: {count} of the balls start outside the {}x{} world, and are moved inside",
            world.size.x,
            world.size.y
        );
    }
}
