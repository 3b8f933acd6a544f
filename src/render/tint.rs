//! Colours that show a quantity.

use wgpu::{BindGroup, Buffer};

use super::layout::Scale;
use crate::Result;
use crate::gpu::{Gpu, Kernel, NamedBuffer, Program, Recorder};
use crate::scene::{Color, Shape};
use crate::sim::common::layout::Look;
use crate::sim::{Simulation, StateView};

const RAMP_STEPS: u32 = 128;

/// What a ball's colour shows. A quantity runs from 0 to the given top, along [`ramp_color`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Coloring {
    /// Each ball has its own colour.
    #[default]
    Own,
    /// The ball's speed, in px/s.
    Speed(f32),
    /// The force of its contacts for each px of its outline, in mass/s².
    Pressure(f32),
}

/// The colour for a `share` of the top, from blue through green to red.
pub fn ramp_color(share: f64) -> Color {
    // Both ends of the whole ramp are too dark for the ground.
    Color(colorous::TURBO.eval_continuous(0.07 + 0.85 * share).into_array())
}

/// Colours the balls by a quantity, in buffers that take 4 bytes a ball.
#[derive(Debug)]
pub struct Tinter {
    tint: Kernel,
    scale: Buffer,
    bindings: Vec<BindGroup>,
    /// A buffer for each chunk, which is drawn in place of the chunk's looks.
    tints: Vec<Buffer>,
}

impl Tinter {
    pub fn new(gpu: &Gpu, state: StateView) -> Result<Self> {
        let program = Program::compute(gpu, "render/tint");
        let (scale, ramp) = (gpu.uniform(&Scale::default())?, gpu.storage::<Look>("a ramp", RAMP_STEPS)?);
        let look = |step| Look::new(ramp_color(f64::from(step) / f64::from(RAMP_STEPS - 1)), Shape::Circle);
        gpu.write_at(&ramp, 0, &(0..RAMP_STEPS).map(look).collect::<Vec<_>>());
        let tints = state.chunks().map(|chunk| gpu.storage::<Look>("the tints", chunk.capacity));
        let tints = tints.collect::<Result<Vec<_>>>()?;
        let own = |tints| [("scale", &scale), ("ramp", &ramp), ("tints", tints)];
        let bindings = state.chunks().zip(&tints).map(|(chunk, tints)| program.bind(chunk.buffers().chain(own(tints))));
        Ok(Self { bindings: bindings.collect(), tint: program.kernel("tint"), scale, tints })
    }

    pub fn record(&self, recorder: &mut Recorder, sim: &Simulation, coloring: Coloring) {
        let (Coloring::Speed(top) | Coloring::Pressure(top)) = coloring else { return };
        let (gpu, of_pressure) = (sim.gpu(), matches!(coloring, Coloring::Pressure(_)));
        if of_pressure {
            recorder.record(|encoder, _| self.tints.iter().for_each(|tints| encoder.clear_buffer(tints, 0, None)));
            sim.view().write_pressures(recorder, &self.tints);
        }
        gpu.write(&self.scale, &Scale { top: top.max(1e-20), of_pressure: of_pressure.into() });
        recorder.record(|encoder, timer| {
            let pass = &mut timer.pass(encoder, "colouring");
            for (chunk, bindings) in sim.view().chunks().zip(&self.bindings) {
                self.tint.run(pass, bindings, chunk.count());
            }
        });
    }
}

/// The buffers to draw each chunk from. With a `tinter`, its tints come first, in place of the balls' own looks.
pub fn tinted_chunks<'a>(
    state: StateView<'a>,
    tinter: Option<&'a Tinter>,
) -> impl Iterator<Item = impl Iterator<Item = NamedBuffer<'a>>> {
    let tints = move |index: usize| tinter.map(|tinter| ("looks", &tinter.tints[index]));
    state.chunks().enumerate().map(move |(index, chunk)| tints(index).into_iter().chain(chunk.buffers()))
}
