//! The system's file dialogs. Each is shown by a thread of its own, so that the world runs on.

use std::path::Path;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::{Duration, Instant};

use rfd::{AsyncFileDialog, FileHandle};

use crate::app::action::Choice;

/// rfd gives the same answer for a dialog that was cancelled as for one that could not be shown. Nobody cancels as
/// quickly as this.
const QUICKEST_CANCEL: Duration = Duration::from_millis(700);

#[derive(Debug)]
pub struct Dialog(Receiver<Choice>);

impl Dialog {
    /// Asks for a file to open, starting in the folder of `near`.
    pub fn open(near: &Path) -> Self {
        let dialog = beside(near).set_title("Open").add_filter("Scenes and snapshots", &["toml", "csv", "tsv", "snap"]);
        Self::show(move || pollster::block_on(dialog.pick_file()))
    }

    /// Asks where to save a scene.
    pub fn save(suggestion: &Path) -> Self {
        let name = suggestion.file_name().unwrap_or_default().to_string_lossy();
        let dialog =
            beside(suggestion).set_title("Save as a scene").add_filter("Scenes", &["toml"]).set_file_name(name);
        Self::show(move || pollster::block_on(dialog.save_file()))
    }

    fn show(ask: impl FnOnce() -> Option<FileHandle> + Send + 'static) -> Self {
        let (sender, receiver) = channel();
        std::thread::spawn(move || {
            let start = Instant::now();
            sender.send(match ask() {
                Some(file) => Choice::File(file.path().into()),
                None if start.elapsed() < QUICKEST_CANCEL => Choice::Unavailable,
                None => Choice::Cancelled,
            })
        });
        Self(receiver)
    }

    /// The user's choice, once it is made.
    pub fn poll(&self) -> Option<Choice> {
        match self.0.try_recv() {
            Err(TryRecvError::Disconnected) => Some(Choice::Unavailable),
            received => received.ok(),
        }
    }
}

fn beside(file: &Path) -> AsyncFileDialog {
    let file = std::path::absolute(file).unwrap_or_default();
    file.parent()
        .into_iter()
        .filter(|folder| folder.is_dir())
        .fold(AsyncFileDialog::new(), AsyncFileDialog::set_directory)
}
