//! Pictures of the work for people to look at. They are drawn between the timed parts, and never decide a result.

use glam::UVec2;

use super::Observer;
use super::report::Illustration;
use crate::Result;
use crate::files::Picture;
use crate::render::{Offscreen, QUAD_RADIUS};
use crate::sim::Simulation;
use crate::units::{si, three_digits};

/// The size of a picture in a report. Even pure noise of this size takes only 110 kB.
const ILLUSTRATION_SIZE: UVec2 = UVec2::new(256, 144);
/// A picture of the whole world shows single balls only if it has this many pixels for each.
const PIXELS_PER_BALL: u32 = 8;

/// A picture of `sim` for a report. It is `None` if it cannot be drawn, as when the balls have taken all the memory.
pub fn illustrate(scene: &str, sim: &Simulation) -> Option<Illustration> {
    let picture = LiveView::default().draw(sim, ILLUSTRATION_SIZE).ok()?;
    Some(Illustration { scene: scene.into(), balls: sim.count().into(), picture })
}

/// Draws one simulation for an observer who is watching. It keeps that simulation's buffers alive, so it must be
/// dropped with it.
#[derive(Default)]
pub struct LiveView(Option<Offscreen>);

impl LiveView {
    /// Shows the balls and the `figures`, if the observer wants that now. Otherwise it does nothing on the device.
    pub fn offer(&mut self, observer: &dyn Observer, sim: Option<&Simulation>, figures: impl FnOnce() -> String) {
        if let Some(size) = observer.wants_picture() {
            observer.show(sim.and_then(|sim| self.draw(sim, size).ok()), &figures());
        }
    }

    fn draw(&mut self, sim: &Simulation, size: UVec2) -> Result<Picture> {
        let kept = self.0.take().filter(|screen| screen.camera.size() == size);
        let screen = self.0.insert(kept.map_or_else(|| framed(sim, size), Ok)?);
        screen.draw(sim)?;
        screen.read().wait()
    }
}

/// The figures of one operation on the balls of `sim` that took `ms`.
pub fn speed(sim: Option<&Simulation>, ms: f64) -> String {
    let rate = sim.map(|sim| format!(", {} balls/s", si(f64::from(sim.count()) / ms * 1e3)));
    format!("{} ms{}", three_digits(ms), rate.unwrap_or_default())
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
