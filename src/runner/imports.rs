//! Placing the balls of a CSV file in a world, and checking that they lie inside it.

use std::path::Path;

use glam::DVec2;

use super::strays::count_strays;
use crate::files::{import_csv, import_with_images};
use crate::scene::{Ball, ImageId, Scene, World, limits};
use crate::{Error, Result};

/// How far a ball may reach past a wall through rounding, in px, without needing a larger world.
const ROUNDING: f64 = 0.01;

/// Adds the balls of an `[[import]]` at the positions that the file gives.
pub(super) fn add_import(path: &Path, images: &[ImageId], scene: &mut Scene) -> Result<()> {
    let first = scene.balls.len();
    import_with_images(path, &scene.world, images, &mut scene.balls)?;
    check_placing(path, &scene.world, &scene.balls[first..])
}

/// Fills an empty scene from a CSV file that was opened by itself. Such a file gives no world size, so the balls are
/// shifted inside the walls where needed and, if `may_grow`, the world is enlarged to hold them.
pub(super) fn add_bare(path: &Path, Scene { world, balls, .. }: &mut Scene, may_grow: bool) -> Result<()> {
    let largest = if may_grow { DVec2::splat(limits::SIZE.high) } else { world.size };
    import_csv(path, &World { size: largest, ..world.clone() }, balls)?;
    if let Some(shift) = shift_needed(world, balls) {
        balls.iter_mut().for_each(|ball| ball.position += shift);
        let [x, y] = shift.as_vec2().to_array();
        log::warn!("{}: the world starts at 0, 0, so every ball is shifted by {x} in x and {y} in y", path.display());
    }
    for ball in balls.iter() {
        let radius = DVec2::splat(ball.radius.into());
        let needed = (ball.position + radius - ROUNDING).max(2.0 * radius).ceil();
        world.size = world.size.max(needed).min(largest);
    }
    check_placing(path, world, balls)
}

/// The offset that moves all the balls clear of the left and top walls together, because moving each one inside
/// separately would lose their spacing. It is `None` unless a centre is beyond one of those walls, or most balls are
/// more than half a radius deep in them.
fn shift_needed(world: &World, balls: &[Ball]) -> Option<DVec2> {
    let depth = |ball: &Ball, share: f64| world.corner() + share * f64::from(ball.radius) - ball.position;
    let past = |share| balls.iter().filter(|ball| depth(ball, share).max_element() > 0.0).count();
    (past(0.0) > 0 || 2 * past(0.5) > balls.len())
        .then(|| balls.iter().map(|ball| depth(ball, 1.0)).fold(DVec2::ZERO, DVec2::max))
}

/// The top left corner of the bounds, which include the sky above an open ceiling.
fn check_placing(path: &Path, world: &World, balls: &[Ball]) -> Result<()> {
    let centres = || balls.iter().map(|ball| ball.position);
    let (low, high) = (centres().fold(DVec2::MAX, DVec2::min), centres().fold(DVec2::MIN, DVec2::max));
    let (strays, count) = (count_strays(world, balls), balls.len());
    if 2 * strays > count {
        let remedy = if low.cmplt(world.corner()).any() {
            "the world starts at 0, 0, so add an offset to x and y, or open the file by itself, which shifts them"
        } else {
            "give the world a larger `size`"
        };
        let (size, low, high) = (world.size, low.as_vec2(), high.as_vec2());
        let span = format!("with x from {} to {} and y from {} to {}", low.x, high.x, low.y, high.y);
        let problem = format!("{strays} of its {count} balls lie outside the {}x{} world", size.x, size.y);
        return Err(Error::at(path.display(), format_args!("{problem}, {span}; {remedy}")));
    }
    if count > 1 && low != high && balls.iter().all(|ball| f64::from(ball.radius) > low.distance(high)) {
        log::warn!(
            "{}: its balls lie within one radius of each other; give `radius` in the unit of x and y",
            path.display()
        );
    }
    Ok(())
}
