//! What the shaders are told about a frame.

use std::f32::consts::SQRT_2;

use glam::{DVec2, Vec2};

use super::camera::Camera;
use super::images::number_of;
use super::layout::View;
use super::renderer::Style;
use super::tint::Coloring;
use crate::scene::{Ceiling, Floor};
use crate::sim::Simulation;

/// Splats lose their glow over this last share of their growth into quads, which have none. So zooming shows no jump.
const GLOW_FADE: f64 = 0.25;

/// How large the balls are on the target.
#[derive(Clone, Copy, Debug)]
pub struct SizesInView {
    /// Whether any ball is small enough to be splatted.
    pub has_splats: bool,
    /// Whether any ball is too large for that.
    pub has_quads: bool,
    largest_radius: f32,
}

impl SizesInView {
    pub fn new(sim: &Simulation, camera: &Camera, style: &Style) -> Self {
        let radii = sim.sizes().range().unwrap_or_default();
        let [smallest, largest_radius] = [radii.low, radii.high].map(|radius| radius * camera.zoom() as f32);
        Self {
            has_splats: smallest < style.quad_radius,
            has_quads: largest_radius >= style.quad_radius,
            largest_radius,
        }
    }
}

/// How much crowds of splats glow, from 0 to 1. Balls that collide do not crowd, and colours that show a quantity must
/// stay those of the ramp.
fn glow(sim: &Simulation, camera: &Camera, style: &Style) -> f32 {
    if sim.world().collisions || style.coloring != Coloring::Own {
        return 0.0;
    }
    let radii: f64 = sim.sizes().iter().map(|(radius, count)| f64::from(radius.high) * count).sum();
    let usual_radius = radii / f64::from(sim.count().max(1)) * camera.zoom();
    let growth = usual_radius / f64::from(style.quad_radius.max(f32::MIN_POSITIVE));
    ((1.0 - growth) / GLOW_FADE).clamp(0.0, 1.0) as f32
}

/// The view of a frame, but for the size of a splat and the highlighted ball.
pub fn uniform(sim: &Simulation, camera: &Camera, style: &Style, sizes: &SizesInView) -> View {
    let (world, space) = (sim.world(), sim.view().space());
    let anchor = space.to_units(camera.centre());
    let [red, green, blue] = world.background.linear().map(|channel| channel as f32);
    View {
        zoom: camera.zoom() as f32,
        // The corners of a square that turns reach past its circle.
        reach: sizes.largest_radius * if world.spin { SQRT_2 } else { 1.0 } + 1.0,
        glow: glow(sim, camera, style),
        walls: [DVec2::ZERO, world.size].map(|corner| camera.screen_from_world(corner).as_vec2()),
        background: [Vec2::new(red, green), Vec2::new(blue, 1.0)],
        anchor,
        anchor_on_screen: camera.screen_from_world(space.to_px(anchor)).as_vec2(),
        pixels_per_unit: (camera.zoom() / space.units_per_px).as_vec2(),
        size: camera.size(),
        // However the shaders round, they must hand no ball to a stage that this frame leaves out.
        quad_radius: match (sizes.has_splats, sizes.has_quads) {
            (true, true) => style.quad_radius,
            (true, false) => f32::MAX,
            (false, _) => 0.0,
        },
        period: (world.period() * camera.zoom()).as_vec2(),
        line_scale: style.line_scale,
        open_ceiling: (world.ceiling == Ceiling::Open).into(),
        open_floor: (world.floor == Floor::Respawn).into(),
        backdrop: number_of(sim.images().backdrop),
        walk_frames: sim.images().walk_cycle.len() as u32,
        ..View::default()
    }
}
