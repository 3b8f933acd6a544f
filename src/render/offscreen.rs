//! Frames without a window.

use glam::UVec2;

use super::{Camera, Canvas, Renderer};
use crate::Result;
use crate::files::Picture;
use crate::gpu::Timer;
use crate::sim::Simulation;

/// A renderer with a canvas of its own.
#[derive(Debug)]
pub struct Offscreen {
    /// It starts with the default style.
    pub renderer: Renderer,
    /// It starts with the whole world in view. Keep its size.
    pub camera: Camera,
    canvas: Canvas,
}

impl Offscreen {
    /// For pictures of `sim` that are `size` pixels large.
    pub fn new(sim: &Simulation, size: UVec2) -> Result<Self> {
        let canvas = Canvas::new(sim.gpu(), size)?;
        Ok(Self { renderer: Renderer::new(sim, Canvas::FORMAT)?, camera: Camera::fit(sim.world(), size), canvas })
    }

    /// Submits a picture.
    pub fn draw(&mut self, sim: &Simulation, timer: &mut Timer) -> Result<()> {
        self.renderer.draw_timed(sim, &self.camera, self.canvas.view(), timer)
    }

    /// Runs a tick, draws it, and waits for both.
    pub fn frame(&mut self, sim: &mut Simulation, timer: &mut Timer) -> Result<()> {
        sim.advance_timed(1, timer)?;
        self.draw(sim, timer)?;
        sim.gpu().wait()
    }

    /// What was last drawn. Waits for the GPU.
    pub fn read(&mut self) -> Result<Picture> {
        self.canvas.read()
    }
}
