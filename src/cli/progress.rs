//! A progress bar, which shows only on a terminal.

use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use super::interrupted;
use crate::bench::Observer;

const STEPS: u64 = 1000;

pub struct Progress(ProgressBar);

impl Progress {
    pub fn new() -> Self {
        Self::with(ProgressBar::no_length())
    }

    /// One of several bars that show together, after a `name` that tells it from the others.
    pub fn among(bars: &MultiProgress, name: &str) -> Self {
        Self::with(bars.add(ProgressBar::no_length().with_prefix(format!("{name} "))))
    }

    fn with(bar: ProgressBar) -> Self {
        let bar = bar.with_finish(ProgressFinish::AndClear);
        bar.set_style(
            ProgressStyle::with_template("{prefix}{spinner} {elapsed} {wide_msg}").unwrap_or_else(|_| bar.style()),
        );
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(500));
        }
        Self(bar)
    }
}

impl Observer for Progress {
    fn progress(&mut self, share: Option<f64>, doing: &str) {
        if let Some(share) = share {
            if self.0.length().is_none() {
                let style = ProgressStyle::with_template("{prefix}{bar:30} {percent}% {elapsed} {wide_msg}");
                self.0.set_style(style.unwrap_or_else(|_| self.0.style()));
                self.0.set_length(STEPS);
            }
            self.0.set_position((share * STEPS as f64) as u64);
        }
        self.0.set_message(doing.to_owned());
    }

    fn should_stop(&self) -> bool {
        interrupted()
    }
}
