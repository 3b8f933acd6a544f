//! What every stage shares: the units of position, and the structs that Rust has in common with the shaders.

pub mod layout;
mod space;

pub use space::{Space, world_uniform};
