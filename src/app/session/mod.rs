//! A scene in a window: it applies input, submits the ticks that are due, and draws.
//!
//! [`Session`] only coordinates. Each of its parts owns the state of one job and knows nothing of the session.
//!
//! | Module | Has the session's |
//! | --- | --- |
//! | `events`, `actions`, `building` | answers to input |
//! | `frames` | work for one frame, which waits for nothing and uses no file of its own accord |
//! | `thread_loop` | loop on the render thread, which does the waiting |
//! | `files`, `scene_files` | dealings with files and dialogs |

mod actions;
mod building;
mod display;
mod events;
mod files;
mod frames;
mod instruments;
#[cfg(browser)]
mod link;
mod output_files;
mod playback;
mod routing;
mod scene_files;
mod thread_loop;
mod title;

use std::sync::Arc;

use glam::UVec2;
use web_time::Instant;
use winit::event_loop::EventLoopProxy;
use winit::window::Window;

use self::display::Display;
use self::instruments::Instruments;
use self::output_files::OutputFiles;
use self::playback::Playback;
use self::scene_files::{Departure, Errand};
use crate::app::command::WindowCommand;
use crate::app::dialog::Dialog;
use crate::app::filming::Filming;
use crate::app::input::Keyboard;
use crate::app::launch::Launch;
use crate::app::loaded_scene::LoadedScene;
use crate::app::messages::{Message, Messages};
use crate::app::panel::Panel;
use crate::app::pointer::Pointer;
use crate::app::saving::Saver;
use crate::app::screen::Screen;
use crate::app::view::View;
use crate::{Error, Result};

pub struct Session {
    output_files: OutputFiles,
    saver: Saver,
    filming: Filming,
    scene: LoadedScene,
    view: View,
    pointer: Pointer,
    keyboard: Keyboard,
    panel: Panel,
    messages: Messages,
    display: Display,
    instruments: Instruments,
    playback: Playback,
    /// What waits for the user to say what becomes of unsaved work.
    question: Option<Departure>,
    dialog: Option<(Dialog, Errand)>,
    /// Whether the count is to be found once a frame has said so.
    wants_auto_count: bool,
    is_quitting: bool,
}

impl Session {
    pub fn start(
        launch: Launch,
        window: Arc<Window>,
        window_size: UVec2,
        mut screen: Screen,
        commands: EventLoopProxy<WindowCommand>,
    ) -> Result<Self> {
        let Launch { request, start, paused, has_overlay, outputs, framing, has_auto_count, .. } = launch;
        let scene = LoadedScene::new(screen.gpu(), request, start)?;
        let (now, size) = (Instant::now(), screen.resize(window_size));
        Ok(Self {
            output_files: OutputFiles::new(outputs),
            saver: Saver::default(),
            filming: Filming::default(),
            view: View::new(scene.sim.world(), size, window.scale_factor()).framed(scene.sim.world(), &framing),
            pointer: Pointer::new(),
            keyboard: Keyboard::default(),
            panel: Panel::new(crate::platform::expects_touch()),
            messages: Messages::default(),
            display: Display::new(window, commands, screen, &scene.sim, has_overlay)?,
            instruments: Instruments::new(),
            playback: Playback::new(now, paused),
            question: None,
            dialog: None,
            wants_auto_count: has_auto_count,
            is_quitting: false,
            scene,
        })
    }

    /// Whether time passes in the world. It stops while paused and while the window is hidden.
    fn is_running(&self) -> bool {
        !self.playback.is_paused() && self.display.is_visible(&self.view)
    }

    /// Shows an error as a message, so that the scene runs on. Only a device error is returned, and ends the loop.
    fn report(&mut self, outcome: Result<()>) -> Result<()> {
        match outcome {
            Err(error @ Error::Device(_)) => return Err(error),
            Err(error) => self.post(Message::error(error)),
            Ok(()) => {}
        }
        Ok(())
    }

    fn post(&mut self, message: Message) {
        self.messages.post(message);
        self.display.request_redraw();
    }

    fn make_room_for_panel(&mut self) {
        let taken = self.display.has_gui().then(|| self.panel.room(&self.view));
        self.view.make_room(taken.unwrap_or_default());
    }
}
