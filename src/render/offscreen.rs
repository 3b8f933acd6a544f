//! Frames without a window.

use glam::UVec2;

use super::camera::Camera;
use super::canvas::Canvas;
use super::renderer::{Renderer, Style};
use crate::Result;
use crate::files::Picture;
use crate::gpu::{Pending, Timer};
use crate::sim::Simulation;

/// A renderer with a canvas of its own.
#[derive(Debug)]
pub struct Offscreen {
    /// The renderer, which starts with the default style.
    pub renderer: Renderer,
    /// The camera, which starts with the whole world in view. Its size must stay that of the canvas.
    pub camera: Camera,
    canvas: Canvas,
}

impl Offscreen {
    /// Prepares to draw pictures of `sim` that have `size` pixels.
    pub fn new(sim: &Simulation, size: UVec2) -> Result<Self> {
        let canvas = Canvas::new(sim.gpu(), size)?;
        Ok(Self { renderer: Renderer::new(sim, Canvas::FORMAT)?, camera: Camera::fit(sim.world(), size), canvas })
    }

    /// Submits a picture.
    pub fn draw(&mut self, sim: &Simulation) -> Result<()> {
        self.draw_timed(sim, &mut Timer::off())
    }

    pub(crate) fn draw_timed(&mut self, sim: &Simulation, timer: &mut Timer) -> Result<()> {
        self.renderer.draw_timed(sim, &self.camera, self.canvas.view(), timer)
    }

    /// Submits a picture with this camera and style, and starts to read it back.
    pub(crate) fn capture(&mut self, sim: &Simulation, camera: Camera, style: Style) -> Result<Pending<Picture>> {
        (self.camera, self.renderer.style) = (camera, style);
        self.draw(sim).map(|()| self.read())
    }

    /// Runs a tick, draws it, and waits for both.
    pub(crate) fn frame(&mut self, sim: &mut Simulation, timer: &mut Timer) -> Result<()> {
        sim.advance_timed(1, timer)?;
        self.draw_timed(sim, timer)?;
        sim.gpu().wait()
    }

    /// Reads what was last drawn.
    pub fn read(&self) -> Pending<Picture> {
        self.canvas.read()
    }
}
