//! Changes the balls between ticks.
//!
//! It reads the balls and the obstacles, and may write any field of the store. The contact solver then copies what has
//! changed.

mod editor;
mod request;

pub use editor::{Answer, Editor};
pub use request::{Change, Edit, MAX_POURED, check_brush};
