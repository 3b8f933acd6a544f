//! The window's surface.

use std::sync::Arc;

use glam::UVec2;
use wgpu::CurrentSurfaceTexture::{Lost, Occluded, Outdated, Suboptimal, Success, Timeout, Validation};
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use crate::gpu::{self, Choice, Gpu};
use crate::{Error, Result};

#[derive(Debug)]
pub struct Screen {
    gpu: Gpu,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    needs_configuring: bool,
}

impl Screen {
    pub fn open(window: Arc<Window>, display: OwnedDisplayHandle, choice: &Choice) -> Result<Self> {
        let instance = gpu::instance(wgpu::InstanceDescriptor::new_with_display_handle(Box::new(display)));
        // Without a driver the surface fails too, and would hide the cause.
        gpu::list_adapters(&instance, choice.backend)?;
        let cannot_draw = |cause: String| Error::Unavailable(format!("cannot draw in the window: {cause}"));
        let surface = instance.create_surface(window).map_err(|error| cannot_draw(error.to_string()))?;
        let (gpu, adapter) = Gpu::open_for(&instance, Some(&surface), choice)?;
        let mut config =
            surface.get_default_config(&adapter, 1, 1).ok_or_else(|| cannot_draw("it has no format".into()))?;
        let formats = surface.get_capabilities(&adapter).formats;
        config.format = formats.into_iter().find(wgpu::TextureFormat::is_srgb).unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        Ok(Self { gpu, surface, config, needs_configuring: true })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.config.format
    }

    /// The texture for the next frame, or `None` where this frame must be skipped.
    pub fn acquire(&mut self, size: UVec2) -> Result<Option<wgpu::SurfaceTexture>> {
        if std::mem::take(&mut self.needs_configuring) || size != UVec2::new(self.config.width, self.config.height) {
            (self.config.width, self.config.height) = size.into();
            self.surface.configure(&self.gpu.device, &self.config);
            self.gpu.check()?;
        }
        let acquired = self.surface.get_current_texture();
        self.needs_configuring = matches!(acquired, Suboptimal(_) | Outdated | Lost);
        match acquired {
            Success(texture) | Suboptimal(texture) => Ok(Some(texture)),
            Timeout | Occluded | Outdated | Lost | Validation => self.gpu.check().map(|()| None),
        }
    }
}
