//! The main thread: it opens the window, passes its events on, and changes it when asked.

use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use glam::UVec2;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Fullscreen, Window, WindowId};

use super::hiding::Hiding;
use super::screen::{Screen, create_surface};
use super::session::Session;
use super::{Launch, Request};
use crate::gpu::Gpu;
use crate::render::{Renderer, natural_size};
use crate::sim::Measurement;
use crate::{Error, Result};

/// The most of the monitor that the window takes by default.
const MONITOR_SHARE: f64 = 0.85;

/// Shows the window until it is closed, and returns the state then, once the outputs are written.
pub fn run(launch: Launch) -> Result<Measurement> {
    let mut builder = EventLoop::with_user_event();
    // The menu's Quit would take Cmd+Q, and end the process before anything is written.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let event_loop = builder.build().map_err(no_window)?;
    let mut shell =
        Shell { launch: Some(launch), proxy: event_loop.create_proxy(), open: Err(no_window("it never started")) };
    let ended = event_loop.run_app(&mut shell);
    let Open { inputs, drawing, gpu, window: _window, .. } = shell.open?;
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
    hiding: Hiding,
    gpu: Gpu,
    inputs: Sender<(Instant, WindowEvent)>,
    drawing: JoinHandle<Result<Measurement>>,
}

impl Open {
    fn pass_on(&self, event: WindowEvent) {
        _ = self.inputs.send((Instant::now(), event));
    }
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
        let size = <[u32; 2]>::from(window.inner_size()).into();
        // Another program may destroy the window at any time. winit would keep the error of a request that then fails,
        // and panic at the next one, before anything is written.
        #[cfg(all(unix, not(target_os = "macos")))]
        winit::platform::x11::register_xlib_error_hook(Box::new(|_, _| true));
        let screen =
            Screen::open(window.clone(), event_loop.owned_display_handle(), &launch.choice, self.proxy.clone())?;
        launch.size.map_or(Ok(()), |size| Renderer::check_size(screen.gpu(), size))?;

        let gpu = screen.gpu().clone();
        let (inputs, received) = channel();
        let (closer, shared) = (Closer(self.proxy.clone()), window.clone());
        let drawing = thread::spawn(move || {
            let closer = closer;
            Session::start(launch, shared, size, screen, closer.0.clone())?.run(&received)
        });
        Ok(Open { hiding: Hiding::new(&window), window, gpu, inputs, drawing })
    }
}

impl ApplicationHandler<Request> for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(launch) = self.launch.take() {
            self.open = self.open(event_loop, launch).inspect_err(|_| event_loop.exit());
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Ok(open) = &mut self.open else { return };
        let event = match event {
            WindowEvent::Occluded(is_covered) => WindowEvent::Occluded(open.hiding.set_covered(is_covered)),
            other => other,
        };
        open.pass_on(event);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Ok(open) = &mut self.open else { return };
        if let Some(is_hidden) = open.hiding.look(&open.window) {
            open.pass_on(WindowEvent::Occluded(is_hidden));
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(open.hiding.next_look()));
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, request: Request) {
        let Ok(open @ Open { window, .. }) = &self.open else { return };
        match request {
            Request::Title(title) => window.set_title(&title),
            Request::ToggleFullScreen => {
                window.set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)))
            }
            Request::Resize(size) => {
                // A size that is granted at once may come with no event.
                let granted = window.request_inner_size(PhysicalSize::new(size.x, size.y));
                let fitting = granted.filter(|granted| granted.width <= size.x && granted.height <= size.y);
                fitting.into_iter().for_each(|granted| open.pass_on(WindowEvent::Resized(granted)));
            }
            Request::Surface(instance, reply) => _ = reply.send(create_surface(&instance, window.clone())),
            Request::Close => event_loop.exit(),
        }
    }
}
