//! How the world is shown: the camera, the colours, and the selected ball.

use std::collections::VecDeque;

use glam::{DVec2, UVec2, Vec2};

use crate::Result;
use crate::app::gauge::Gauge;
use crate::gpu::Pending;
use crate::render::{Camera, ColorMode, ColorScale, Style};
use crate::runner::Framing;
use crate::scene::{Ball, Region, TICKS_PER_SECOND, World};
use crate::sim::{Measurement, PlayerState, Sight, Simulation};

const TRAIL_POINTS: usize = 240;
/// In a window that is hardly larger than the panel, the world still gets one part in this many of each side.
const MAX_SQUEEZE: u32 = 8;

/// A ball as it was read back from the GPU, with the tick that it is from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BallSample {
    pub ball: Ball,
    pub tick: u64,
}

#[derive(Debug)]
pub struct View {
    /// The camera for the part of the frame that is beside or above the panel.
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
    /// How far each obstacle has fallen, in px.
    pub falls: Gauge<Vec<f64>>,
    /// How many balls have entered each sink. It is kept up only while one is selected.
    pub sunk: Gauge<Vec<u64>>,
    color_scale: ColorScale,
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
            falls: Gauge::default(),
            sunk: Gauge::default(),
            color_scale: ColorScale::default(),
        }
    }

    /// The same view, with the part of the world and the colours that `framing` asks for.
    pub fn framed(self, world: &World, framing: &Framing) -> Self {
        Self { camera: framing.camera(world, self.camera.size()), color_mode: framing.color_mode, ..self }
    }

    /// The length of a logical pixel in the world's px.
    pub fn px_per_logical_pixel(&self) -> f64 {
        self.display_scale / self.camera.zoom()
    }

    /// The part of the world that is in sight. It has no size if the camera looks past the world.
    pub fn region_of(&self, world: &World) -> Region {
        let [corner, end] = [DVec2::ZERO, self.camera.size().as_dvec2()]
            .map(|pixel| self.camera.world_from_screen(pixel).clamp(world.corner(), world.size));
        Region { corner, size: end - corner }
    }

    /// The size of the whole frame, in logical pixels.
    pub fn logical_size(&self) -> Vec2 {
        (self.frame_size.as_dvec2() / self.display_scale).as_vec2()
    }

    /// Gives the world the frame, less the logical pixels that the panel takes at the right and the bottom.
    pub fn make_room(&mut self, taken: Vec2) {
        let left = self.frame_size.saturating_sub((taken.as_dvec2() * self.display_scale).round().as_uvec2());
        self.camera.resize(left.max(self.frame_size.map(|side| side.div_ceil(MAX_SQUEEZE))));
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
        (self.sight, self.falls, self.sunk) = Default::default();
        (self.player, self.color_scale) = (None, ColorScale::default());
    }

    pub fn style(&self) -> Style {
        let coloring = self.color_scale.coloring(self.color_mode);
        Style { line_scale: self.display_scale as f32, coloring, selected: self.selected, ..Style::default() }
    }

    /// Fits the colour scales to these `totals` of `sim`, but only halfway each time, so that the colours do not jump.
    pub fn rescale_colors(&mut self, sim: &Simulation, totals: &Measurement) {
        self.color_scale.fit(sim, totals, 0.5);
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
    fn the_world_is_fitted_beside_or_above_the_panel_and_drawn_where_the_pointer_finds_it() {
        let world = World::default();
        for (size, taken) in [([1560, 540], Vec2::X * 300.0), ([960, 740], Vec2::Y * 100.0)] {
            let mut view = View::new(&world, size.into(), 2.0);
            view.make_room(taken);
            for camera in [view.camera, view.frame_camera()] {
                let corners = [DVec2::ZERO, world.size].map(|corner| camera.screen_from_world(corner));
                assert_eq!(corners, [DVec2::ZERO, DVec2::new(960.0, 540.0)]);
            }
        }
    }
}
