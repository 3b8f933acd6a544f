//! Bringing bytes back from the GPU.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::task::Waker;

use bytemuck::Pod;
use wgpu::{Buffer, BufferAsyncError, BufferUsages, CommandEncoder};

use super::Gpu;
use crate::{Error, Result};

/// The state that a request shares with its mapping callback.
#[derive(Debug, Default)]
struct Arrival {
    result: OnceLock<Result<(), BufferAsyncError>>,
    waker: Mutex<Option<Waker>>,
}

/// A staging buffer that carries one request at a time, and is used again.
#[derive(Debug)]
pub struct Readback {
    gpu: Gpu,
    staging: Buffer,
    request: Option<(Option<wgpu::SubmissionIndex>, Arc<Arrival>)>,
}

impl Readback {
    /// Makes a readback with a capacity of `size` bytes.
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
        let gpu = self.gpu.clone();
        self.start_request(|staging, map| {
            Some(gpu.submit(|encoder| {
                record(encoder, staging);
                map(encoder);
            }))
        });
    }

    /// Starts a request. `record` gets the staging buffer, and a function to call on its encoder after filling that
    /// buffer. It returns the submission, if it made one.
    pub(super) fn start_request(
        &mut self,
        record: impl FnOnce(&Buffer, &dyn Fn(&mut CommandEncoder)) -> Option<wgpu::SubmissionIndex>,
    ) {
        if self.request.take().is_some() {
            self.staging.unmap();
        }
        let arrival = Arc::<Arrival>::default();
        let submission = record(&self.staging, &|encoder| {
            let arrival = arrival.clone();
            encoder.map_buffer_on_submit(&self.staging, wgpu::MapMode::Read, .., move |result| {
                _ = arrival.result.set(result);
                #[cfg(browser)]
                crate::platform::wake();
                arrival.waker.lock().unwrap_or_else(PoisonError::into_inner).take().into_iter().for_each(Waker::wake);
            });
        });
        self.request = Some((submission, arrival));
    }

    /// Whether the answer, if one is due, can be taken without waiting. Never blocks.
    pub fn has_arrived(&self) -> Result<bool> {
        self.request.as_ref().map_or(Ok(true), |(_, arrival)| self.gpu.poll().map(|()| arrival.result.get().is_some()))
    }

    /// Arranges for `waker` to be woken when the answer arrives.
    pub fn wake_on_arrival(&self, waker: &Waker) {
        if let Some((_, arrival)) = &self.request {
            *arrival.waker.lock().unwrap_or_else(PoisonError::into_inner) = Some(waker.clone());
        }
    }

    /// Waits for the answer and gives it to `read`.
    pub fn take<T: Pod, R>(&mut self, read: impl FnOnce(&[T]) -> R) -> Result<R> {
        let (submission, arrival) = self.request.clone().ok_or_else(|| failed("nothing was requested"))?;
        #[cfg(browser)]
        self.gpu.wait_until(|| arrival.result.get().is_some())?;
        if arrival.result.get().is_none() {
            submission.clone().map_or_else(|| self.gpu.wait(), |submission| self.gpu.wait_for(submission))?;
        }
        // The buffer is mapped by now, although another thread that polled first may still be about to run the
        // callback.
        arrival.result.get().cloned().transpose().map_err(|_| failed("the device was lost, or has no memory left"))?;
        let bytes = self.staging.get_mapped_range(..).map_err(|error| match submission {
            Some(_) => failed(error),
            None => Error::Input("submit the encoder that a tick was recorded into before going on".into()),
        })?;
        self.request = None;
        let answer = read(bytemuck::cast_slice(&bytes[..bytes.len() - bytes.len() % size_of::<T>()]));
        drop(bytes);
        self.staging.unmap();
        Ok(answer)
    }
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::Device(format!("a readback failed: {cause}"))
}
