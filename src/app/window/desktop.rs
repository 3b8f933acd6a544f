//! The main thread: it opens the window, forwards its events to the render thread, and runs that
//! thread's [`WindowCommand`]s.

use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::thread::{self, Scope, ScopedJoinHandle};

use glam::UVec2;
use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Window, WindowId};

use super::visibility::Visibility;
use super::{Opened, Request, toggle_full_screen};
use crate::app::command::WindowCommand;
use crate::app::input::TimedEvent;
use crate::app::screen::{Screen, create_surface};
use crate::gpu::Gpu;
use crate::render::Renderer;
use crate::{Error, Result};

/// The largest fraction of the monitor's width and height that the window takes by default.
const MAX_MONITOR_FRACTION: f64 = 0.85;

/// Opens a window, and runs `render` on a second thread. The window closes when that returns.
pub fn show<T: Send>(request: Request, render: impl FnOnce(Opened) -> Result<T> + Send) -> Result<T> {
    let remedy = request.remedy;
    let mut builder = EventLoop::with_user_event();
    // The menu's Quit would take Cmd+Q, and end the process before the outputs are written.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let event_loop = builder.build().map_err(|error| no_window(error, remedy))?;
    thread::scope(|scope| {
        let (proxy, open) = (event_loop.create_proxy(), Err(no_window("it never started", remedy)));
        let mut handler = Handler { request, render: Some(Box::new(render)), scope, proxy, open };
        let ended = event_loop.run_app(&mut handler);
        let OpenWindow { events, render_thread, gpu, window: _window, .. } = handler.open?;
        drop(events);
        // egui panics if the device is lost in the middle of a frame.
        let end =
            render_thread.join().unwrap_or_else(|panic| gpu.check().map(|()| std::panic::resume_unwind(panic)))?;
        if let Err(error) = ended {
            log::warn!("the display went away: {error}");
        }
        Ok(end)
    })
}

fn no_window(cause: impl ToString, remedy: &str) -> Error {
    // winit starts its message with a location in its own source code.
    let cause = cause.to_string();
    let cause = cause.rsplit(": ").next().unwrap_or_default().trim_end_matches('.');
    Error::Unavailable(format!("cannot open a window: {cause}; without a display, {remedy}"))
}

/// The window and the render thread that draws in it.
struct OpenWindow<'scope, T> {
    window: Arc<Window>,
    visibility: Visibility,
    gpu: Gpu,
    events: Sender<TimedEvent>,
    render_thread: ScopedJoinHandle<'scope, Result<T>>,
}

impl<T> OpenWindow<'_, T> {
    fn forward(&self, event: WindowEvent) {
        _ = self.events.send(TimedEvent { time: Instant::now(), event });
    }
}

type Render<'a, T> = Box<dyn FnOnce(Opened) -> Result<T> + Send + 'a>;

/// The handler of winit's event loop.
struct Handler<'scope, 'env, T> {
    request: Request<'scope>,
    /// The render thread's work, until the window is opened for it.
    render: Option<Render<'scope, T>>,
    scope: &'scope Scope<'scope, 'env>,
    proxy: EventLoopProxy<WindowCommand>,
    open: Result<OpenWindow<'scope, T>>,
}

/// Closes the window when the render thread ends, even by a panic.
struct CloseOnDrop(EventLoopProxy<WindowCommand>);

impl Drop for CloseOnDrop {
    fn drop(&mut self) {
        _ = self.0.send_event(WindowCommand::Close);
    }
}

impl<'scope, T: Send + 'scope> Handler<'scope, '_, T> {
    fn open(&self, event_loop: &ActiveEventLoop, render: Render<'scope, T>) -> Result<OpenWindow<'scope, T>> {
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let (monitor_size, scale) = monitor.map_or((UVec2::new(1600, 900), 1.0), |monitor| {
            (<[u32; 2]>::from(monitor.size()).into(), monitor.scale_factor())
        });
        let max_size = (monitor_size.as_dvec2() * MAX_MONITOR_FRACTION / scale).as_uvec2();
        let Request { choice, size: chosen_size, default_size, remedy } = self.request;
        let size = chosen_size.unwrap_or_else(|| (default_size(max_size).as_dvec2() * scale).as_uvec2());
        let attributes =
            Window::default_attributes().with_title("ballstorm").with_inner_size(PhysicalSize::new(size.x, size.y));
        let window = Arc::new(event_loop.create_window(attributes).map_err(|error| no_window(error, remedy))?);
        let size = <[u32; 2]>::from(window.inner_size()).into();
        // Another program may destroy the window at any time. winit would store the error of the X request that then
        // fails, and panic at the next request, before the outputs are written. This hook discards such errors.
        #[cfg(all(unix, not(target_os = "macos")))]
        winit::platform::x11::register_xlib_error_hook(Box::new(|_, _| true));
        let screen = Screen::open(window.clone(), event_loop.owned_display_handle(), choice, self.proxy.clone())?;
        chosen_size.map_or(Ok(()), |size| Renderer::check_size(screen.gpu(), size))?;

        let gpu = screen.gpu().clone();
        let (events, received) = channel();
        let closer = CloseOnDrop(self.proxy.clone());
        let opened = Opened { window: window.clone(), size, screen, commands: self.proxy.clone(), events: received };
        let render_thread = self.scope.spawn(move || {
            let _closer = closer;
            render(opened)
        });
        Ok(OpenWindow { visibility: Visibility::new(&window), window, gpu, events, render_thread })
    }
}

impl<'scope, T: Send + 'scope> ApplicationHandler<WindowCommand> for Handler<'scope, '_, T> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(render) = self.render.take() {
            self.open = self.open(event_loop, render).inspect_err(|_| event_loop.exit());
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Ok(open) = &mut self.open else { return };
        let event = match event {
            WindowEvent::Occluded(is_covered) => WindowEvent::Occluded(open.visibility.set_covered(is_covered)),
            other => other,
        };
        open.forward(event);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Ok(open) = &mut self.open else { return };
        if let Some(is_hidden) = open.visibility.poll(&open.window) {
            open.forward(WindowEvent::Occluded(is_hidden));
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(open.visibility.next_poll()));
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, command: WindowCommand) {
        let Ok(open @ OpenWindow { window, .. }) = &self.open else { return };
        match command {
            WindowCommand::SetStatus { title, .. } => window.set_title(&title),
            WindowCommand::ToggleFullScreen => toggle_full_screen(window),
            WindowCommand::Resize(size) => {
                // winit may send no event for a resize that is granted at once, so one is made here.
                let granted = window.request_inner_size(PhysicalSize::new(size.x, size.y));
                let fitting = granted.filter(|granted| granted.width <= size.x && granted.height <= size.y);
                fitting.into_iter().for_each(|granted| open.forward(WindowEvent::Resized(granted)));
            }
            WindowCommand::CreateSurface { instance, reply } => {
                _ = reply.send(create_surface(&instance, window.clone()))
            }
            WindowCommand::Close => event_loop.exit(),
        }
    }
}
