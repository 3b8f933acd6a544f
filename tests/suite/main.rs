//! The tests, as one program so that wgpu is linked once. A test that finds no adapter fails.
//!
//! `scripts/test` runs the fast tier. Tests with large counts or long runs are marked `#[ignore]`, and
//! `scripts/test-slow` runs those.

mod benchmarks;
mod commands;
mod comparing;
mod crowds;
mod csv_files;
#[cfg(target_os = "linux")]
mod desktop;
mod drawing;
mod editing;
mod faults;
mod flight;
mod flow;
mod forces;
mod grabbing;
mod grains;
mod images;
mod impacts;
mod library;
mod machines;
mod obstacles;
mod piles;
mod player;
mod properties;
mod random_scenes;
mod scale;
mod scene_files;
mod scene_output;
mod snapshots;
mod spin;
mod stress;
mod support;
mod traces;
mod video;
#[cfg(target_os = "linux")]
mod window;
mod wrapping;
