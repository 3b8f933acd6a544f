//! The scene's images on the GPU, laid out as images.wgsl reads them.

use glam::UVec2;
use wgpu::Buffer;

use super::mipmaps::{Level, Texel};
use crate::Result;
use crate::gpu::Gpu;
use crate::scene::{Color, Image, ImageId, Images, Shape};
use crate::shaders::constants::{IMAGE_LEVELS, IMAGE_LEVELS_AT, IMAGE_SIZES_AT, IMAGE_TEXELS_AT};
use crate::sim::common::layout::Look;

/// The most that the images take. It is WebGPU's default binding, so they look the same on every device.
const MAX_BYTES: u64 = 128 << 20;
const SHAPES: [Shape; 3] = [Shape::Circle, Shape::Square, Shape::Triangle];

/// What the shaders call an image, or none.
pub fn number_of(image: Option<ImageId>) -> u32 {
    image.map_or(0, |ImageId(index)| u32::from(index) + 1)
}

#[derive(Clone, Debug)]
pub struct ImageBuffer {
    /// What it was made from.
    pub source: Images,
    pub buffer: Buffer,
}

impl ImageBuffer {
    pub fn new(gpu: &Gpu, images: &Images) -> Result<Self> {
        let room = MAX_BYTES.min(gpu.largest_binding()) / size_of::<Texel>() as u64 - u64::from(IMAGE_TEXELS_AT);
        let sizes = images.files.iter().map(|file| Image::stored_size(&file.path, &file.bytes));
        let (halvings, texels) = fit(&sizes.collect::<Result<Vec<_>>>()?, room);
        let buffer = gpu.storage::<Texel>("the images", IMAGE_TEXELS_AT + texels as u32)?;
        let mut next = IMAGE_TEXELS_AT;
        for ((file, halvings), id) in images.files.iter().zip(halvings).zip((0..).map(ImageId)) {
            let (finest, number) = (Level::of(&file.decode()?, halvings), number_of(Some(id)));
            gpu.write_at(&buffer, IMAGE_SIZES_AT + number, &[finest.size]);
            for (shape, mean) in SHAPES.into_iter().zip(finest.means(SHAPES)) {
                gpu.write_at(&buffer, Look::new(Color([0; 3]), shape).with_image(Some(id)).0 >> 24, &[mean]);
            }
            let mut starts = Vec::new();
            for level in std::iter::successors(Some(finest), Level::halved) {
                starts.push(UVec2::new(next, 0));
                gpu.write_at(&buffer, next, &level.texels);
                next += level.size.element_product();
            }
            starts.resize(IMAGE_LEVELS as usize, UVec2::new(next - 1, 0));
            gpu.write_at(&buffer, IMAGE_LEVELS_AT + number * IMAGE_LEVELS, &starts);
        }
        Ok(Self { source: images.clone(), buffer })
    }
}

/// The texels in all levels of an image, from the one after this many `halvings`.
fn texels_from(size: UVec2, halvings: u32) -> u64 {
    let levels = halvings..=size.max_element().ilog2().max(halvings);
    levels.map(|level| u64::from(Level::size_after(size, level).element_product())).sum()
}

/// Halves the largest image until all fit in `room` texels. Returns how often each is halved, and what they then take.
fn fit(sizes: &[UVec2], room: u64) -> (Vec<u32>, u64) {
    let mut halvings = vec![0; sizes.len()];
    loop {
        let texels = sizes.iter().zip(&halvings).map(|(&size, &halvings)| texels_from(size, halvings));
        let total = texels.clone().sum();
        match texels.enumerate().max_by_key(|&(_, texels)| texels) {
            Some((largest, 2..)) if total > room => halvings[largest] += 1,
            _ => return (halvings, total),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_largest_images_give_way() {
        let sizes = [UVec2::new(8, 4), UVec2::new(64, 64), UVec2::new(1, 5)];
        assert_eq!(fit(&sizes, 9999), (vec![0, 0, 0], 43 + 5461 + 8));
        assert_eq!(fit(&sizes, 400), (vec![0, 2, 0], 43 + 341 + 8));
        assert_eq!(fit(&sizes, 0), (vec![3, 6, 2], 3));
    }
}
