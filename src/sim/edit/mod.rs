//! Changes to the balls between ticks.
//!
//! It reads the obstacles, and changes any field of the store. The contact solver then takes up what has changed.

mod editor;
mod request;

pub use editor::{Answer, Editor};
pub use request::{Change, Edit, MAX_POURED, check_brush};
