//! Timing work on a GPU by the wall clock.

use std::time::Duration;

use web_time::Instant;

use crate::Result;
use crate::gpu::Gpu;

/// The wall time of `work`, from an idle device until it is idle again.
pub fn time_on(gpu: &Gpu, work: impl FnOnce() -> Result<()>) -> Result<Duration> {
    gpu.wait()?;
    let start = Instant::now();
    work()?;
    gpu.wait().map(|()| start.elapsed())
}
