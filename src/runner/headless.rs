//! A run without a window.

use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::time::Duration;

use super::timing::time_on;
use super::{Outputs, Painting, Series, Trace};
use crate::sim::{Measurement, Simulation};
use crate::{Error, Result};

/// The target duration of a batch of ticks: short enough to stop promptly, long enough to keep the GPU busy.
const BATCH_TIME: Duration = Duration::from_millis(100);
/// The same where ticks share a pass. A slow device needs this long for enough of them to gain from that.
const FUSED_BATCH_TIME: Duration = Duration::from_millis(400);

/// Runs and times ticks in batches, adapting the batch size to the speed of the device.
#[derive(Debug)]
pub struct Batcher {
    advance: fn(&mut Simulation, u32) -> Result<()>,
    batch_time: Duration,
    batch: u32,
}

impl Batcher {
    /// Reaches the last tick as soon as it can.
    pub fn fastest() -> Self {
        Self { advance: Simulation::advance, batch_time: FUSED_BATCH_TIME, batch: 0 }
    }

    /// Passes over the balls once for each tick, as the window does, so that a load also works the memory.
    #[cfg(feature = "bench")]
    pub fn tick_by_tick() -> Self {
        Self { advance: Simulation::advance_tick_by_tick, batch_time: BATCH_TIME, batch: 0 }
    }

    /// Runs one batch of 1 to `most` ticks. Returns their wall time, including the wait for the GPU.
    pub fn run(&mut self, sim: &mut Simulation, most: u64) -> Result<Duration> {
        let batch = self.batch.max(1);
        let ticks = most.min(batch.into()) as u32;
        let took = time_on(&sim.gpu().clone(), || (self.advance)(sim, ticks)).map_err(|error| match error {
            Error::PastLimit(cause) => Error::PastLimit(format!("at tick {}, {cause}", sim.tick())),
            other => other,
        })?;
        self.batch = ((f64::from(ticks) * self.batch_time.div_duration_f64(took)) as u32).min(batch.saturating_mul(4));
        Ok(took)
    }
}

/// What to run and what to write.
#[derive(Debug)]
pub struct Run {
    /// The number of ticks to run.
    pub ticks: u64,
    /// The series and the trace are sampled at the start, at each multiple of this many ticks, and at the end. Numbered
    /// frames are this far apart too.
    pub every: NonZeroU64,
    /// The statistics, which are written during the run.
    pub series: Option<Series>,
    /// The paths of balls, which are too.
    pub trace: Option<Trace>,
    /// The output files, which are completed when the run ends.
    pub outputs: Outputs,
    /// Colours that replace the balls' own.
    pub painting: Painting,
}

/// How a run went.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    /// The ticks that were run.
    pub ticks: u64,
    /// The total number of substeps in those ticks.
    pub substeps: u64,
    /// The wall time of those ticks, including the wait for the GPU but not sampling or writing.
    pub elapsed: Duration,
    /// The final state.
    pub measurement: Measurement,
}

impl Run {
    /// A run of `ticks` that writes nothing.
    pub fn bare(ticks: u64) -> Self {
        let (outputs, painting) = Default::default();
        Self { ticks, every: NonZeroU64::MIN, series: None, trace: None, outputs, painting }
    }

    /// Runs the ticks and writes the files. `progress` is called with the number of ticks done, and may end the run
    /// early. If the scene exceeds the solver's limit of work, or a recording fails, the files are written up to that
    /// tick and then the run fails.
    pub fn execute(
        mut self,
        sim: &mut Simulation,
        mut progress: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Summary> {
        let every = if self.series.is_none() && self.trace.is_none() { u64::MAX } else { self.every.get() };
        let mut sample = |sim: &mut Simulation| {
            self.series.iter_mut().try_for_each(|series| series.sample(sim))?;
            self.trace.iter_mut().try_for_each(|trace| trace.sample(sim))
        };
        let (mut done, mut batcher, mut elapsed) = (0, Batcher::fastest(), Duration::ZERO);
        let (first_tick, substeps_before) = (sim.tick(), sim.substeps());
        self.painting.apply(sim);
        sample(sim)?;
        let mut recording = self.outputs.record(sim, self.every)?;
        let mut ending = Ok(());
        while done < self.ticks && ending.is_ok() && progress(done).is_continue() {
            match batcher
                .run(sim, (self.ticks - done).min(every - done % every).min(recording.ticks_to_next_frame(sim)))
            {
                Err(error @ Error::PastLimit(_)) => ending = Err(error),
                took => elapsed += took?,
            }
            if sim.tick() - first_tick == done {
                break;
            }
            self.painting.apply(sim);
            ending = Error::first_of([ending, recording.follow(sim)]);
            done = sim.tick() - first_tick;
            if done % every == 0 {
                sample(sim)?;
            }
        }
        if done % every != 0 {
            sample(sim)?;
        }

        let measurement = sim.measure()?;
        let mut written = Vec::from_iter(self.series.map(Series::finish));
        written.extend(self.trace.map(Trace::finish));
        written.push(recording.finish());
        written.push(self.outputs.write(sim));
        Error::first_of(written.into_iter().chain([ending]))?;
        Ok(Summary { ticks: done, substeps: sim.substeps() - substeps_before, elapsed, measurement })
    }
}
