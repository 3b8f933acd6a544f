//! The store: the state on the GPU that all stages work on, which is the balls in id order, the world and the
//! obstacles.
//!
//! It allocates those buffers within the device's memory budget, and writes their uniforms. The other stages read and
//! write the balls.

pub mod budget;
pub mod compact;
pub mod fields;
mod ids;
mod store;

pub use fields::{Field, Fields};
pub use ids::Ids;
pub use store::{Piece, Store};
