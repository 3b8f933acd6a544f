//! Pictures as the frames of a GIF, with one palette for all.

use std::collections::BTreeSet;
use std::io;

use color_quant::NeuQuant;

use super::{Draft, Picture};
use crate::Result;

/// The rest of the palette is a cube of four levels, for colours that the first frame lacks.
const LEARNED_COLORS: usize = 191;
/// The learner needs this many samples to settle, however few colours there are.
const LEAST_SAMPLES: usize = 50_000;
/// Colours that agree in this many bits of each channel get the same entry.
const KEY_BITS: u32 = 6;

/// A looping GIF that is written as it goes.
pub struct Animation {
    draft: Draft,
    /// It writes into memory, and that is moved to the draft after each frame.
    encoder: gif::Encoder<Vec<u8>>,
    palette: Vec<[u8; 3]>,
    /// For each key, once it has been looked for.
    entries: Vec<Option<u8>>,
    before: Vec<u8>,
}

/// The entry that leaves a pixel as it was, which makes what stands still cost nothing.
const UNCHANGED: u8 = u8::MAX;

fn palette_for(picture: &Picture, background: [u8; 3]) -> Vec<[u8; 3]> {
    // Each colour counts once, or the ground would take the whole palette.
    let colors: BTreeSet<&[u8; 3]> = picture.pixels.iter().collect();
    let samples = colors.iter().cycle().take(colors.len().max(LEAST_SAMPLES));
    let samples: Vec<u8> = samples.flat_map(|&&[red, green, blue]| [red, green, blue, u8::MAX]).collect();
    let learned = NeuQuant::new(3, LEARNED_COLORS - 1, &samples).color_map_rgb();
    let cube = (0..64_u8).map(|code| [code >> 4, (code >> 2) & 3, code & 3].map(|level| level * 85));
    [background].into_iter().chain(learned.as_chunks().0.iter().copied()).chain(cube).collect()
}

fn key_of(color: [u8; 3]) -> usize {
    color.iter().fold(0, |key, &channel| key << KEY_BITS | usize::from(channel >> (8 - KEY_BITS)))
}

impl Animation {
    /// Learns the palette from a picture like those to come. The `background` keeps its exact colour.
    pub fn start(mut draft: Draft, like: &Picture, background: [u8; 3]) -> Result<Self> {
        let palette = palette_for(like, background);
        let encoder = draft.write(|_| {
            let [width, height] = like.size.to_array().map(|side| side as u16);
            let mut encoder =
                gif::Encoder::new(Vec::new(), width, height, palette.as_flattened()).map_err(io::Error::other)?;
            encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other).map(|()| encoder)
        })?;
        let mut entries = vec![None; 1 << (3 * KEY_BITS)];
        entries[key_of(background)] = Some(0);
        Ok(Self { draft, encoder, palette, entries, before: vec![UNCHANGED; like.pixels.len()] })
    }

    /// Adds a frame that shows for so many hundredths of a second.
    pub fn add(&mut self, picture: &Picture, delay: u16) -> Result<()> {
        let Self { draft, encoder, palette, entries, before } = self;
        let nearest = |color: [u8; 3]| {
            let distance =
                |entry: &[u8; 3]| (0..3).map(|at| u32::from(entry[at].abs_diff(color[at])).pow(2)).sum::<u32>();
            (0..)
                .zip(palette.iter())
                .min_by_key(|(_, entry)| distance(entry))
                .map_or(0, |(index, _): (u32, _)| index as u8)
        };
        let pixels = picture.pixels.iter().zip(before).map(|(&color, before)| {
            let entry = *entries[key_of(color)].get_or_insert_with(|| nearest(color));
            if std::mem::replace(before, entry) == entry { UNCHANGED } else { entry }
        });
        let [width, height] = picture.size.to_array().map(|side| side as u16);
        let frame = gif::Frame::from_indexed_pixels(width, height, pixels.collect::<Vec<u8>>(), Some(UNCHANGED));
        draft.write(|out| {
            encoder
                .write_frame(&gif::Frame { delay, dispose: gif::DisposalMethod::Keep, ..frame })
                .map_err(io::Error::other)?;
            out.write_all(&std::mem::take(encoder.get_mut()))
        })
    }

    /// Puts the finished file in its place.
    pub fn finish(mut self) -> Result<()> {
        self.draft.write(|out| out.write_all(&self.encoder.into_inner().map_err(io::Error::other)?))?;
        self.draft.commit()
    }
}
