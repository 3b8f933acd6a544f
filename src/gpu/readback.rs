//! Bringing bytes back from the GPU.

use std::sync::{Arc, OnceLock};

use bytemuck::Pod;
use wgpu::{Buffer, BufferAsyncError, BufferUsages, CommandEncoder};

use super::Gpu;
use crate::{Error, Result};

type Mapped = Arc<OnceLock<Result<(), BufferAsyncError>>>;

/// A staging buffer that carries one request at a time, and is used again.
#[derive(Debug)]
pub struct Readback {
    gpu: Gpu,
    staging: Buffer,
    request: Option<(wgpu::SubmissionIndex, Mapped)>,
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
        if self.request.take().is_some() {
            self.staging.unmap();
        }
        let submission = self.gpu.submit(|encoder| record(encoder, &self.staging));
        let mapped = Arc::new(OnceLock::new());
        self.request = Some((submission, mapped.clone()));
        self.staging.map_async(wgpu::MapMode::Read, .., move |result| _ = mapped.set(result));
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
        let (submission, mapped) = self.request.take().ok_or_else(|| failed("nothing was requested"))?;
        if mapped.get().is_none() {
            self.gpu.wait_for(submission)?;
        }
        // The callback may still be running, on another thread that polled first.
        mapped.wait().clone().map_err(failed)?;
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
