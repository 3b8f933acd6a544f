//! Draws a simulation into any texture view. Nothing here knows about windows.
//!
//! It reads the simulation's buffers, and writes only the target and its own buffers. Balls smaller than a pixel are
//! splatted, which means that a compute pass adds them into a buffer of pixels. Crowds of balls a few pixels
//! wide are painted tile by tile, in compute passes too. The rest are drawn as quads.

mod camera;
mod canvas;
mod color_scale;
mod fixtures;
mod images;
pub(crate) mod layout;
mod lists;
mod mipmaps;
mod obstacles;
mod offscreen;
mod renderer;
mod seams;
mod splat;
mod tiles;
mod tint;
mod view;

pub(crate) use camera::size_for_extent;
pub use camera::{Camera, natural_size};
pub use canvas::Canvas;
pub use color_scale::{ColorMode, ColorScale};
pub use offscreen::Offscreen;
pub use renderer::{LONGEST_SIDE, QUAD_RADIUS, Renderer, Style};
pub use tint::{Coloring, ramp_color};
