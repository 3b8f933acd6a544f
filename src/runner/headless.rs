//! A run without a window.

use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::time::Duration;

use super::{Outputs, Recording, Series};
use crate::sim::{Measurement, Simulation};
use crate::{Error, Result};

/// Ticks go in batches of about this long: short enough to stop promptly, long enough to keep the GPU busy.
const BATCH_TIME: Duration = Duration::from_millis(100);

/// Runs and times ticks, in batches that it sizes to the device.
#[derive(Debug, Default)]
pub struct Batcher {
    batch: u32,
}

impl Batcher {
    /// Runs from 1 to `most` ticks. Returns their wall time, with the GPU waited for.
    pub fn run(&mut self, sim: &mut Simulation, most: u64) -> Result<Duration> {
        let batch = self.batch.max(1);
        let ticks = most.min(batch.into()) as u32;
        let took = sim.gpu().clone().time(|| sim.advance(ticks))?;
        self.batch = ((f64::from(ticks) * BATCH_TIME.div_duration_f64(took)) as u32).min(batch.saturating_mul(4));
        Ok(took)
    }
}

/// What to run and what to write.
#[derive(Debug)]
pub struct Run {
    /// How many more ticks.
    pub ticks: u64,
    /// The series are sampled at the start, at each multiple of this many ticks, and at the end.
    pub every: NonZeroU64,
    /// Written along the way.
    pub series: Vec<Series>,
    /// Written at the end.
    pub outputs: Outputs,
}

/// How a run went.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    /// The ticks that were run.
    pub ticks: u64,
    /// Their substeps, in all.
    pub substeps: u64,
    /// Their wall time, with the wait for the GPU, and without sampling and writing.
    pub elapsed: Duration,
    /// The final state.
    pub measurement: Measurement,
}

impl Run {
    /// Runs the ticks and writes the files. `progress` hears how many are done, and may end the run early. A scene
    /// that goes past the limit of work fails, but only after the files have been written as far as it got.
    pub fn execute(
        mut self,
        sim: &mut Simulation,
        mut progress: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Summary> {
        let every = if self.series.is_empty() { u64::MAX } else { self.every.get() };
        let mut sample = |sim: &mut Simulation| self.series.iter_mut().try_for_each(|series| series.sample(sim));
        let (mut done, mut batcher, mut elapsed) = (0, Batcher::default(), Duration::ZERO);
        let (first_tick, substeps_before) = (sim.tick(), sim.substeps());
        sample(sim)?;
        let mut recording = self.outputs.record(sim)?;
        let frame = if recording.is_some() { Recording::TICKS_PER_FRAME } else { u64::MAX };
        let mut ending = Ok(());
        while done < self.ticks && ending.is_ok() && progress(done).is_continue() {
            match batcher.run(sim, (self.ticks - done).min(every - done % every).min(frame - done % frame)) {
                Err(Error::PastLimit(cause)) => {
                    ending = Err(Error::PastLimit(format!("at tick {}, {cause}", sim.tick())))
                }
                took => elapsed += took?,
            }
            if sim.tick() - first_tick == done {
                break;
            }
            recording.iter_mut().try_for_each(|recording| recording.follow(sim))?;
            done = sim.tick() - first_tick;
            if done % every == 0 {
                sample(sim)?;
            }
        }
        if done % every != 0 {
            sample(sim)?;
        }

        let measurement = sim.measure()?;
        let mut written: Vec<_> = self.series.into_iter().map(Series::finish).collect();
        written.extend(recording.map(Recording::finish));
        written.push(self.outputs.write(sim));
        Error::first_of(written.into_iter().chain([ending]))?;
        Ok(Summary { ticks: done, substeps: sim.substeps() - substeps_before, elapsed, measurement })
    }
}
