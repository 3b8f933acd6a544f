//! Writing animated GIFs. Each frame holds only the pixels that changed, and has its own palette.

use std::io;

use glam::UVec2;

use super::palette::{Palette, key_of};
use super::{Draft, Picture};
use crate::Result;

/// A looping GIF that is written frame by frame.
pub struct Animation {
    draft: Draft,
    /// The encoder writes to a memory buffer, which is moved to the draft after each frame.
    encoder: gif::Encoder<Vec<u8>>,
    background: [u8; 3],
    /// Each pixel's colour in the last frame, quantised by `key_of`.
    before: Vec<u32>,
}

impl Animation {
    /// Starts an animation whose frames have `size` pixels. The `background` colour is kept exactly.
    pub fn start(mut draft: Draft, size: UVec2, background: [u8; 3]) -> Result<Self> {
        let encoder = draft.write(|_| {
            let [width, height] = size.to_array().map(|side| side as u16);
            let mut encoder = gif::Encoder::new(Vec::new(), width, height, &background).map_err(io::Error::other)?;
            encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other).map(|()| encoder)
        })?;
        Ok(Self { draft, encoder, background, before: vec![u32::MAX; size.element_product() as usize] })
    }

    /// Adds a frame that shows for `delay` hundredths of a second.
    pub fn add(&mut self, picture: &Picture, delay: u16) -> Result<()> {
        let Self { draft, encoder, background, before } = self;
        let changes = picture
            .pixels
            .iter()
            .zip(before)
            .map(|(&color, before)| (std::mem::replace(before, key_of(color)) != key_of(color)).then_some(color));
        let changes: Vec<_> = changes.collect();
        let palette = Palette::choose(changes.iter().flatten().copied(), *background, u8::MAX);
        // An extra, transparent entry marks unchanged pixels, so that still areas compress to almost nothing.
        let unchanged = palette.colors.len() as u8;
        let colors = [palette.colors.as_flattened(), background].concat();
        let pixels: Vec<u8> =
            changes.iter().map(|change| change.map_or(unchanged, |color| palette.entry(color))).collect();
        let [width, height] = picture.size.to_array().map(|side| side as u16);
        let frame = gif::Frame::from_palette_pixels(width, height, pixels, colors, Some(unchanged));
        draft.write(|out| {
            encoder
                .write_frame(&gif::Frame { delay, dispose: gif::DisposalMethod::Keep, ..frame })
                .map_err(io::Error::other)?;
            out.write_all(&std::mem::take(encoder.get_mut()))
        })
    }

    /// Finishes the file. The caller commits the draft.
    pub fn finish(mut self) -> Result<Draft> {
        self.draft.write(|out| out.write_all(&self.encoder.into_inner().map_err(io::Error::other)?))?;
        Ok(self.draft)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tempfile::tempdir;

    use super::*;
    use crate::files::Destination;

    #[test]
    fn a_gif_shows_colours_that_its_first_frame_lacks() {
        let folder = tempdir().unwrap();
        let picture = |color: fn(u8, u8) -> [u8; 3]| Picture {
            size: [64, 64].into(),
            pixels: (0..64).flat_map(|y| (0..64).map(move |x| color(x, y))).collect(),
        };
        let ground = picture(|_, _| [13, 16, 28]);
        let ball = picture(|x, y| if x < 9 && y < 9 { [210, 125, 45] } else { [13, 16, 28] });
        let ramps = picture(|x, y| if (x, y) == (5, 5) { [250, 40, 130] } else { [40, 4 * x, 4 * y] });
        let frames = [(&ground, 0), (&ball, 0), (&ball, 0), (&ramps, 16), (&ground, 0)];

        let path = folder.path().join("a.gif");
        let mut animation =
            Animation::start(Destination::check(&path).unwrap().draft().unwrap(), ground.size, [13, 16, 28]).unwrap();
        frames.iter().for_each(|(picture, _)| animation.add(picture, 3).unwrap());
        animation.finish().unwrap().commit().unwrap();

        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let (mut decoder, mut shown) =
            (options.read_info(fs::File::open(path).unwrap()).unwrap(), vec![0_u8; 64 * 64 * 3]);
        for (picture, tolerance) in frames {
            let frame = decoder.read_next_frame().unwrap().unwrap();
            for (old, new) in shown.chunks_mut(3).zip(frame.buffer.chunks(4)).filter(|(_, new)| new[3] > 0) {
                old.copy_from_slice(&new[..3]);
            }
            let worst = shown.iter().zip(picture.pixels.as_flattened()).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
            assert!(worst <= tolerance, "a channel is off by {worst}");
        }
    }
}
