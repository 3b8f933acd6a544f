//! The broad phase: a counting sort of the balls into a hashed grid, with one level for each size class.
//!
//! It reads each ball's anchor, which the stage before it has chosen and counted into a cell. It writes the cells and
//! the entries that all searches go through. The tables are empty between steps, so whatever fills them must clear them
//! again.

mod grid;
mod levels;
mod overlap;
mod reorder;

pub use grid::{Sort, StillGrid, clearers};
pub use levels::Levels;
pub use overlap::{Overlap, OverlapMeter, Totals};
pub use reorder::Reorder;
