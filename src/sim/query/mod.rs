//! Answers questions about the balls. Each query reads the store, changes nothing in it, and sends its answer back to
//! the host.

pub mod forces;
pub mod measure;
pub mod pick;
pub mod read;
pub mod watch;
