//! Benchmarks, stress tests and their reports. docs/measuring.md describes the method.

mod capacity;
#[cfg(not(browser))]
mod cards;
mod checks;
mod compare;
mod copy;
mod drift;
mod ending;
mod export;
mod machine;
mod operations;
mod pictures;
mod reference_balls;
mod references;
pub mod report;
mod rig;
mod sampling;
#[cfg(not(browser))]
mod sensors;
mod shelf;
#[cfg(not(browser))]
mod soak;
#[cfg(not(browser))]
mod soaks;
pub mod stats;
mod suite;
mod timing;
mod work_checks;
mod workloads;

pub use capacity::Search;
#[cfg(not(browser))]
pub use cards::one_per_gpu;
pub use compare::Comparison;
pub use ending::Ending;
pub use export::{Presentable, ReportFiles, table, terminal_text};
pub use rig::Timing;
pub use sampling::{Effort, Samples};
#[cfg(not(browser))]
pub use soak::{DEFAULT_CARD_SHARE, DEFAULT_HOST_SHARE, Soak};
#[cfg(not(browser))]
pub use soaks::{Load, soak_together};
pub use suite::{Bench, Plan};
pub use timing::Trials;
pub use workloads::{SUITE, WORKLOADS, Workload};

use glam::UVec2;

use crate::files::Picture;
use crate::sim::Simulation;
use crate::{Error, Result};

/// Receives the progress of a long measurement, and may end it early. `()` does neither.
pub trait Observer {
    /// Receives the fraction that is done, where that is known, and a description of the current step.
    fn progress(&mut self, _share: Option<f64>, _doing: &str) {}

    /// Polled between samples. Once it returns true, the measurement ends with the results so far.
    fn should_stop(&self) -> bool {
        false
    }

    /// Called at the start of each round of a soak, counted from 0. A test can inject a fault here.
    fn round_started(&mut self, _round: u64, _sim: &Simulation) {}

    /// Polled between timed parts. If it returns a size, [`Self::show`] follows with a picture of that size.
    fn wants_picture(&self) -> Option<UVec2> {
        None
    }

    /// Receives a picture of the balls, if there are any and it could be drawn, and the latest figures. Nothing is
    /// timed until this returns.
    fn show(&self, _picture: Option<Picture>, _figures: &str) {}
}

impl Observer for () {}

/// Fails with [`Error::Interrupted`] if the observer has asked to stop.
fn check_interrupt(observer: &dyn Observer) -> Result<()> {
    if observer.should_stop() { Err(Error::Interrupted) } else { Ok(()) }
}
