//! The window's surface: configuring it, acquiring and presenting its textures, and replacing it when it is lost.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::Duration;

use glam::UVec2;
use web_time::Instant;
use wgpu::CurrentSurfaceTexture::{Lost, Occluded, Outdated, Suboptimal, Success, Timeout, Validation};
use wgpu::{Instance, Surface, SurfaceTexture};
use winit::event_loop::{EventLoopProxy, OwnedDisplayHandle};
use winit::window::Window;

use crate::app::command::WindowCommand;
use crate::gpu::{self, Choice, Gpu};
use crate::render::Renderer;
use crate::{Error, Result};

/// A surface that keeps failing is recreated no more often than this.
const RETRY_INTERVAL: Duration = Duration::from_millis(250);

/// A new surface that the main thread has been asked to create.
#[derive(Debug)]
struct PendingSurface {
    receiver: Receiver<Result<Surface<'static>>>,
    requested_at: Instant,
}

#[derive(Debug)]
pub struct Screen {
    gpu: Gpu,
    instance: Instance,
    commands: EventLoopProxy<WindowCommand>,
    /// `None` from when the surface is lost until its replacement arrives.
    surface: Option<Surface<'static>>,
    replacement: Option<PendingSurface>,
    config: wgpu::SurfaceConfiguration,
    /// The window's size in physical pixels, which may exceed the size of the frames.
    window_size: UVec2,
    is_outdated: bool,
    is_suboptimal: bool,
}

/// Creates a surface for the window. On macOS and Windows, only the main thread can call this.
pub fn create_surface(instance: &Instance, window: Arc<Window>) -> Result<Surface<'static>> {
    instance.create_surface(window).map_err(cannot_draw)
}

fn cannot_draw(cause: impl ToString) -> Error {
    Error::Unavailable(format!("cannot draw in the window: {}", cause.to_string().trim()))
}

/// Runs a surface operation in an error scope. Otherwise wgpu would report its failure as a device error, which ends
/// the program without writing the outputs.
fn with_error_scope<T>(gpu: &Gpu, action: impl FnOnce() -> T) -> Result<T> {
    // A browser would answer only after it has shown the frame, whose texture is then gone.
    if cfg!(browser) {
        return gpu.check().map(|()| action());
    }
    let scope = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
    let outcome = action();
    let error = pollster::block_on(scope.pop());
    gpu.check()?;
    error.map_or(Ok(outcome), |error| Err(cannot_draw(error.to_string().trim().lines().last().unwrap_or_default())))
}

impl Screen {
    pub fn open(
        window: Arc<Window>,
        display: OwnedDisplayHandle,
        choice: &Choice,
        commands: EventLoopProxy<WindowCommand>,
    ) -> Result<Self> {
        let instance = gpu::instance(wgpu::InstanceDescriptor::new_with_display_handle(Box::new(display)));
        // Check for adapters first: without a driver, creating the surface fails too, and its error hides the cause.
        gpu::list_adapters(&instance, choice.backend)?;
        let surface = create_surface(&instance, window)?;
        let (gpu, adapter) = Gpu::open_for(&instance, Some(&surface), choice)?;
        let mut config = surface.get_default_config(&adapter, 1, 1).ok_or_else(|| cannot_draw("it has no format"))?;
        let formats = surface.get_capabilities(&adapter).formats;
        config.format = formats.into_iter().find(wgpu::TextureFormat::is_srgb).unwrap_or(config.format);
        // A canvas has no sRGB format, but its views may, and balls must blend in linear light.
        if cfg!(browser) {
            config.view_formats = vec![config.format.add_srgb_suffix()];
        }
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let (surface, window_size) = (Some(surface), UVec2::ZERO);
        Ok(Self {
            gpu,
            instance,
            commands,
            surface,
            replacement: None,
            config,
            window_size,
            is_outdated: true,
            is_suboptimal: false,
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The format of the views to draw in.
    pub fn format(&self) -> wgpu::TextureFormat {
        self.config.view_formats.first().copied().unwrap_or(self.config.format)
    }

    fn frame_size(&self) -> UVec2 {
        self.window_size.min(UVec2::splat(Renderer::longest_side(&self.gpu)))
    }

    /// Takes the window's new size, and returns the size of the frames. A window that is larger than the GPU can draw
    /// is asked to shrink, but the system may refuse.
    pub fn resize(&mut self, window_size: UVec2) -> UVec2 {
        self.window_size = window_size;
        let size = self.frame_size();
        if size != window_size {
            _ = self.commands.send_event(WindowCommand::Resize(size));
        }
        size
    }

    /// The texture for the next frame, or `None` where this frame must be skipped.
    ///
    /// Configuring fails if another thread submits meanwhile, and loses that thread's readbacks. So it is put off
    /// until this thread `has_gpu_to_itself`.
    pub fn acquire(&mut self, has_gpu_to_itself: bool) -> Result<Option<SurfaceTexture>> {
        let Some(surface) = self.take_surface()? else { return Ok(None) };
        let size = self.frame_size();
        self.is_outdated |= size != UVec2::new(self.config.width, self.config.height);
        // Frames that are smaller than the window stay suboptimal, so reconfiguring for them would not help.
        if has_gpu_to_itself && (self.is_outdated || (self.is_suboptimal && size == self.window_size)) {
            (self.config.width, self.config.height) = size.into();
            with_error_scope(&self.gpu, || surface.configure(&self.gpu.device, &self.config))?;
            self.is_outdated = false;
        }
        let acquired =
            if self.is_outdated { Outdated } else { with_error_scope(&self.gpu, || surface.get_current_texture())? };
        (self.is_outdated, self.is_suboptimal) = (matches!(acquired, Outdated), matches!(acquired, Suboptimal(_)));
        self.surface = (!matches!(acquired, Lost)).then_some(surface);
        match acquired {
            Success(texture) | Suboptimal(texture) => Ok(Some(texture)),
            Timeout | Occluded | Outdated | Lost | Validation => Ok(None),
        }
    }

    pub fn present(&mut self, frame: SurfaceTexture) -> Result<()> {
        with_error_scope(&self.gpu, || self.gpu.queue.present(frame)).inspect_err(|_| self.surface = None)
    }

    /// Moves the surface out of `self`. If the caller does not put it back, it counts as lost, and the next call asks
    /// the main thread for another.
    fn take_surface(&mut self) -> Result<Option<Surface<'static>>> {
        if self.surface.is_some() {
            return Ok(self.surface.take());
        }
        self.is_outdated = true;
        if let Some(PendingSurface { receiver, requested_at }) = &self.replacement {
            match receiver.try_recv() {
                Ok(made) => return made.map(Some),
                Err(TryRecvError::Disconnected) if requested_at.elapsed() >= RETRY_INTERVAL => {}
                Err(_) => return Ok(None),
            }
        }
        let (reply, receiver) = channel();
        self.replacement = Some(PendingSurface { receiver, requested_at: Instant::now() });
        _ = self.commands.send_event(WindowCommand::CreateSurface { instance: self.instance.clone(), reply });
        Ok(None)
    }
}
