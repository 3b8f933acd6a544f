//! Writing animated GIFs. Each frame holds only the pixels that changed, and has its own palette.

use std::io;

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
    /// Starts an animation whose frames have the size of `like`. The `background` colour is kept exactly.
    pub fn start(mut draft: Draft, like: &Picture, background: [u8; 3]) -> Result<Self> {
        let encoder = draft.write(|_| {
            let [width, height] = like.size.to_array().map(|side| side as u16);
            let mut encoder = gif::Encoder::new(Vec::new(), width, height, &background).map_err(io::Error::other)?;
            encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other).map(|()| encoder)
        })?;
        Ok(Self { draft, encoder, background, before: vec![u32::MAX; like.pixels.len()] })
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

    /// Finishes the file and moves it to its destination.
    pub fn finish(mut self) -> Result<()> {
        self.draft.write(|out| out.write_all(&self.encoder.into_inner().map_err(io::Error::other)?))?;
        self.draft.commit()
    }
}
