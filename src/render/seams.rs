//! Drawing a world that wraps: what crosses a seam is cut off there, and drawn again on the other side.

use glam::{DVec2, UVec2};

use super::camera::Camera;
use crate::scene::World;

/// The `override` constants for each time that the balls are drawn: where they are, and beyond each seam and corner.
pub fn crossings(world: &World) -> impl Iterator<Item = [(&'static str, f64); 2]> {
    let choices = |period: f64| if period > 0.0 { &[0.0, 1.0][..] } else { &[0.0] };
    let DVec2 { x: width, y: height } = world.period();
    choices(height).iter().flat_map(move |&y| choices(width).iter().map(move |&x| [("ACROSS_X", x), ("ACROSS_Y", y)]))
}

/// The part of an area of the target that lies between the seams. Each is given by its low and its high corner.
pub fn cut(world: &World, camera: &Camera, [low, high]: [UVec2; 2]) -> [UVec2; 2] {
    let wraps = world.period().cmpgt(DVec2::ZERO);
    [(DVec2::ZERO, low), (world.size, high)].map(|(corner, uncut)| {
        UVec2::select(wraps, camera.screen_from_world(corner).round().as_uvec2().clamp(low, high), uncut)
    })
}
