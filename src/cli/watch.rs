//! `--watch`, which shows a measurement in a window.

use std::cell::{Cell, RefCell};
use std::time::Instant;

use glam::UVec2;

use super::progress::Progress;
use crate::Result;
use crate::app::{Caption, Monitor};
use crate::bench::Observer;
use crate::files::Picture;

/// After a picture, the work gets this many times as long as the picture took.
const WORK_PER_PICTURE: u32 = 4;

/// Runs `measure` with a progress bar and, if `watch` is set, with a window that has this `title`.
pub fn observed<T: Send>(
    watch: bool,
    title: String,
    measure: impl FnOnce(&mut dyn Observer) -> Result<T> + Send,
) -> Result<T> {
    if !watch {
        return measure(&mut Progress::new());
    }
    Monitor::during("leave out --watch", |monitor| {
        let mut watcher = Watcher {
            progress: Progress::new(),
            monitor: RefCell::new(monitor),
            caption: Caption { title, ..Caption::default() },
            asked: Cell::new(Instant::now()),
            next_picture: Cell::new(Some(Instant::now())),
        };
        // The first figures may be seconds away, and until something is drawn a window holds whatever was behind it.
        if watcher.wants_picture().is_some() {
            watcher.show(None, "warming up");
        }
        measure(&mut watcher)
    })
}

struct Watcher {
    progress: Progress,
    monitor: RefCell<Monitor>,
    caption: Caption,
    /// When the last picture was asked for.
    asked: Cell<Instant>,
    /// When the next picture is due, or `None` once the window has failed.
    next_picture: Cell<Option<Instant>>,
}

impl Observer for Watcher {
    fn progress(&mut self, share: Option<f64>, doing: &str) {
        self.progress.progress(share, doing);
        (self.caption.share, self.caption.lines) = (share, vec![doing.into()]);
    }

    fn should_stop(&self) -> bool {
        self.progress.should_stop() || self.monitor.borrow_mut().is_closed()
    }

    fn wants_picture(&self) -> Option<UVec2> {
        self.asked.set(Instant::now());
        self.next_picture.get().filter(|due| *due <= self.asked.get()).and_then(|_| self.monitor.borrow_mut().size())
    }

    fn show(&self, picture: Option<Picture>, figures: &str) {
        let mut caption = self.caption.clone();
        caption.lines.push(figures.into());
        let shown = self.monitor.borrow_mut().show(picture.as_ref(), &caption);
        // A window that fails must not cost the measurement.
        let shown = shown.inspect_err(|error| log::warn!("the window shows no more: {error}"));
        self.next_picture.set(shown.ok().map(|()| Instant::now() + WORK_PER_PICTURE * self.asked.get().elapsed()));
    }
}
