//! Measures the balls on the GPU after each tick or edit, and brings the statistics back to the host.

use wgpu::Buffer;

use super::statistics::{Motions, Statistics, added_up};
use super::tick_plan::Plan;
use crate::Result;
use crate::gpu::{Dispatch, Readback, Recorder};
use crate::sim::contacts::buffers::Buffers;
use crate::sim::contacts::layout::{Activity, Sample};
use crate::sim::contacts::stage::{Stage, StageBuilder, StageOptions, WorkgroupShape};

/// Statistics that have arrived, or are on their way from the GPU.
#[derive(Debug)]
struct PendingStatistics {
    readback: Readback,
    /// While the readback is busy, only the steps and the stiffness are valid, which come from the plan.
    statistics: Statistics,
    samples: usize,
}

impl PendingStatistics {
    /// Waits for the statistics, if they are still on their way.
    fn get(&mut self) -> Result<&mut Statistics> {
        if self.readback.is_busy() {
            let Self { statistics, samples, .. } = self;
            self.readback.take(|bytes: &[u8]| {
                let (activity, rest) = bytes.split_at(size_of::<Activity>());
                let samples = bytemuck::cast_slice(&rest[..*samples * size_of::<Sample>()]);
                *statistics = added_up(statistics, bytemuck::from_bytes(activity), samples);
            })?;
        }
        Ok(&mut self.statistics)
    }
}

/// What the [`StatisticsReader`] holds between ticks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Readings {
    /// The statistics of the last two ticks, the older first.
    pub ticks: [Statistics; 2],
    /// The motions after an edit, if one has followed the last tick.
    pub edit: Option<Motions>,
}

/// Measures the balls, and keeps the statistics of the last two ticks. A tick is planned from the last but one, so that
/// the GPU can work on the last while the host reads and encodes.
#[derive(Debug)]
pub struct StatisticsReader {
    measure: Stage,
    report: Buffer,
    /// The last two ticks, the older first.
    ticks: [PendingStatistics; 2],
    edit: PendingStatistics,
    is_edited: bool,
}

impl StatisticsReader {
    pub fn new(builder: StageBuilder) -> Result<Self> {
        let samples: u32 = builder.buffers.slabs.iter().map(|slab| builder.buffers.samples_for(slab.capacity)).sum();
        let bytes = size_of::<Activity>() as u32 + samples * size_of::<Sample>() as u32;
        let report = builder.gpu.storage::<u8>("the statistics", bytes)?;
        let pending = || {
            Readback::new(builder.gpu, bytes.into()).map(|readback| PendingStatistics {
                readback,
                statistics: Statistics::default(),
                samples: 0,
            })
        };
        let (shape, own) = (WorkgroupShape::on(builder.gpu, 1), [("report", &report)]);
        let measure =
            builder.shaped("statistics", "contacts/plan/statistics", "statistics", shape, StageOptions::buffers(&own));
        Ok(Self { measure, ticks: [pending()?, pending()?], edit: pending()?, report, is_edited: false })
    }

    /// Returns all the statistics, and waits for those that are on their way.
    pub fn readings(&mut self) -> Result<Readings> {
        let ticks = [self.ticks[0].get()?.clone(), self.ticks[1].get()?.clone()];
        Ok(Readings { ticks, edit: self.is_edited.then_some(self.edit.get()?.motions) })
    }

    /// Replaces all the statistics with `readings`. Any that are on their way are waited for and dropped.
    pub fn resume(&mut self, readings: Readings) -> Result<()> {
        self.ticks
            .iter_mut()
            .zip(readings.ticks)
            .try_for_each(|(pending, known)| pending.get().map(|old| *old = known))?;
        self.edit.get()?.motions = readings.edit.unwrap_or_default();
        self.is_edited = readings.edit.is_some();
        Ok(())
    }

    /// Whether [`Self::for_next_tick`] would return at once, and the last tick is done too.
    pub fn is_ready(&self) -> Result<bool> {
        self.ticks.iter().chain([&self.edit]).try_fold(true, |all, pending| Ok(all && pending.readback.has_arrived()?))
    }

    /// Waits for the last tick's statistics. It fails if that tick was never submitted.
    pub fn wait(&mut self) -> Result<()> {
        self.ticks[1].get().map(drop)
    }

    /// The statistics to plan the next tick from: those of the last but one, with the motions after any edit since.
    pub fn for_next_tick(&mut self, small_radius: f32) -> Result<Statistics> {
        if self.is_edited {
            let motions = self.edit.get()?.motions;
            self.ticks.iter_mut().try_for_each(|pending| {
                pending.get().map(|known| (known.motions, known.is_after_edit) = (motions, true))
            })?;
            self.is_edited = false;
        }
        let mut statistics = self.ticks[0].get()?.clone();
        // A ploughing ball stands still until the plan catches up with it, so the newest speed is worth stalling the
        // GPU for.
        if statistics.motions.may_plough(small_radius) || statistics.is_after_edit {
            let newest = self.ticks[1].get()?.rounds.ploughing_speed;
            statistics.rounds.ploughing_speed = statistics.rounds.ploughing_speed.max(newest);
        }
        Ok(statistics)
    }

    /// Records a tick's `work`, followed by a measurement.
    pub fn after_tick<'a>(
        &'a mut self,
        buffers: &'a Buffers,
        plan: &Plan,
        work: impl Iterator<Item = Dispatch<'a>>,
        recorder: &mut Recorder,
    ) {
        self.ticks.swap(0, 1);
        let pending = &mut self.ticks[1];
        (pending.statistics.loads.stiffness_in_substeps, pending.statistics.rounds.steps) =
            (plan.stiffness_in_substeps, plan.steps);
        request(pending, (&self.measure, &self.report), buffers, work, recorder);
    }

    /// Records a measurement of the balls as an edit has left them.
    pub fn after_edit(&mut self, buffers: &Buffers, recorder: &mut Recorder) {
        self.is_edited = true;
        request(&mut self.edit, (&self.measure, &self.report), buffers, std::iter::empty(), recorder);
    }
}

/// Records `work`, the measurement and the copy to `pending`. The copy shares the last submission.
fn request<'a>(
    pending: &mut PendingStatistics,
    (measure, report): (&'a Stage, &Buffer),
    buffers: &'a Buffers,
    work: impl Iterator<Item = Dispatch<'a>>,
    recorder: &mut Recorder,
) {
    pending.samples = buffers.slabs.iter().map(|slab| slab.samples as usize).sum();
    let last = recorder.dispatch_all_but_last(work.chain(measure.sized(buffers, |slab| slab.samples)));
    pending.readback.request_with(recorder, |encoder, timer, staging| {
        timer.dispatch(encoder, &last);
        encoder.copy_buffer_to_buffer(report, 0, staging, 0, None);
    });
}
