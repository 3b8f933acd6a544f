//! A mass-particle simulator on the GPU.
//!
//! A [`scene::Scene`] describes a world and its balls, a [`sim::Simulation`] runs it on a [`gpu::Gpu`], and a
//! [`render::Renderer`] draws it into any texture. Units are pixels and seconds, y points down, and a tick is 1/60 s.
//!
//! ```
//! use ballstorm::{gpu::Gpu, runner::SceneRequest, sim::Simulation};
//!
//! let gpu = Gpu::open(&Default::default())?;
//! let mut sim = Simulation::new(&gpu, &SceneRequest::named("classic").load()?)?;
//! sim.advance(6)?;
//! let blue = sim.read(0..1)?[0];
//! assert!((blue.position.y - 54.0).abs() < 0.01);
//! # Ok::<(), ballstorm::Error>(())
//! ```

// Some private items serve only the window or the commands.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod app;
#[cfg(browser)]
#[doc(hidden)]
pub mod app;
#[cfg(feature = "bench")]
pub mod bench;
#[cfg(feature = "cli")]
pub mod cli;
mod error;
pub mod files;
pub mod gpu;
#[cfg(not(browser))]
mod platform;
#[cfg(browser)]
#[doc(hidden)]
pub mod platform;
pub mod render;
pub mod runner;
pub mod scene;
mod shaders;
pub mod sim;
#[cfg(feature = "bench")]
mod units;

pub use error::{Error, Result};
pub use {glam, wgpu};
