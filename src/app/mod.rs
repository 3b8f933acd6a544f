//! The window.
//!
//! The main thread only receives events and stamps them with the time. Another thread simulates and draws, so slow
//! frames neither freeze the window nor distort the speed of a throw.

mod action;
mod clock;
mod grab;
mod gui;
mod hiding;
mod input;
mod meters;
mod pacing;
mod panel;
mod pointer;
mod saving;
mod screen;
mod session;
mod show;
mod tools;
mod view;
mod waiting;
mod window;

use std::sync::mpsc::Sender;

use glam::UVec2;

pub use window::run;

use crate::Result;
use crate::gpu::Choice;
use crate::runner::{Outputs, SceneRequest, Start};

/// What to show, and how.
#[derive(Debug)]
pub struct Launch {
    pub request: SceneRequest,
    /// What the request gave.
    pub start: Start,
    pub choice: Choice,
    /// In pixels of the display.
    pub size: Option<UVec2>,
    pub paused: bool,
    /// Otherwise nothing is drawn over the world, and the title has no status.
    pub has_overlay: bool,
    /// Written on quitting.
    pub outputs: Outputs,
    /// Asked a few times a second; true closes the window.
    pub should_stop: fn() -> bool,
}

/// From the drawing thread to the main thread.
#[derive(Debug)]
enum Request {
    Title(String),
    ToggleFullScreen,
    Resize(UVec2),
    /// For one that was lost.
    Surface(wgpu::Instance, Sender<Result<wgpu::Surface<'static>>>),
    Close,
}
