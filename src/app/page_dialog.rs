//! Stands in for dialog.rs in a browser, which has its own ways to choose files and to save them.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use crate::app::action::Choice;
use crate::platform::page;

/// The file to save, if there is one.
pub struct Dialog(Cell<Option<PathBuf>>);

impl Dialog {
    /// The files that the user chooses arrive later, as dropped ones do.
    pub fn open(_near: &Path) -> Self {
        page::choose_files();
        Self(None.into())
    }

    pub fn save(suggestion: &Path) -> Self {
        Self(Some(suggestion.into()).into())
    }

    pub fn poll(&self) -> Option<Choice> {
        Some(self.0.take().map_or(Choice::Cancelled, Choice::File))
    }
}
