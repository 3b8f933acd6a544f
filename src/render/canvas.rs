//! A target without a window.

use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages};

use super::renderer::Renderer;
use crate::Result;
use crate::files::Picture;
use crate::gpu::{Gpu, Pending};

/// A texture to draw into and read back.
#[derive(Debug)]
pub struct Canvas {
    view: wgpu::TextureView,
    gpu: Gpu,
}

impl Canvas {
    /// The format to make a [`Renderer`] for.
    pub const FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;

    /// A canvas of `size` pixels.
    pub fn new(gpu: &Gpu, size: UVec2) -> Result<Self> {
        Renderer::check_size(gpu, size)?;
        let descriptor = wgpu::TextureDescriptor {
            label: Some("canvas"),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: Self::FORMAT,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
            view_formats: &[],
        };
        let view =
            gpu.allocate("the picture", |device| device.create_texture(&descriptor))?.create_view(&Default::default());
        Ok(Self { view, gpu: gpu.clone() })
    }

    /// The target to give [`Renderer::draw`].
    pub fn view(&self) -> &wgpu::TextureView {
        &self.view
    }

    /// Reads what was last drawn.
    pub fn read(&self) -> Pending<Picture> {
        let texture = self.view.texture();
        let size = UVec2::new(texture.width(), texture.height());
        let copy = |encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer| {
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes(size.x)), ..Default::default() };
            encoder.copy_texture_to_buffer(
                texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer, layout },
                texture.size(),
            );
        };
        Pending::request(
            &self.gpu,
            u64::from(row_bytes(size.x)) * u64::from(size.y),
            copy,
            move |padded: &[[u8; 4]]| {
                // A video converts every frame, and whole rows go several times as fast as a flattened iterator.
                let mut pixels = Vec::with_capacity(size.element_product() as usize);
                for row in padded.chunks(row_bytes(size.x) as usize / 4) {
                    pixels.extend(row[..size.x as usize].iter().map(|&[red, green, blue, _]| [red, green, blue]));
                }
                Picture { size, pixels }
            },
        )
    }
}

fn row_bytes(width: u32) -> u32 {
    (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}
