//! The main thread: it opens the window, passes its events on, and changes it when asked.

use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use glam::UVec2;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy};
use winit::window::{Fullscreen, Window, WindowId};

use super::screen::Screen;
use super::session::Session;
use super::{Launch, Request};
use crate::gpu::Gpu;
use crate::render::natural_size;
use crate::sim::Measurement;
use crate::{Error, Result};

/// The most of the monitor that the window takes by default.
const MONITOR_SHARE: f64 = 0.85;

/// Shows the window until it is closed, and returns the state then, once the outputs are written.
pub fn run(launch: Launch) -> Result<Measurement> {
    let event_loop = EventLoop::with_user_event().build().map_err(no_window)?;
    let mut shell =
        Shell { launch: Some(launch), proxy: event_loop.create_proxy(), open: Err(no_window("it never started")) };
    let ended = event_loop.run_app(&mut shell);
    let Open { inputs, drawing, gpu, window: _window } = shell.open?;
    drop(inputs);
    // egui panics if the device is lost in the middle of a frame.
    let end = drawing.join().unwrap_or_else(|panic| gpu.check().map(|()| std::panic::resume_unwind(panic)))?;
    if let Err(error) = ended {
        log::warn!("the display went away: {error}");
    }
    Ok(end)
}

fn no_window(cause: impl ToString) -> Error {
    // winit starts its message with a place in its own source.
    let cause = cause.to_string();
    let cause = cause.rsplit(": ").next().unwrap_or_default().trim_end_matches('.');
    Error::Unavailable(format!(
        "cannot open a window: {cause}; without a display, use `ballstorm run --out picture.png`"
    ))
}

struct Open {
    window: Arc<Window>,
    gpu: Gpu,
    inputs: Sender<(Instant, WindowEvent)>,
    drawing: JoinHandle<Result<Measurement>>,
}

struct Shell {
    launch: Option<Launch>,
    proxy: EventLoopProxy<Request>,
    open: Result<Open>,
}

/// Closes the window when the drawing thread ends, however it does.
struct Closer(EventLoopProxy<Request>);

impl Drop for Closer {
    fn drop(&mut self) {
        _ = self.0.send_event(Request::Close);
    }
}

impl Shell {
    fn open(&self, event_loop: &ActiveEventLoop, launch: Launch) -> Result<Open> {
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let (room, scale) = monitor.map_or((UVec2::new(1600, 900), 1.0), |monitor| {
            (<[u32; 2]>::from(monitor.size()).into(), monitor.scale_factor())
        });
        let room = (room.as_dvec2() * MONITOR_SHARE / scale).as_uvec2();
        let size =
            launch.size.unwrap_or_else(|| (natural_size(launch.start.world(), room).as_dvec2() * scale).as_uvec2());
        let attributes =
            Window::default_attributes().with_title("ballstorm").with_inner_size(PhysicalSize::new(size.x, size.y));
        let window = Arc::new(event_loop.create_window(attributes).map_err(no_window)?);
        let screen = Screen::open(window.clone(), event_loop.owned_display_handle(), &launch.choice)?;

        let gpu = screen.gpu().clone();
        let (inputs, received) = channel();
        let (closer, shared) = (Closer(self.proxy.clone()), window.clone());
        let drawing = thread::spawn(move || {
            let closer = closer;
            Session::start(launch, shared, screen, closer.0.clone())?.run(&received)
        });
        Ok(Open { window, gpu, inputs, drawing })
    }
}

impl ApplicationHandler<Request> for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(launch) = self.launch.take() {
            self.open = self.open(event_loop, launch).inspect_err(|_| event_loop.exit());
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Ok(open) = &self.open {
            _ = open.inputs.send((Instant::now(), event));
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, request: Request) {
        let Ok(Open { window, .. }) = &self.open else { return };
        match request {
            Request::Title(title) => window.set_title(&title),
            Request::ToggleFullScreen => {
                window.set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)))
            }
            Request::Close => event_loop.exit(),
        }
    }
}
