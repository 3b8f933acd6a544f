//! The way of frames from the GPU into a file. The stages overlap: while one frame is drawn, the one before is read
//! back, and earlier ones are encoded on another thread.

use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use glam::UVec2;

use super::Encoder;
use crate::Result;
use crate::files::{Draft, Picture};
use crate::gpu::Pending;
use crate::render::{Camera, Offscreen, Style};
use crate::sim::Simulation;

/// The most frames that wait for the encoder. A few even out its pace, and more would only take memory.
const QUEUED_FRAMES: usize = 3;

/// A thread that encodes pictures until their queue closes, or until it fails.
struct Worker(Option<(SyncSender<Picture>, JoinHandle<Result<Encoder>>)>);

impl Worker {
    fn start(mut encoder: Encoder) -> Self {
        let (queue, pictures) = sync_channel(QUEUED_FRAMES);
        let encode = move || pictures.into_iter().try_for_each(|picture| encoder.add(&picture)).map(|()| encoder);
        Self(Some((queue, thread::spawn(encode))))
    }

    /// Queues a picture, after waiting for room. If the thread has failed, this returns its error.
    fn send(&mut self, picture: Picture) -> Result<()> {
        let is_queued = self.0.as_ref().is_some_and(|(queue, _)| queue.send(picture).is_ok());
        if is_queued { Ok(()) } else { self.join().map(drop) }
    }

    /// Waits for the queued pictures and takes the encoder back. There is none after a failure.
    fn join(&mut self) -> Result<Option<Encoder>> {
        let Some((queue, thread)) = self.0.take() else { return Ok(None) };
        drop(queue);
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map(Some)
    }
}

impl Drop for Worker {
    /// The program must not end before the thread has deleted its draft.
    fn drop(&mut self) {
        _ = self.join();
    }
}

/// One GIF, video or set of numbered frames that is being recorded. After an error it can only be dropped.
pub struct Clip {
    screen: Offscreen,
    /// The last frame, which is on its way back from the GPU.
    reading: Option<Pending<Picture>>,
    worker: Worker,
}

impl Clip {
    pub fn start(sim: &Simulation, encoder: Encoder) -> Result<Self> {
        Ok(Self { screen: Offscreen::new(sim, encoder.size)?, reading: None, worker: Worker::start(encoder) })
    }

    /// The size of its frames.
    pub fn size(&self) -> UVec2 {
        self.screen.camera.size()
    }

    /// Submits a frame, with a camera of its [`Self::size`]. It waits for the frame before, and while the encoder is
    /// behind.
    pub fn add(&mut self, sim: &Simulation, camera: Camera, style: Style) -> Result<()> {
        let next = self.screen.capture(sim, camera, style)?;
        self.reading.replace(next).map_or(Ok(()), |earlier| self.worker.send(earlier.wait()?))
    }

    /// Waits until every frame is encoded; see [`Encoder::finish`].
    pub fn finish(mut self) -> Result<Option<Draft>> {
        self.reading.map_or(Ok(()), |last| self.worker.send(last.wait()?))?;
        self.worker.join()?.map_or(Ok(None), Encoder::finish)
    }
}
