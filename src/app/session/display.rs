//! The render thread's side of the window: whether a frame is needed, and the steps that draw and present one.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::{DVec2, UVec2};
use web_time::Instant;
use winit::event::WindowEvent;
use winit::event_loop::EventLoopProxy;
use winit::window::Window;

use crate::Result;
use crate::app::command::WindowCommand;
use crate::app::gui::Gui;
use crate::app::screen::Screen;
use crate::app::throttle::FrameThrottle;
use crate::app::view::View;
use crate::gpu::{Fence, Gpu, Timer};
use crate::render::{Renderer, Style};
use crate::sim::Simulation;

/// One frame may run on the GPU while the next is prepared. More would only add latency.
const MAX_FRAMES_IN_FLIGHT: usize = 1;

/// A surface texture that has been acquired and not yet presented.
pub struct Frame {
    texture: wgpu::SurfaceTexture,
    target: wgpu::TextureView,
}

pub struct Display {
    window: Arc<Window>,
    commands: EventLoopProxy<WindowCommand>,
    screen: Screen,
    throttle: FrameThrottle,
    renderer: Renderer,
    /// `None` when the window runs with `--no-panel`.
    gui: Option<Gui>,
    frames_in_flight: VecDeque<Fence>,
    /// Whether the main thread has reported the window as covered, minimized or unmapped.
    is_hidden: bool,
    needs_redraw: bool,
    title: String,
}

impl Display {
    pub fn new(
        window: Arc<Window>,
        commands: EventLoopProxy<WindowCommand>,
        screen: Screen,
        sim: &Simulation,
        has_gui: bool,
    ) -> Result<Self> {
        Ok(Self {
            throttle: FrameThrottle::default(),
            renderer: Renderer::new(sim, screen.format())?,
            gui: has_gui.then(|| Gui::new(screen.gpu(), window.clone(), screen.format())),
            frames_in_flight: VecDeque::new(),
            is_hidden: false,
            needs_redraw: true,
            title: String::new(),
            window,
            commands,
            screen,
        })
    }

    pub fn scale_factor(&self) -> f64 {
        self.window.scale_factor()
    }

    /// Takes the window's new size, and returns the size of the frames.
    pub fn resize(&mut self, window_size: UVec2) -> UVec2 {
        self.screen.resize(window_size)
    }

    /// The title must change whenever `has_unsaved_work` does.
    pub fn set_status(&mut self, title: String, has_unsaved_work: bool) {
        if title != self.title {
            self.title = title.clone();
            self.send(WindowCommand::SetStatus { title, has_unsaved_work });
        }
    }

    pub fn toggle_full_screen(&self) {
        self.send(WindowCommand::ToggleFullScreen);
    }

    fn send(&self, command: WindowCommand) {
        // Sending fails only when the window is closing.
        _ = self.commands.send_event(command);
    }

    pub fn set_hidden(&mut self, is_hidden: bool) {
        self.is_hidden = is_hidden;
    }

    pub fn is_visible(&self, view: &View) -> bool {
        !self.is_hidden && !self.throttle.is_stalled() && view.camera.size().min_element() > 0
    }

    pub fn can_draw(&self, view: &View) -> bool {
        self.is_visible(view) && self.throttle.wants_frame()
    }

    /// Whether the compositor has yet to ask for the next frame.
    pub fn is_throttled(&self) -> bool {
        !self.throttle.wants_frame()
    }

    /// Whether the compositor has asked for no frame for so long that the window must be hidden.
    pub fn is_stalled(&self) -> bool {
        self.throttle.is_stalled()
    }

    /// Passes an event to the throttle. Returns whether it was a frame callback, which needs no other handling.
    pub fn consume_frame_callback(&mut self, time: Instant, event: &WindowEvent) -> bool {
        self.throttle.handle_event(time, event)
    }

    pub fn has_gui(&self) -> bool {
        self.gui.is_some()
    }

    pub fn gui_wants_keys(&self) -> bool {
        self.gui.as_ref().is_some_and(Gui::wants_keys)
    }

    pub fn gui_covers(&self, pixel: DVec2) -> bool {
        self.gui.as_ref().is_some_and(|gui| gui.covers(pixel))
    }

    /// When the GUI wants its next repaint, for an animation or a tooltip.
    pub fn next_gui_repaint(&self) -> Option<Instant> {
        self.gui.as_ref().and_then(Gui::next_repaint)
    }

    pub fn send_to_gui(&mut self, event: &WindowEvent) {
        if let Some(gui) = &mut self.gui {
            gui.handle_event(event);
            self.needs_redraw = true;
        }
    }

    pub fn needs_redraw(&self) -> bool {
        self.needs_redraw
    }

    pub fn request_redraw(&mut self) {
        self.needs_redraw = true;
    }

    pub fn request_redraw_if(&mut self, condition: bool) {
        self.needs_redraw |= condition;
    }

    /// The view's style. The selected ball is marked only if there is a GUI.
    pub fn style(&self, view: &View) -> Style {
        let style = view.style();
        Style { selected: style.selected.filter(|_| self.has_gui()), ..style }
    }

    /// Acquires the next frame. If the surface has none to give, this waits for the GPU and requests another redraw.
    pub fn begin_frame(&mut self, gpu: &Gpu, has_gpu_to_itself: bool) -> Result<Option<Frame>> {
        self.needs_redraw = false;
        match self.screen.acquire(has_gpu_to_itself) {
            Ok(Some(texture)) => {
                let view = wgpu::TextureViewDescriptor { format: Some(self.screen.format()), ..Default::default() };
                Ok(Some(Frame { target: texture.texture.create_view(&view), texture }))
            }
            skipped => {
                self.needs_redraw = true;
                gpu.wait().and(skipped.map(|_| None))
            }
        }
    }

    pub fn draw_world(&mut self, frame: &Frame, sim: &Simulation, view: &View, timer: &mut Timer) -> Result<()> {
        self.renderer.style = self.style(view);
        self.renderer.draw_timed(sim, &view.frame_camera(), &frame.target, timer)
    }

    /// Draws the widgets that `add_widgets` lays out over the world, if there is a GUI.
    pub fn draw_gui(&mut self, gpu: &Gpu, frame: &Frame, size: UVec2, add_widgets: impl FnMut(&mut egui::Ui)) {
        if let Some(gui) = &mut self.gui {
            gui.draw(gpu, &frame.target, size, add_widgets);
        }
    }

    pub fn present(&mut self, gpu: &Gpu, frame: Frame) -> Result<()> {
        self.frames_in_flight.push_back(Fence::new(gpu));
        self.throttle.present(&self.window, || self.screen.present(frame.texture))
    }

    /// Blocks until no more than [`MAX_FRAMES_IN_FLIGHT`] frames are unfinished.
    pub fn wait_for_old_frames(&mut self, gpu: &Gpu) -> Result<()> {
        let excess = self.frames_in_flight.len().saturating_sub(MAX_FRAMES_IN_FLIGHT);
        self.frames_in_flight.drain(..excess).try_for_each(|frame| frame.wait(gpu))
    }
}
