//! Waiting and background work on an operating system's threads.

use std::thread::JoinHandle;

pub use pollster::block_on;

/// Whether a finger is known to be the main pointer. winit tells only once one is used.
pub fn expects_touch() -> bool {
    false
}

/// Work that goes on beside its caller.
#[derive(Debug)]
pub struct Task<T>(JoinHandle<T>);

impl<T: Send + 'static> Task<T> {
    pub fn spawn(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(std::thread::spawn(work))
    }

    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    /// Waits for the result, and passes on a panic.
    pub fn join(self) -> T {
        self.0.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}
