//! Bringing bytes back from the GPU.

use std::sync::mpsc::{Receiver, TryRecvError, channel};

use bytemuck::Pod;
use wgpu::{Buffer, BufferAsyncError, BufferUsages, CommandEncoder};

use super::Gpu;
use crate::{Error, Result};

/// A staging buffer that carries one request at a time, and is used again.
#[derive(Debug)]
pub struct Readback {
    gpu: Gpu,
    staging: Buffer,
    request: Option<(wgpu::SubmissionIndex, Receiver<Result<(), BufferAsyncError>>)>,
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
        let (sender, receiver) = channel();
        self.staging.map_async(wgpu::MapMode::Read, .., move |mapped| _ = sender.send(mapped));
        self.request = Some((submission, receiver));
    }

    /// Gives the answer to `read` if it has come. Never blocks.
    pub fn try_take<T: Pod, R>(&mut self, read: impl FnOnce(&[T]) -> R) -> Result<Option<R>> {
        let Some((_, receiver)) = &self.request else { return Ok(None) };
        self.gpu.poll()?;
        let mapped = match receiver.try_recv() {
            Err(TryRecvError::Empty) => return Ok(None),
            received => received.unwrap_or(Err(BufferAsyncError)),
        };
        self.finish(mapped, read).map(Some)
    }

    /// Waits for the answer and gives it to `read`.
    pub fn take<T: Pod, R>(&mut self, read: impl FnOnce(&[T]) -> R) -> Result<R> {
        let Some((submission, receiver)) = &self.request else { return Err(failed("nothing was requested")) };
        self.gpu.wait_for(submission.clone())?;
        // The callback may be running on another thread that polled first.
        let mapped = receiver.recv().unwrap_or(Err(BufferAsyncError));
        self.finish(mapped, read)
    }

    fn finish<T: Pod, R>(&mut self, mapped: Result<(), BufferAsyncError>, read: impl FnOnce(&[T]) -> R) -> Result<R> {
        self.request = None;
        mapped.map_err(failed)?;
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
