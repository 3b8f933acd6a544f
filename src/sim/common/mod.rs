//! What every stage shares: the units of position, and the structs that Rust has in common with the shaders.
//!
//! It converts a scene's values to the shaders' terms on the host, and neither reads nor writes a buffer.

pub mod gauges;
pub mod layout;
#[cfg(test)]
pub mod random;
mod space;

pub use space::{Space, world_uniform};
