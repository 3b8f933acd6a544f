//! A workload that is set up on the device, so that it can be sampled now and again later.

use std::time::Duration;

use super::pictures::{LiveView, speed};
use super::report::{Illustration, Quality, Stage};
use super::sampling::ms_each;
use super::{Effort, Observer, Samples};
use crate::Result;
use crate::sim::Simulation;

/// The measurements of a workload that passed its checks.
#[derive(Clone, Debug, Default)]
pub struct Timing {
    /// Wall times, including the wait for the GPU.
    pub samples: Samples,
    /// The mean substeps per tick, if balls collide.
    pub substeps: Option<f64>,
    /// The GPU time of each stage in one operation, from a separate run. It is empty if timestamps do not work.
    pub stages: Vec<Stage>,
    /// The accuracy figures that the checks measured.
    pub quality: Quality,
    /// A picture of the balls, if one was taken.
    pub picture: Option<Illustration>,
}

/// An operation, with everything on the device that it needs.
pub trait Work {
    /// Performs the operation `repeats` times, checks that it ran, and returns the wall time without the checks.
    fn run(&mut self, repeats: u32) -> Result<Duration>;

    /// Touches all the memory that a sample uses, as cheaply as it can. While other work ran, that memory left the
    /// caches, and the system may have paged it out.
    fn wake(&mut self) -> Result<()> {
        self.run(1).map(drop)
    }

    /// The balls that it works on, if any.
    fn sim(&self) -> Option<&Simulation>;

    /// Makes the checks that are too costly to follow every sample, and notes what they measured.
    fn check(&mut self, _quality: &mut Quality) -> Result<()> {
        Ok(())
    }
}

/// Work that is warmed up and ready to be sampled.
pub struct Rig {
    work: Box<dyn Work>,
    view: LiveView,
    /// What was found while setting up. Its samples are empty, but say how many operations make one.
    pub found: Timing,
}

impl Rig {
    pub fn new(work: impl Work + 'static, repeats: u32, found: Timing) -> Self {
        Self {
            work: Box::new(work),
            view: LiveView::default(),
            found: Timing { samples: Samples { repeats, ..Samples::default() }, ..found },
        }
    }

    /// Takes all the samples in one go.
    pub fn sample_all(mut self, effort: &Effort, observer: &dyn Observer) -> Result<Timing> {
        let samples = effort.record(observer, self.found.samples.repeats, || self.sample(observer))?;
        self.checked(samples)
    }

    /// Adds a round to the `earlier` samples, which may come from another rig of the same work.
    pub fn sample_round(
        &mut self,
        effort: &Effort,
        observer: &dyn Observer,
        earlier: Option<&Samples>,
    ) -> Result<Timing> {
        let mut samples = earlier.unwrap_or(&self.found.samples).clone();
        if earlier.is_some() {
            self.work.wake()?;
        }
        effort.record_round(observer, &mut samples, || self.sample(observer))?;
        self.checked(samples)
    }

    pub fn sim(&self) -> Option<&Simulation> {
        self.work.sim()
    }

    fn sample(&mut self, observer: &dyn Observer) -> Result<Duration> {
        let repeats = self.found.samples.repeats;
        let took = self.work.run(repeats)?;
        self.view.offer(observer, self.work.sim(), || speed(self.work.sim(), ms_each(took, repeats)));
        Ok(took)
    }

    fn checked(&mut self, samples: Samples) -> Result<Timing> {
        self.work.check(&mut self.found.quality)?;
        Ok(Timing { samples, ..self.found.clone() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Work that takes a second for the first time after each pause, and otherwise 1 ms for each operation.
    struct Forgetful {
        is_warm: bool,
    }

    impl Work for Forgetful {
        fn run(&mut self, repeats: u32) -> Result<Duration> {
            let was_warm = std::mem::replace(&mut self.is_warm, true);
            Ok(Duration::from_millis(if was_warm { repeats.into() } else { 1000 }))
        }

        fn sim(&self) -> Option<&Simulation> {
            None
        }

        fn check(&mut self, _: &mut Quality) -> Result<()> {
            self.is_warm = false;
            Ok(())
        }
    }

    #[test]
    fn the_cold_start_of_a_round_is_not_timed() {
        let effort = Effort { warm_up: Duration::ZERO, budget: Duration::ZERO };
        let mut rig = Rig::new(Forgetful { is_warm: true }, 30, Timing::default());
        let first = rig.sample_round(&effort, &(), None).unwrap().samples;
        assert_eq!(rig.sample_round(&effort, &(), Some(&first)).unwrap().samples.ms, [1.0, 1.0]);
    }
}
