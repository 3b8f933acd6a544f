//! A window that only shows the pictures and the figures that it is given, for watching other work.
//!
//! It draws only when told to, and waits until that is done, so it never competes with work that is being timed.

use std::sync::mpsc::TryRecvError;

use egui::{Color32, ColorImage, RichText, TextureHandle, TextureOptions};
use glam::UVec2;
use winit::event::WindowEvent;
use winit::keyboard::{Key, NamedKey};

use crate::Result;
use crate::app::command::WindowCommand;
use crate::app::gui::Gui;
use crate::app::input::TimedEvent;
use crate::app::throttle::FrameThrottle;
use crate::app::window::{self, Opened, Request};
use crate::files::Picture;
use crate::gpu::Choice;

const DEFAULT_SIZE: UVec2 = UVec2::new(960, 540);
const BOX_WIDTH: f32 = 520.0;

/// What to write over a picture.
#[derive(Clone, Debug, Default)]
pub struct Caption {
    /// What is being watched. It is also the window's title.
    pub title: String,
    /// The figures, a line each.
    pub lines: Vec<String>,
    /// The fraction that is done, where that is known.
    pub share: Option<f64>,
}

/// An open window for watching.
pub struct Monitor {
    opened: Opened,
    gui: Gui,
    throttle: FrameThrottle,
    texture: Option<TextureHandle>,
    /// The size of its frames, in physical pixels.
    size: UVec2,
    is_hidden: bool,
    is_closed: bool,
}

impl Monitor {
    /// Runs `work` on a second thread, with a window that stays open until it returns. `remedy` says what to do if
    /// there is no display.
    pub fn during<T: Send>(remedy: &'static str, work: impl FnOnce(Self) -> Result<T> + Send) -> Result<T> {
        // The watched GPU may have no display, so the window takes any that can draw on it.
        let choice = Choice::default();
        let request = Request { choice: &choice, size: None, default_size: &|most| DEFAULT_SIZE.min(most), remedy };
        window::show(request, |mut opened| {
            let gui = Gui::new(opened.screen.gpu(), opened.window.clone(), opened.screen.format());
            let (size, throttle) = (opened.screen.resize(opened.size), FrameThrottle::default());
            work(Self { opened, gui, throttle, texture: None, size, is_hidden: false, is_closed: false })
        })
    }

    /// Whether the user has asked to close the window.
    pub fn is_closed(&mut self) -> bool {
        self.take_events();
        self.is_closed
    }

    /// The size of picture that fills the window, or `None` if nothing can be shown now.
    pub fn size(&mut self) -> Option<UVec2> {
        let is_seen = !self.is_closed() && !self.is_hidden && self.throttle.wants_frame();
        Some(self.size).filter(|size| is_seen && size.min_element() > 0)
    }

    fn take_events(&mut self) {
        loop {
            let TimedEvent { time, event } = match self.opened.events.try_recv() {
                Ok(event) => event,
                Err(error) => return self.is_closed |= error == TryRecvError::Disconnected,
            };
            self.throttle.handle_event(time, &event);
            match event {
                WindowEvent::CloseRequested | WindowEvent::Destroyed => self.is_closed = true,
                WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if event.state.is_pressed() => {
                    let key = event.logical_key.as_ref();
                    self.is_closed |= matches!(key, Key::Named(NamedKey::Escape) | Key::Character("q" | "Q"));
                }
                WindowEvent::Resized(size) => {
                    self.size = self.opened.screen.resize(UVec2::new(size.width, size.height))
                }
                WindowEvent::Occluded(is_hidden) => self.is_hidden = is_hidden,
                _ => {}
            }
        }
    }

    /// Shows the picture, or black, under the caption. The window's GPU is idle again when this returns.
    pub fn show(&mut self, picture: Option<&Picture>, caption: &Caption) -> Result<()> {
        let Self { opened: Opened { window, screen, commands, .. }, gui, throttle, texture, size, .. } = self;
        let Some(frame) = screen.acquire(true)? else { return Ok(()) };
        let (gpu, target) = (screen.gpu().clone(), frame.texture.create_view(&Default::default()));
        gui.draw(&gpu, &target, *size, |ui| {
            *texture = picture.map(|picture| {
                let image = ColorImage::from_rgb(
                    picture.size.to_array().map(|side| side as usize),
                    picture.pixels.as_flattened(),
                );
                ui.ctx().load_texture("the work", image, TextureOptions::NEAREST)
            });
            lay_out(ui, texture.as_ref(), caption);
        });
        throttle.present(window, || screen.present(frame))?;
        _ = commands.send_event(WindowCommand::SetStatus { title: caption.title.clone(), has_unsaved_work: false });
        gpu.wait()
    }
}

fn lay_out(ui: &mut egui::Ui, picture: Option<&TextureHandle>, caption: &Caption) {
    let (whole, all_of_it) = (ui.max_rect(), egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0)));
    ui.painter().rect_filled(whole, 0.0, Color32::BLACK);
    if let Some(picture) = picture {
        ui.painter().image(picture.id(), whole, all_of_it, Color32::WHITE);
    }
    let frame = egui::Frame::new().fill(Color32::BLACK).corner_radius(6).inner_margin(12).outer_margin(12);
    frame.show(ui, |ui| {
        ui.set_width(BOX_WIDTH.min(ui.available_width()).max(0.0));
        ui.label(&caption.title);
        for line in &caption.lines {
            ui.label(RichText::new(line).size(20.0).color(Color32::WHITE));
        }
        if let Some(share) = caption.share {
            ui.add(egui::ProgressBar::new(share as f32).show_percentage());
        }
        ui.weak("Esc stops, and keeps what was measured");
    });
}
