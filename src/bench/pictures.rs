//! Pictures of the work for people to look at. They are drawn between the timed parts, and never decide a result.

use glam::UVec2;

use super::report::Illustration;
use crate::Result;
use crate::render::{Offscreen, QUAD_RADIUS};
use crate::sim::Simulation;

/// The size of a picture in a report. Even pure noise of this size takes only 110 kB.
const ILLUSTRATION_SIZE: UVec2 = UVec2::new(256, 144);
/// A picture of the whole world shows single balls only if it has this many pixels for each.
const PIXELS_PER_BALL: u32 = 8;

/// A picture of `sim` for a report. It is `None` if it cannot be drawn, as when the balls have taken all the memory.
pub fn illustrate(scene: &str, sim: &Simulation) -> Option<Illustration> {
    let mut screen = framed(sim, ILLUSTRATION_SIZE).ok()?;
    let picture = screen.draw(sim).and_then(|()| screen.read().wait()).ok()?;
    Some(Illustration { scene: scene.into(), balls: sim.count().into(), picture })
}

/// A screen that shows the whole world or, where that would blur the balls together, a part of it at its own size.
fn framed(sim: &Simulation, size: UVec2) -> Result<Offscreen> {
    let mut screen = Offscreen::new(sim, size)?;
    let (camera, world) = (&mut screen.camera, sim.world().size);
    let has_visible_balls = sim.sizes().range().is_some_and(|radii| radii.high >= QUAD_RADIUS);
    if has_visible_balls && camera.zoom() < 1.0 && sim.count() > size.element_product() / PIXELS_PER_BALL {
        // Much of a world may be empty, so the view goes where a ball is.
        let id = sim.next_id() / 2;
        let point = sim.read(id..id + 1)?.first().map_or(world / 2.0, |ball| ball.position);
        let margin = size.as_dvec2().min(world) / 2.0;
        camera.zoom_about(size.as_dvec2() / 2.0, 1.0 / camera.zoom());
        camera.look_at(point.clamp(margin, world - margin));
    }
    Ok(screen)
}
