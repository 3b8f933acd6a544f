//! Bringing bytes back from the GPU.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use bytemuck::Pod;
use wgpu::{Buffer, BufferAsyncError, BufferUsages, CommandEncoder};

use super::{Gpu, Recorder, Timer};
use crate::{Error, Result};

const CALLBACK_PATIENCE: Duration = Duration::from_secs(3);

type Mapped = Arc<OnceLock<Result<(), BufferAsyncError>>>;

/// A staging buffer that carries one request at a time, and is used again.
#[derive(Debug)]
pub struct Readback {
    gpu: Gpu,
    staging: Buffer,
    request: Option<(Option<wgpu::SubmissionIndex>, Mapped)>,
}

impl Readback {
    /// Room for `size` bytes.
    pub fn new(gpu: &Gpu, size: u64) -> Result<Self> {
        let staging = gpu.buffer("a readback", size.max(wgpu::MAP_ALIGNMENT), BufferUsages::MAP_READ)?;
        Ok(Self { gpu: gpu.clone(), staging, request: None })
    }

    /// Whether a request's answer is still to be taken.
    pub fn is_busy(&self) -> bool {
        self.request.is_some()
    }

    /// Submits `record`, which copies into the staging buffer that it is given. An answer not yet taken is dropped.
    pub fn request(&mut self, record: impl FnOnce(&mut CommandEncoder, &Buffer)) {
        let (gpu, timer) = (self.gpu.clone(), &mut Timer::off());
        self.request_with(&mut Recorder::new(&gpu, None, timer), |encoder, _, staging| record(encoder, staging));
    }

    pub(crate) fn request_with(
        &mut self,
        recorder: &mut Recorder,
        record: impl FnOnce(&mut CommandEncoder, &mut Timer, &Buffer),
    ) {
        if self.request.take().is_some() {
            self.staging.unmap();
        }
        let mapped = Mapped::default();
        let submission = recorder.record(|encoder, timer| {
            record(encoder, timer, &self.staging);
            let mapped = mapped.clone();
            encoder.map_buffer_on_submit(&self.staging, wgpu::MapMode::Read, .., move |result| _ = mapped.set(result));
        });
        self.request = Some((submission, mapped));
    }

    /// Whether the answer, if one is due, can be taken without waiting. Never blocks.
    pub fn has_arrived(&self) -> Result<bool> {
        self.request.as_ref().map_or(Ok(true), |(_, mapped)| self.gpu.poll().map(|()| mapped.get().is_some()))
    }

    /// Gives the answer to `read` if it has come. Never blocks.
    pub fn try_take<T: Pod, R>(&mut self, read: impl FnOnce(&[T]) -> R) -> Result<Option<R>> {
        (self.is_busy() && self.has_arrived()?).then(|| self.take(read)).transpose()
    }

    /// Waits for the answer and gives it to `read`.
    pub fn take<T: Pod, R>(&mut self, read: impl FnOnce(&[T]) -> R) -> Result<R> {
        let (submission, mapped) = self.request.clone().ok_or_else(|| failed("nothing was requested"))?;
        if mapped.get().is_none() {
            submission.map_or_else(|| self.gpu.wait(), |submission| self.gpu.wait_for(submission))?;
        }
        // The callback may still be running, on another thread that polled first.
        let start = Instant::now();
        while mapped.get().is_none() && start.elapsed() < CALLBACK_PATIENCE {
            std::thread::yield_now();
        }
        let never_ran = || Error::Input("submit the encoder that a tick was recorded into before going on".into());
        mapped.get().ok_or_else(never_ran)?.clone().map_err(failed)?;
        self.request = None;
        let bytes = self.staging.get_mapped_range(..).map_err(failed)?;
        let answer = read(bytemuck::cast_slice(&bytes[..bytes.len() - bytes.len() % size_of::<T>()]));
        drop(bytes);
        self.staging.unmap();
        Ok(answer)
    }
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::Device(format!("a readback failed: {cause}"))
}
