//! What the render thread asks the main thread to do with the window.

use std::sync::mpsc::Sender;

use glam::UVec2;

use crate::Result;

#[derive(Debug)]
pub enum WindowCommand {
    SetStatus {
        title: String,
        /// A page cannot ask its own question before it is closed, so its browser must know to ask.
        #[cfg_attr(not(browser), expect(dead_code))]
        has_unsaved_work: bool,
    },
    ToggleFullScreen,
    Resize(UVec2),
    /// Creates a surface to replace one that was lost, and sends it to `reply`.
    CreateSurface {
        instance: wgpu::Instance,
        reply: Sender<Result<wgpu::Surface<'static>>>,
    },
    Close,
}
