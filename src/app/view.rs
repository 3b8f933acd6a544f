//! How the world is shown: the camera, the colours, and the selected ball.

use std::collections::VecDeque;

use glam::{DVec2, UVec2};

use crate::Result;
use crate::app::action::ColorMode;
use crate::gpu::Pending;
use crate::render::{Camera, Coloring, Style};
use crate::scene::{Ball, TICKS_PER_SECOND, World};
use crate::sim::{Measurement, PlayerState, Sight, Simulation};

const TRAIL_POINTS: usize = 240;
/// In a window that is hardly wider than the panel, the world still gets one part in this many of the width.
const MAX_SQUEEZE: u32 = 8;
/// The top of the speed scale, as a multiple of the mean speed.
const TOP_SPEED_OVER_MEAN: f64 = 2.0;
/// The top of the pressure scale, as a multiple of the mean pressure.
const TOP_PRESSURE_OVER_MEAN: f64 = 3.0;
/// The lowest top of the speed scale, in px/s. A lower one would show the rounding noise in a pile at rest.
const MIN_TOP_SPEED: f64 = 30.0;

/// A ball as it was read back from the GPU, with the tick that it is from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BallSample {
    pub ball: Ball,
    pub tick: u64,
}

#[derive(Debug)]
pub struct View {
    /// The camera for the part of the frame that is beside the panel.
    pub camera: Camera,
    /// The size of the whole frame, in physical pixels.
    pub frame_size: UVec2,
    /// Physical pixels per logical pixel.
    pub display_scale: f64,
    pub color_mode: ColorMode,
    pub selected: Option<u32>,
    /// The latest readback of the selected ball.
    pub sample: Option<BallSample>,
    /// The selected ball's recent positions, oldest first.
    pub trail: VecDeque<DVec2>,
    /// Whether the camera follows the selected ball.
    pub follows: bool,
    pub player: Option<PlayerState>,
    /// The top of the speed scale, or zero before the first measurement.
    top_speed: f64,
    /// The top of the pressure scale, or zero before the first measurement.
    top_pressure: f64,
    /// The next readback of the selected ball and the player.
    sight: Option<Pending<Sight>>,
}

impl View {
    pub fn new(world: &World, size: UVec2, display_scale: f64) -> Self {
        Self {
            camera: Camera::fit(world, size),
            frame_size: size,
            display_scale,
            color_mode: ColorMode::default(),
            selected: None,
            sample: None,
            sight: None,
            trail: VecDeque::new(),
            follows: false,
            player: None,
            top_speed: 0.0,
            top_pressure: 0.0,
        }
    }

    /// The length of a logical pixel in the world's px.
    pub fn px_per_logical_pixel(&self) -> f64 {
        self.display_scale / self.camera.zoom()
    }

    /// Gives the world what a panel of this width, in logical pixels, leaves of the frame.
    pub fn make_room(&mut self, panel_width: f32) {
        let UVec2 { x: width, y: height } = self.frame_size;
        let left = width.saturating_sub((f64::from(panel_width) * self.display_scale).round() as u32);
        self.camera.resize(UVec2::new(left.max(width.div_ceil(MAX_SQUEEZE)), height));
    }

    /// The camera that fills the whole frame. The panel covers what it shows beyond [`Self::camera`].
    pub fn frame_camera(&self) -> Camera {
        self.camera.extended(self.frame_size)
    }

    pub fn fit(&mut self, world: &World) {
        (self.camera, self.follows) = (Camera::fit(world, self.camera.size()), false);
    }

    pub fn pan(&mut self, pixels: DVec2) {
        self.camera.pan(pixels);
        self.follows = false;
    }

    pub fn select(&mut self, id: Option<u32>) {
        if self.selected != id {
            (self.selected, self.sample) = (id, None);
            self.trail.clear();
            self.follows &= id.is_some();
        }
    }

    /// Clears the selection, the player and the colour scales when the scene is replaced.
    pub fn forget_scene(&mut self) {
        self.select(None);
        self.sight = None;
        (self.player, self.top_speed, self.top_pressure) = (None, 0.0, 0.0);
    }

    pub fn style(&self) -> Style {
        let coloring = match self.color_mode {
            ColorMode::Own => Coloring::Own,
            ColorMode::Speed => Coloring::Speed(self.top_speed.max(MIN_TOP_SPEED) as f32),
            ColorMode::Pressure => Coloring::Pressure(self.top_pressure as f32),
        };
        Style { line_scale: self.display_scale as f32, coloring, selected: self.selected, ..Style::default() }
    }

    /// Fits the colour scales to the balls, which cover `area` px².
    pub fn rescale_colors(&mut self, totals: &Measurement, area: f64) {
        let speed = (2.0 * totals.kinetic / totals.mass.max(f64::MIN_POSITIVE)).sqrt();
        // In a pile at rest, the stress along gravity adds up to the potential energy.
        let pressure = totals.potential.abs().max(totals.kinetic) / area.max(f64::MIN_POSITIVE);
        // Move only halfway each time, so that the colours do not jump.
        let towards = |old: f64, new: f64| if old > 0.0 { old.midpoint(new) } else { new };
        self.top_speed = towards(self.top_speed, TOP_SPEED_OVER_MEAN * speed);
        self.top_pressure = towards(self.top_pressure, TOP_PRESSURE_OVER_MEAN * pressure);
    }

    /// Takes the latest readback of the selected ball and the player, requests the next, and updates the trail and the
    /// camera. Returns whether the ball or the player has changed.
    pub fn poll_tracked(&mut self, sim: &Simulation) -> Result<bool> {
        let before = (self.sample, self.player);
        if let Some(readback) = Pending::take_arrived(&mut self.sight)? {
            self.player = readback.player;
            if readback.id == self.selected {
                self.sample = readback.ball.map(|ball| BallSample { ball, tick: readback.tick });
                // Deselect a ball that no longer exists.
                self.select(self.sample.and(self.selected));
            }
        }
        if self.sight.is_none() && (self.selected.is_some() || sim.player().is_some()) {
            self.sight = Some(sim.watch(self.selected));
        }
        if let Some(BallSample { ball, tick }) = self.sample {
            if self.trail.back() != Some(&ball.position) {
                self.trail.push_back(ball.position);
                self.trail.drain(..self.trail.len().saturating_sub(TRAIL_POINTS));
            }
            // A camera that followed a held ball would carry it away.
            if self.follows && sim.held().is_none() {
                // The readback lags, so aim at where the ball should be by now.
                let lag = sim.tick().saturating_sub(tick) as f64 / f64::from(TICKS_PER_SECOND);
                self.camera.look_at(ball.position + ball.velocity.as_dvec2() * lag);
            }
        }
        Ok(before != (self.sample, self.player))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_world_is_fitted_beside_the_panel_and_drawn_where_the_pointer_finds_it() {
        let world = World::default();
        let mut view = View::new(&world, UVec2::new(1560, 540), 2.0);
        view.make_room(300.0);
        for camera in [view.camera, view.frame_camera()] {
            let corners = [DVec2::ZERO, world.size].map(|corner| camera.screen_from_world(corner));
            assert_eq!(corners, [DVec2::ZERO, DVec2::new(960.0, 540.0)]);
        }
    }
}
