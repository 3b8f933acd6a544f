//! The window's surface.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::{Duration, Instant};

use glam::UVec2;
use wgpu::CurrentSurfaceTexture::{Lost, Occluded, Outdated, Suboptimal, Success, Timeout, Validation};
use wgpu::{Instance, Surface, SurfaceTexture};
use winit::event_loop::{EventLoopProxy, OwnedDisplayHandle};
use winit::window::Window;

use super::Request;
use crate::gpu::{self, Choice, Gpu};
use crate::render::Renderer;
use crate::{Error, Result};

/// A surface that keeps failing is made again no more often than this.
const RETRY_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Debug)]
pub struct Screen {
    gpu: Gpu,
    instance: Instance,
    requests: EventLoopProxy<Request>,
    /// `None` from when it is lost until the next has come.
    surface: Option<Surface<'static>>,
    /// Where the next will come, and when it was asked for.
    next: Option<(Receiver<Result<Surface<'static>>>, Instant)>,
    config: wgpu::SurfaceConfiguration,
    /// Of the window. It may be larger than the frames.
    window_size: UVec2,
    is_outdated: bool,
    is_suboptimal: bool,
}

/// On macOS and Windows, only the main thread can do this.
pub fn create_surface(instance: &Instance, window: Arc<Window>) -> Result<Surface<'static>> {
    instance.create_surface(window).map_err(cannot_draw)
}

fn cannot_draw(cause: impl ToString) -> Error {
    Error::Unavailable(format!("cannot draw in the window: {}", cause.to_string().trim()))
}

/// wgpu reports a surface's troubles as errors of the device, which would end the session with nothing written.
fn guarded<T>(gpu: &Gpu, action: impl FnOnce() -> T) -> Result<T> {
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
        requests: EventLoopProxy<Request>,
    ) -> Result<Self> {
        let instance = gpu::instance(wgpu::InstanceDescriptor::new_with_display_handle(Box::new(display)));
        // Without a driver the surface fails too, and would hide the cause.
        gpu::list_adapters(&instance, choice.backend)?;
        let surface = create_surface(&instance, window)?;
        let (gpu, adapter) = Gpu::open_for(&instance, Some(&surface), choice)?;
        let mut config = surface.get_default_config(&adapter, 1, 1).ok_or_else(|| cannot_draw("it has no format"))?;
        let formats = surface.get_capabilities(&adapter).formats;
        config.format = formats.into_iter().find(wgpu::TextureFormat::is_srgb).unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let (surface, window_size) = (Some(surface), UVec2::ZERO);
        Ok(Self {
            gpu,
            instance,
            requests,
            surface,
            next: None,
            config,
            window_size,
            is_outdated: true,
            is_suboptimal: false,
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.config.format
    }

    fn frame_size(&self) -> UVec2 {
        self.window_size.min(UVec2::splat(Renderer::longest_side(&self.gpu)))
    }

    /// Returns the size of the frames. A window that is too large for them is asked to shrink, and may refuse.
    pub fn resize(&mut self, window_size: UVec2) -> UVec2 {
        self.window_size = window_size;
        let size = self.frame_size();
        if size != window_size {
            _ = self.requests.send_event(Request::Resize(size));
        }
        size
    }

    /// The texture for the next frame, or `None` where this frame must be skipped.
    ///
    /// Configuring fails if another thread submits meanwhile, and loses that thread's readbacks. So it waits until this
    /// one `is_alone`.
    pub fn acquire(&mut self, is_alone: bool) -> Result<Option<SurfaceTexture>> {
        let Some(surface) = self.take_surface()? else { return Ok(None) };
        let size = self.frame_size();
        self.is_outdated |= size != UVec2::new(self.config.width, self.config.height);
        // Frames that are smaller than the window stay suboptimal.
        if is_alone && (self.is_outdated || (self.is_suboptimal && size == self.window_size)) {
            (self.config.width, self.config.height) = size.into();
            guarded(&self.gpu, || surface.configure(&self.gpu.device, &self.config))?;
            self.is_outdated = false;
        }
        let acquired = if self.is_outdated { Outdated } else { guarded(&self.gpu, || surface.get_current_texture())? };
        (self.is_outdated, self.is_suboptimal) = (matches!(acquired, Outdated), matches!(acquired, Suboptimal(_)));
        self.surface = (!matches!(acquired, Lost)).then_some(surface);
        match acquired {
            Success(texture) | Suboptimal(texture) => Ok(Some(texture)),
            Timeout | Occluded | Outdated | Lost | Validation => Ok(None),
        }
    }

    pub fn present(&mut self, frame: SurfaceTexture) -> Result<()> {
        guarded(&self.gpu, || self.gpu.queue.present(frame)).inspect_err(|_| self.surface = None)
    }

    /// One that is not put back counts as lost, and the main thread is asked for another.
    fn take_surface(&mut self) -> Result<Option<Surface<'static>>> {
        if self.surface.is_some() {
            return Ok(self.surface.take());
        }
        self.is_outdated = true;
        if let Some((next, asked)) = &self.next {
            match next.try_recv() {
                Ok(made) => return made.map(Some),
                Err(TryRecvError::Disconnected) if asked.elapsed() >= RETRY_INTERVAL => {}
                Err(_) => return Ok(None),
            }
        }
        let (reply, next) = channel();
        self.next = Some((next, Instant::now()));
        _ = self.requests.send_event(Request::Surface(self.instance.clone(), reply));
        Ok(None)
    }
}
