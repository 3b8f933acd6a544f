//! Benchmarks, stress tests and their reports. docs/benchmarks.md gives the method.

mod capacity;
mod checks;
mod compare;
mod copy;
mod export;
mod machine;
mod proof;
pub mod report;
mod sampling;
mod sensors;
mod soak;
pub mod stats;
mod suite;
mod timing;
mod witnesses;
mod workloads;

pub use capacity::Search;
pub use compare::Comparison;
pub use export::{Presentable, ReportFiles, table, terminal_text};
pub use sampling::{Effort, Samples};
pub use soak::{DEFAULT_CARD_SHARE, DEFAULT_HOST_SHARE, Soak};
pub use suite::{Bench, Plan};
pub use timing::{Timing, Trials};
pub use workloads::{SUITE, WORKLOADS, Workload};

use crate::sim::Simulation;
use crate::{Error, Result};

/// Follows a long measurement, and may end it early. `()` does neither.
pub trait Observer {
    /// Hears what share of the whole is done, where that is known, and what is being done now.
    fn progress(&mut self, _share: Option<f64>, _doing: &str) {}

    /// Asked between samples. Once it is true, the measurement ends with what it has.
    fn should_stop(&self) -> bool {
        false
    }

    /// Sees a soak's balls at the start of each round, counted from 0. A test can inject a fault here.
    fn round_started(&mut self, _round: u64, _sim: &Simulation) {}
}

impl Observer for () {}

fn go_on(observer: &dyn Observer) -> Result<()> {
    if observer.should_stop() { Err(Error::Interrupted) } else { Ok(()) }
}
