//! Where the commands of a tick or a picture go.

use wgpu::{CommandEncoder, SubmissionIndex};

use super::{Gpu, Timer};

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
}
