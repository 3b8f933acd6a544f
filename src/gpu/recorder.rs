//! Where the commands of a tick or a picture go.

use wgpu::{BindGroup, CommandEncoder, ComputePass, SubmissionIndex};

use super::{Gpu, Kernel, Timer};

/// Bounds on one submission. The first is far below what trips a driver's watchdog on the slowest GPUs. The second
/// keeps even timed stages, with two native command buffers for each pass, well within Metal's 4,096.
const MAX_COST: u64 = 1 << 25;
const MAX_DISPATCHES: usize = 512;

/// One run of a kernel, still to be recorded.
#[derive(Clone, Copy, Debug)]
pub struct Dispatch<'a> {
    /// What its time counts towards.
    pub stage: &'static str,
    pub kernel: &'a Kernel,
    pub bindings: &'a BindGroup,
    pub workgroups: u32,
    /// About how many elements it goes through.
    pub cost: u32,
}

impl Dispatch<'_> {
    pub fn run(&self, pass: &mut ComputePass) {
        self.kernel.run_workgroups(pass, self.bindings, self.workgroups);
    }
}

/// Into submissions of their own, each short enough for a driver's watchdog, or all into a caller's encoder.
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

    /// Returns the submission, if it made one.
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

    /// Returns the dispatches of the last submission, for a caller that has more to put in it.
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
