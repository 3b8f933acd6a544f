//! The `--out` files that show a whole run, and when each is due a frame.

use super::{Clip, Encoder, Framing};
use crate::files::Draft;
use crate::render::ColorScale;
use crate::sim::Simulation;
use crate::{Error, Result};

/// The ticks in which the colour scale moves halfway to what suits the balls, so that a video does not flicker.
const SCALE_HALF_LIFE: f64 = 15.0;

/// A clip with its own pace and colour scale, so that what it shows does not depend on the other outputs.
struct Track {
    clip: Clip,
    ticks_per_frame: u64,
    scale: ColorScale,
    /// The tick of the last frame, if there is one.
    last_tick: Option<u64>,
}

impl Track {
    fn ticks_to_next_frame(&self, sim: &Simulation) -> u64 {
        // In the window, a restart takes the tick back.
        self.last_tick.map_or(0, |last| self.ticks_per_frame.saturating_sub(sim.tick().abs_diff(last)))
    }

    fn follow(&mut self, sim: &mut Simulation, framing: &Framing) -> Result<()> {
        if self.ticks_to_next_frame(sim) > 0 {
            return Ok(());
        }
        self.last_tick = Some(sim.tick());
        let share = 1.0 - (-(self.ticks_per_frame as f64) / SCALE_HALF_LIFE).exp2();
        let (camera, style) = framing.shot(sim, self.clip.size(), &mut self.scale, share)?;
        self.clip.add(sim, camera, style)
    }
}

/// Any number of GIFs, videos and sets of numbered frames that are being written.
pub struct Recording {
    framing: Framing,
    tracks: Vec<Track>,
}

impl Recording {
    /// Gives each encoder the current state as its first frame.
    pub(super) fn start(sim: &mut Simulation, framing: Framing, encoders: Vec<Encoder>) -> Result<Self> {
        let tracks = encoders.into_iter().map(|encoder| {
            let ticks_per_frame = encoder.ticks_per_frame;
            let clip = Clip::start(sim, encoder)?;
            Ok(Track { clip, ticks_per_frame, scale: ColorScale::default(), last_tick: None })
        });
        let mut recording = Self { framing, tracks: tracks.collect::<Result<_>>()? };
        recording.follow(sim).map(|()| recording)
    }

    /// How many ticks may run before [`Self::follow`] must be called.
    pub fn ticks_to_next_frame(&self, sim: &Simulation) -> u64 {
        self.tracks.iter().map(|track| track.ticks_to_next_frame(sim)).min().unwrap_or(u64::MAX)
    }

    /// Adds the frames that are due. A file that fails is given up, and the others can go on.
    pub fn follow(&mut self, sim: &mut Simulation) -> Result<()> {
        let mut failures = Vec::new();
        self.tracks.retain_mut(|track| track.follow(sim, &self.framing).map_err(|error| failures.push(error)).is_ok());
        Error::first_of(failures.into_iter().map(Err))
    }

    /// Finishes the files and moves each to its destination.
    pub fn finish(self) -> Result<()> {
        Error::first_of(self.tracks.into_iter().map(|track| track.clip.finish()?.map_or(Ok(()), Draft::commit)))
    }
}
