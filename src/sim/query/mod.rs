//! Questions about the balls. Each reads the store, changes nothing, and sends its answer back to the host.

pub mod measure;
pub mod pick;
pub mod read;
pub mod watch;
