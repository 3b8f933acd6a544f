//! Opening and saving scenes, and asking before unsaved work is left behind.

use std::path::{Path, PathBuf};

use super::Session;
use crate::app::action::{Answer, Choice};
use crate::app::dialog::Dialog;
use crate::app::loaded_scene::Balls;
use crate::app::messages::Message;
use crate::files::{Destination, extension};
use crate::runner::SceneRequest;
use crate::{Error, Result};

const NO_DIALOG: &str = "no file dialog can be shown (on Linux it takes xdg-desktop-portal or zenity)";

/// A way to leave the scene that is running.
#[derive(Debug)]
pub enum Departure {
    Quit,
    Open(SceneRequest),
    /// Its file has changed on disk.
    Reload,
}

impl Departure {
    /// The end of the question "Save what you built before".
    pub fn gerund(&self) -> String {
        match self {
            Self::Quit => "quitting".into(),
            Self::Open(request) => format!("opening {}", request.name()),
            Self::Reload => "reloading the file, which has changed".into(),
        }
    }
}

/// What the file in a dialog is chosen for.
#[derive(Debug)]
pub enum Errand {
    Open,
    Save { balls: Balls, then: Option<Departure> },
}

impl Session {
    /// Leaves the scene, or asks first if that would lose work.
    pub(super) fn leave(&mut self, departure: Departure) -> Result<()> {
        self.finish_building()?;
        let is_quitting = matches!(departure, Departure::Quit);
        if self.scene.history().is_saved() || (is_quitting && self.output_files.keeps_the_scene()) {
            return self.depart(departure);
        }
        if self.display.has_gui() && self.display.is_visible(&self.view) {
            self.question = Some(departure);
            self.display.request_redraw();
            return Ok(());
        }
        // Nobody would see the question. A failure to save must not keep the program from ending.
        let saved = self.save_numbered(self.scene.balls_to_save()).map(drop);
        if saved.is_ok() || is_quitting { self.depart(departure).and(saved) } else { saved }
    }

    fn depart(&mut self, departure: Departure) -> Result<()> {
        self.question = None;
        let request = match departure {
            Departure::Open(request) => request,
            Departure::Reload => self.scene.request.clone(),
            Departure::Quit => {
                self.is_quitting = true;
                return Ok(());
            }
        };
        self.replace_scene(|scene| scene.open(request))
    }

    pub(super) fn answer(&mut self, answer: Answer) -> Result<()> {
        match (self.question.take(), answer) {
            (then @ Some(_), Answer::Save) => {
                self.choose_file(Errand::Save { balls: self.scene.balls_to_save(), then })
            }
            (Some(departure), Answer::Discard) => self.depart(departure)?,
            _ => {}
        }
        Ok(())
    }

    pub(super) fn choose_file(&mut self, errand: Errand) {
        if self.dialog.is_some() {
            return self.post(Message::notice("A file dialog is already open."));
        }
        let source = &self.scene.request.source;
        let dialog = match errand {
            Errand::Open => Dialog::open(source),
            Errand::Save { .. } => Dialog::save(&source.with_extension("toml")),
        };
        self.dialog = Some((dialog, errand));
    }

    /// Acts on the choice in the file dialog, once it is made.
    pub(super) fn poll_dialog(&mut self) -> Result<()> {
        let Some(choice) = self.dialog.as_ref().and_then(|(dialog, _)| dialog.poll()) else { return Ok(()) };
        let Some((_, errand)) = self.dialog.take() else { return Ok(()) };
        match (choice, errand) {
            (Choice::Cancelled, _) => Ok(()),
            (Choice::File(path), Errand::Open) => self.leave(Departure::Open(SceneRequest::named(path))),
            (Choice::Unavailable, Errand::Open) => {
                Err(Error::Unavailable(format!("{NO_DIALOG}; drop a file on the window, or run `ballstorm FILE`")))
            }
            (Choice::File(path), Errand::Save { balls, then }) => {
                self.save_scene(&with_toml_extension(path)?, balls)?;
                then.map_or(Ok(()), |departure| self.depart(departure))
            }
            (Choice::Unavailable, Errand::Save { balls, then }) => {
                let path = self.save_numbered(balls)?;
                let outcome = then.map_or(Ok(()), |departure| self.depart(departure));
                self.post(Message::error(format!("{NO_DIALOG}, so the scene is saved as {}", path.display())));
                outcome
            }
        }
    }

    fn save_scene(&mut self, path: &Path, balls: Balls) -> Result<()> {
        self.finish_building()?;
        let which = match self.scene.save(path, balls)? {
            Balls::Starting => "as they start",
            Balls::Current => "as they are now",
        };
        self.post(Message::notice(format!("Saved {}, with the balls {which}", path.display())));
        Ok(())
    }

    /// Saves the scene under a numbered name that no file has, and returns that.
    fn save_numbered(&mut self, balls: Balls) -> Result<PathBuf> {
        // An empty file takes the name first, since the scene may need it to name a CSV file.
        let path = Destination::numbered("ballstorm.toml").draft()?.commit_numbered()?;
        let saved = self.save_scene(&path, balls);
        if path.metadata().is_ok_and(|file| file.len() == 0) {
            _ = std::fs::remove_file(&path);
        }
        saved.map(|()| path)
    }
}

/// Adds the extension that some dialogs leave out. They have then not asked before replacing the file of that name.
fn with_toml_extension(mut path: PathBuf) -> Result<PathBuf> {
    if extension(&path) != "toml" && path.add_extension("toml") && path.exists() {
        return Err(Error::at(path.display(), "it already exists; to replace it, choose it by its whole name"));
    }
    Ok(path)
}
