//! An answer that is on its way back from the GPU.

use std::pin::Pin;
use std::task::{Context, Poll};

use bytemuck::Pod;
use wgpu::{Buffer, CommandEncoder};

use super::device::Gpu;
use super::readback::Readback;
use crate::{Error, Result};

type Decoder<T> = Box<dyn FnOnce(&[u8]) -> T + Send + Sync>;

/// An answer that is on its way back from the GPU. Poll it with [`Self::try_take`], block with [`Self::wait`], or
/// `.await` it.
///
/// It describes the moment at which it was asked for, whatever ticks or edits follow. Dropping it cancels it.
#[must_use = "the answer is lost unless it is taken"]
pub struct Pending<T>(State<T>);

enum State<T> {
    Reading(Box<Readback>, Decoder<T>),
    /// The answer needed no GPU, or the request failed before it was submitted.
    Known(Box<Result<T>>),
    Taken,
}

impl<T> Pending<T> {
    /// Submits `record`, which must fill a staging buffer of `size` bytes. `decode` turns those into the answer.
    pub(crate) fn request<Word: Pod>(
        gpu: &Gpu,
        size: u64,
        record: impl FnOnce(&mut CommandEncoder, &Buffer),
        decode: impl FnOnce(&[Word]) -> T + Send + Sync + 'static,
    ) -> Self {
        let mut readback = match Readback::new(gpu, size) {
            Ok(readback) => readback,
            Err(error) => return Self::known(Err(error)),
        };
        readback.request(record);
        let decode = move |bytes: &[u8]| decode(bytemuck::cast_slice(&bytes[..size as usize]));
        Self(State::Reading(Box::new(readback), Box::new(decode)))
    }

    pub(crate) fn known(answer: Result<T>) -> Self {
        Self(State::Known(Box::new(answer)))
    }

    /// The same readback, with its answer passed through `change`.
    pub fn map<U>(self, change: impl FnOnce(T) -> U + Send + Sync + 'static) -> Pending<U>
    where
        T: 'static,
    {
        Pending(match self.0 {
            State::Reading(readback, decode) => State::Reading(readback, Box::new(|bytes| change(decode(bytes)))),
            State::Known(answer) => State::Known(Box::new(answer.map(change))),
            State::Taken => State::Taken,
        })
    }

    /// Whether the answer can be taken without waiting. Never blocks.
    pub fn is_ready(&self) -> Result<bool> {
        match &self.0 {
            State::Reading(readback, _) => readback.has_arrived(),
            State::Known(_) => Ok(true),
            State::Taken => Ok(false),
        }
    }

    /// Returns the answer once, when it has arrived. Never blocks.
    pub fn try_take(&mut self) -> Result<Option<T>> {
        self.is_ready()?.then(|| Self(std::mem::replace(&mut self.0, State::Taken)).wait()).transpose()
    }

    /// Empties `slot` and returns its answer, if that has arrived.
    pub(crate) fn take_arrived(slot: &mut Option<Self>) -> Result<Option<T>> {
        let is_ready = slot.as_ref().map_or(Ok(false), Self::is_ready)?;
        slot.take_if(|_| is_ready).map(Self::wait).transpose()
    }

    /// Blocks until the answer has arrived.
    pub fn wait(self) -> Result<T> {
        match self.0 {
            State::Reading(mut readback, decode) => readback.take(decode),
            State::Known(answer) => *answer,
            State::Taken => Err(already_taken()),
        }
    }
}

fn already_taken() -> Error {
    Error::Input("the answer has already been taken".into())
}

/// In a browser the task sleeps until the answer arrives. Elsewhere wgpu delivers answers only when it is polled, so
/// the task yields and asks again.
impl<T> Future for Pending<T> {
    type Output = Result<T>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Result<T>> {
        match &self.0 {
            State::Reading(readback, _) if cfg!(target_family = "wasm") => readback.wake_on_arrival(context.waker()),
            State::Taken => return Poll::Ready(Err(already_taken())),
            _ => context.waker().wake_by_ref(),
        }
        self.try_take().transpose().map_or(Poll::Pending, Poll::Ready)
    }
}

impl<T> std::fmt::Debug for Pending<T> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Pending").finish_non_exhaustive()
    }
}
