//! An image at ever smaller sizes, averaged in linear light with premultiplied alpha. Nothing here uses the GPU.

use glam::{UVec2, Vec2, Vec4};

use crate::scene::{Color, Image, Shape};

/// Red, green, blue and alpha, from 0 to 65,535.
pub type Texel = [u16; 4];

const FULL: f32 = u16::MAX as f32;
/// A shape's mean is taken over a grid of this many cells a side.
const MEAN_GRID: u32 = 32;

#[derive(Debug)]
pub struct Level {
    pub size: UVec2,
    pub texels: Vec<Texel>,
}

impl Level {
    /// The size after this many halvings, as images.wgsl works it out.
    pub fn size_after(size: UVec2, halvings: u32) -> UVec2 {
        (size >> halvings).max(UVec2::ONE)
    }

    /// The image after this many halvings.
    pub fn of(image: &Image, halvings: u32) -> Self {
        let linear: [f32; 256] = std::array::from_fn(|code| Color([code as u8; 3]).linear()[0] as f32);
        Self::averaged(image.size, Self::size_after(image.size, halvings), |index| {
            let [red, green, blue, alpha] = image.pixels[index].map(usize::from);
            Vec4::new(linear[red], linear[green], linear[blue], 1.0) * (alpha as f32 * (FULL / 255.0))
        })
    }

    /// The next level, unless this one is a single texel.
    pub fn halved(&self) -> Option<Self> {
        (self.size != UVec2::ONE).then(|| self.resized(Self::size_after(self.size, 1)))
    }

    fn resized(&self, size: UVec2) -> Self {
        Self::averaged(self.size, size, |index| widen(self.texels[index]))
    }

    /// Gives each texel the mean of the area that it covers in a source of the size `from`.
    fn averaged(from: UVec2, size: UVec2, source: impl Fn(usize) -> Vec4) -> Self {
        let mut texels = Vec::with_capacity(size.element_product() as usize);
        for y in 0..size.y {
            let rows = Vec::from_iter(shares(y, size.y, from.y));
            texels.extend((0..size.x).map(|x| {
                let mut sum = Vec4::ZERO;
                for (column, across) in shares(x, size.x, from.x) {
                    rows.iter().for_each(|(row, down)| sum += source(row * from.x as usize + column) * (across * down));
                }
                narrow(sum)
            }));
        }
        Self { size, texels }
    }

    /// The mean of what each of `shapes` shows of it.
    pub fn means<const N: usize>(&self, shapes: [Shape; N]) -> [Texel; N] {
        let grid = self.resized(UVec2::splat(MEAN_GRID));
        let offset = |index: u32| (UVec2::new(index % MEAN_GRID, index / MEAN_GRID).as_vec2() + 0.5) / MEAN_GRID as f32;
        shapes.map(|shape| {
            let shown = grid.texels.iter().zip(0..).filter(|&(_, index)| covers(shape, 2.0 * offset(index) - 1.0));
            narrow(shown.clone().map(|(&texel, _)| widen(texel)).sum::<Vec4>() / shown.count() as f32)
        })
    }
}

/// The cells out of `from` that lie under this one out of `cells`, each with its share of that.
fn shares(cell: u32, cells: u32, from: u32) -> impl Iterator<Item = (usize, f32)> {
    let width = f64::from(from) / f64::from(cells);
    let (start, end) = (f64::from(cell) * width, (f64::from(cell + 1) * width).min(from.into()));
    let share = move |at: usize| (at, ((end.min(at as f64 + 1.0) - start.max(at as f64)) / width) as f32);
    (start as usize..end.ceil() as usize).map(share)
}

/// Whether a shape of radius 1 covers the point at `offset`.
fn covers(shape: Shape, offset: Vec2) -> bool {
    match shape {
        Shape::Circle => offset.length() <= 1.0,
        Shape::Square => true,
        Shape::Triangle => 2.0 * offset.x.abs() <= offset.y + 1.0,
    }
}

fn widen(texel: Texel) -> Vec4 {
    texel.map(f32::from).into()
}

fn narrow(color: Vec4) -> Texel {
    (color + 0.5).to_array().map(|channel| channel as u16)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_level_of_an_odd_size_keeps_the_light_and_takes_no_colour_from_clear_pixels() {
        let pixel = |index| if index % 5 == 0 { [255, 0, 0, 255] } else { [0, 255, 0, 0] };
        let image = Image { size: UVec2::new(15, 7), pixels: (0..15 * 7).map(pixel).collect() };
        let levels = Vec::from_iter(std::iter::successors(Some(Level::of(&image, 0)), Level::halved));
        assert_eq!(Vec::from_iter(levels.iter().map(|it| it.size.to_array())), [[15, 7], [7, 3], [3, 1], [1, 1]]);
        for level in levels.iter().chain([&Level::of(&image, 2)]) {
            let mean = level.texels.iter().map(|&texel| widen(texel)).sum::<Vec4>() / level.texels.len() as f32;
            assert!(mean.abs_diff_eq(Vec4::new(0.2, 0.0, 0.0, 0.2) * FULL, 1.0), "{level:?}");
        }
    }
}
