//! Colouring the balls so that they end a run as a picture. Runs repeat exactly, so a rehearsal tells where each goes.

use std::collections::VecDeque;
use std::f64::consts::PI;
use std::ops::ControlFlow;

use glam::DVec2;

use super::Run;
use crate::files::Image;
use crate::scene::{Ball, Color};
use crate::sim::common::layout::Look;
use crate::sim::{Field, Simulation};
use crate::{Error, Result};

/// Balls that cover less of the world than this get a note, since the picture will be hard to make out.
const LEAST_COVER: f64 = 0.1;

/// New looks for the balls that a rehearsal left in the world. The default has none.
#[derive(Debug, Default)]
pub struct Painting {
    /// Runs of consecutive ids that are still to be painted, in order, each with its first id.
    runs: VecDeque<(u32, Vec<Look>)>,
}

impl Painting {
    /// Runs `sim` for `ticks`, and gives each ball the colour of `image` at the place where it ends. `progress` is as
    /// for [`Run::execute`], but a rehearsal that it stops is of no use, and fails.
    pub fn rehearse(
        mut sim: Simulation,
        ticks: u64,
        image: &Image,
        progress: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Self> {
        match Run::bare(ticks).execute(&mut sim, progress) {
            Ok(summary) if summary.ticks < ticks => return Err(Error::Interrupted),
            // The run itself will stop at the same tick, write its files and say why.
            Ok(_) | Err(Error::PastLimit(_)) => {}
            Err(error) => return Err(error),
        }
        let look = |ball: &Ball| painted(ball, image, ball.position / sim.world().size);
        let (mut runs, mut area) = (VecDeque::new(), 0.0);
        sim.read_all(|first_id, balls| {
            runs.push_back((first_id, balls.iter().map(look).collect()));
            area += balls.iter().map(|ball| PI * f64::from(ball.radius).powi(2)).sum::<f64>();
            Ok(())
        })?;
        let cover = area / sim.world().size.element_product();
        if cover < LEAST_COVER {
            log::warn!(
                "--paint: the balls end up covering {:.1}% of the picture; use more or larger balls, and with an \
                 emitter more --ticks and no sink",
                100.0 * cover
            );
        }
        Ok(Self { runs })
    }

    /// Paints the balls that have been given their ids since the last call.
    pub(super) fn apply(&mut self, sim: &Simulation) {
        while let Some((first_id, mut looks)) = self.runs.pop_front_if(|(first_id, _)| *first_id < sim.next_id()) {
            let later = looks.split_off(looks.len().min((sim.next_id() - first_id) as usize));
            write_looks(sim, first_id, &looks);
            if !later.is_empty() {
                self.runs.push_front((sim.next_id(), later));
            }
        }
    }
}

/// The ball in the colour of `image` at a `place` from 0 to 1, or at the nearest edge. Its own colour shows through
/// where the image is transparent, and it keeps an image of its own only where that is wholly so.
fn painted(ball: &Ball, image: &Image, place: DVec2) -> Look {
    let pixel = (place * image.size.as_dvec2()).as_uvec2().min(image.size - 1);
    let [color @ .., alpha] = image.pixel(pixel.x, pixel.y).map(u32::from);
    let color = Color(std::array::from_fn(|channel| {
        ((color[channel] * alpha + u32::from(ball.color.0[channel]) * (255 - alpha) + 127) / 255) as u8
    }));
    Look::new(color, ball.shape).with_image(ball.image.filter(|_| alpha == 0))
}

/// Replaces the looks of the balls from `first_id` on. Nothing that moves them depends on those.
fn write_looks(sim: &Simulation, first_id: u32, looks: &[Look]) {
    // These balls all last to the end of the run, so their slots are as consecutive as their ids.
    let Some(first) = sim.slot_of(first_id) else { return };
    for (slots, buffer) in sim.buffers(Field::Look) {
        let (start, end) = (slots.start.max(first), slots.end.min(first + looks.len() as u32));
        if start < end {
            sim.gpu().write_at(buffer, start - slots.start, &looks[(start - first) as usize..(end - first) as usize]);
        }
    }
}
