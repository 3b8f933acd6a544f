//! The kinds of file that take a run frame by frame, behind one interface.

use std::num::NonZeroU64;

use glam::UVec2;

use crate::Result;
use crate::files::{Animation, Container, Destination, Draft, NumberedFrames, Picture, Video};
use crate::scene::{Color, TICKS_PER_SECOND};

/// A GIF cannot show 60 frames a second.
const TICKS_PER_GIF_FRAME: u64 = 2;

enum Kind {
    Gif { animation: Animation, frames: u64 },
    Video(Video),
    Frames(NumberedFrames),
}

/// Turns pictures into a GIF, a video or numbered files.
pub struct Encoder {
    /// The size that each picture must have.
    pub size: UVec2,
    /// The ticks from one picture to the next.
    pub ticks_per_frame: u64,
    kind: Kind,
}

impl Encoder {
    pub fn gif(destination: &Destination, size: UVec2, background: Color) -> Result<Self> {
        let animation = Animation::start(destination.draft()?, size, background.0)?;
        Ok(Self { size, ticks_per_frame: TICKS_PER_GIF_FRAME, kind: Kind::Gif { animation, frames: 0 } })
    }

    /// Its frames may be a pixel larger than `size`; see [`Container::frame_size`].
    pub fn video(destination: &Destination, container: Container, size: UVec2) -> Result<Self> {
        let size = container.frame_size(size);
        Ok(Self { size, ticks_per_frame: 1, kind: Kind::Video(Video::start(destination.draft()?, container, size)?) })
    }

    pub fn frames(frames: NumberedFrames, size: UVec2, every: NonZeroU64) -> Self {
        Self { size, ticks_per_frame: every.get(), kind: Kind::Frames(frames) }
    }

    pub fn add(&mut self, picture: &Picture) -> Result<()> {
        match &mut self.kind {
            Kind::Gif { animation, frames } => {
                // Delays are whole hundredths of a second, so they vary to keep to real time.
                let hundredths = |frames: u64| frames * TICKS_PER_GIF_FRAME * 100 / u64::from(TICKS_PER_SECOND);
                *frames += 1;
                animation.add(picture, (hundredths(*frames) - hundredths(*frames - 1)) as u16)
            }
            Kind::Video(video) => video.add(picture),
            Kind::Frames(frames) => frames.add(picture),
        }
    }

    /// Returns the finished file, for the caller to commit. Numbered frames are in their places already.
    pub fn finish(self) -> Result<Option<Draft>> {
        match self.kind {
            Kind::Gif { animation, .. } => animation.finish().map(Some),
            Kind::Video(video) => video.finish().map(Some),
            Kind::Frames(frames) => {
                frames.finish();
                Ok(None)
            }
        }
    }
}
