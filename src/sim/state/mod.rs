//! The state on the GPU that all stages work on: the balls in id order, the world and the obstacles.

pub mod budget;
pub mod fields;
mod store;

pub use fields::Field;
pub use store::{Piece, Store};
