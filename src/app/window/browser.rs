//! The window in a browser, which is the page's canvas. Events arrive whenever the session waits.

use std::path::PathBuf;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use glam::{IVec2, UVec2};
use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop, OwnedDisplayHandle};
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::{Window, WindowId};

use super::{Opened, Request, toggle_full_screen};
use crate::app::command::WindowCommand;
use crate::app::input::TimedEvent;
use crate::app::screen::{Screen, create_surface};
use crate::platform::{self, page};
use crate::{Error, Result};

const POLL_INTERVAL: Duration = Duration::from_millis(10);

static EVENTS: OnceLock<Sender<TimedEvent>> = OnceLock::new();

fn forward(event: WindowEvent) {
    EVENTS.get().map(|events| events.send(TimedEvent { time: Instant::now(), event }));
    platform::wake();
}

/// Has the session open a file that is on the page's disk.
pub fn open_file(path: PathBuf) {
    forward(WindowEvent::DroppedFile(path));
}

/// The canvas's size in physical pixels. Where Chromium emulates a phone, the size that it has `reported` leaves out the
/// pixel ratio, which the pointer's positions have.
fn true_size(window: &Window, reported: PhysicalSize<u32>) -> UVec2 {
    let (canvas, scale) = (page::canvas(), window.scale_factor());
    let laid_out = IVec2::new(canvas.client_width(), canvas.client_height()).as_dvec2() * scale;
    let reported = UVec2::new(reported.width, reported.height);
    if laid_out.abs_diff_eq(reported.as_dvec2(), scale + 1.0) { reported } else { laid_out.round().as_uvec2() }
}

fn no_canvas(cause: impl ToString) -> Error {
    Error::Unavailable(format!("cannot draw in the page: {}", cause.to_string()))
}

/// Takes over the page's canvas, and runs `render`. A page does so only once.
pub fn show<T>(request: Request, render: impl FnOnce(Opened) -> Result<T>) -> Result<T> {
    let event_loop = EventLoop::with_user_event().build().map_err(no_canvas)?;
    let (commands, (sender, events), (opened, opening)) = (event_loop.create_proxy(), channel(), channel());
    EVENTS.get_or_init(|| sender);
    event_loop.spawn_app(Handler { window: None, opened });
    let (window, display) = loop {
        match opening.try_recv() {
            Ok(outcome) => break outcome?,
            Err(_) => platform::nap(POLL_INTERVAL),
        }
    };
    let screen = Screen::open(window.clone(), display, request.choice, commands.clone())?;
    // A page that has not been laid out has no size yet.
    let size = || true_size(&window, window.inner_size());
    while size().min_element() == 0 {
        platform::nap(POLL_INTERVAL);
    }
    render(Opened { size: size(), window, screen, commands, events })
}

/// The handler of winit's event loop.
struct Handler {
    window: Option<Arc<Window>>,
    opened: Sender<Result<(Arc<Window>, OwnedDisplayHandle)>>,
}

impl ApplicationHandler<WindowCommand> for Handler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_none() {
            let attributes = Window::default_attributes().with_canvas(Some(page::canvas()));
            let made = event_loop.create_window(attributes).map(Arc::new).map_err(no_canvas);
            self.window = made.as_ref().ok().cloned();
            _ = self.opened.send(made.map(|window| (window, event_loop.owned_display_handle())));
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        forward(match (event, &self.window) {
            (WindowEvent::Resized(size), Some(window)) => {
                WindowEvent::Resized(true_size(window, size).to_array().into())
            }
            (other, _) => other,
        });
    }

    fn user_event(&mut self, _: &ActiveEventLoop, command: WindowCommand) {
        let Some(window) = &self.window else { return };
        match command {
            WindowCommand::SetStatus { title, has_unsaved_work } => page::show_status(&title, has_unsaved_work),
            WindowCommand::ToggleFullScreen => toggle_full_screen(window),
            WindowCommand::CreateSurface { instance, reply } => {
                _ = reply.send(create_surface(&instance, window.clone()));
            }
            // The canvas always fills the page, and the browser stretches smaller frames over it.
            WindowCommand::Resize(_) | WindowCommand::Close => {}
        }
    }
}
