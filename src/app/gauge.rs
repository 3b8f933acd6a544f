//! A reading from the GPU that is asked for again as soon as it has arrived.

use crate::Result;
use crate::gpu::Pending;

#[derive(Debug, Default)]
pub struct Gauge<T> {
    latest: T,
    next: Option<Pending<T>>,
}

impl<T: PartialEq> Gauge<T> {
    pub fn latest(&self) -> &T {
        &self.latest
    }

    /// Takes the reading if it has arrived, and then starts the next with `read`. Returns whether it has changed.
    pub fn poll(&mut self, read: impl FnOnce() -> Pending<T>) -> Result<bool> {
        let changed = Pending::take_arrived(&mut self.next)?.filter(|value| *value != self.latest);
        self.next.get_or_insert_with(read);
        Ok(changed.map(|value| self.latest = value).is_some())
    }
}
