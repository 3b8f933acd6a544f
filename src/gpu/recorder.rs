//! Where the commands of a tick or a picture go.

use wgpu::{Buffer, CommandEncoder, SubmissionIndex};

use super::{Dispatch, Gpu, Readback, Timer};

/// A submission ends once it reaches this [`Dispatch::cost`], far below what trips a driver's watchdog on the slowest
/// GPUs.
const MAX_COST: u64 = 1 << 25;
/// The most dispatches in one submission. It keeps even timed stages, with two native command buffers for each pass,
/// well within Metal's 4,096.
const MAX_DISPATCHES: usize = 512;

/// Records commands, either into submissions of its own that are each short enough for a driver's watchdog, or all into
/// a caller's encoder.
#[derive(Debug)]
pub struct Recorder<'a> {
    gpu: &'a Gpu,
    encoder: Option<&'a mut CommandEncoder>,
    pub timer: &'a mut Timer,
}

impl<'a> Recorder<'a> {
    pub fn new(gpu: &'a Gpu, encoder: Option<&'a mut CommandEncoder>, timer: &'a mut Timer) -> Self {
        Self { gpu, encoder, timer }
    }

    /// Whether it makes submissions of its own.
    pub fn submits(&self) -> bool {
        self.encoder.is_none()
    }

    /// Records `commands`, and returns the submission if it made one.
    pub fn record(&mut self, commands: impl FnOnce(&mut CommandEncoder, &mut Timer)) -> Option<SubmissionIndex> {
        match &mut self.encoder {
            Some(encoder) => {
                commands(encoder, self.timer);
                None
            }
            None => Some(self.gpu.submit(|encoder| commands(encoder, self.timer))),
        }
    }

    /// Records `work` in bounded submissions.
    pub fn dispatch<'d>(&mut self, work: impl IntoIterator<Item = Dispatch<'d>>) {
        let last = self.dispatch_all_but_last(work);
        self.record(|encoder, timer| timer.dispatch(encoder, &last));
    }

    /// Records all of `work` except the last submission. It returns that one's dispatches, for a caller that has more
    /// to add.
    pub fn dispatch_all_but_last<'d>(&mut self, work: impl IntoIterator<Item = Dispatch<'d>>) -> Vec<Dispatch<'d>> {
        let (mut batch, mut cost) = (Vec::new(), 0);
        for dispatch in work {
            if self.submits() && (batch.len() >= MAX_DISPATCHES || cost >= MAX_COST) {
                self.record(|encoder, timer| timer.dispatch(encoder, &batch));
                batch.clear();
                cost = 0;
            }
            cost += u64::from(dispatch.cost);
            batch.push(dispatch);
        }
        batch
    }
}

impl Readback {
    /// Like [`Self::request`], but the commands go to `recorder`.
    pub(crate) fn request_with(
        &mut self,
        recorder: &mut Recorder,
        record: impl FnOnce(&mut CommandEncoder, &mut Timer, &Buffer),
    ) {
        self.start_request(|staging, map| {
            recorder.record(|encoder, timer| {
                record(encoder, timer, staging);
                map(encoder);
            })
        });
    }
}
