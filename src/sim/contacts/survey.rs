//! Measuring what the next tick is planned from.

use serde::{Deserialize, Serialize};

use wgpu::Buffer;

use super::buffers::{Buffers, Slabs};
use super::layout::{LOAD_ONE, Survey};
use crate::gpu::Access::{Read, Write};
use crate::gpu::{Gpu, Kernel, Readback, Recorder, Timer};
use crate::sim::layout::TURNS;
use crate::{Result, shaders};

const SURVEYS: u32 = 256;

/// The state at the end of a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// Of the fastest ball, in px/s.
    pub speed: f32,
    /// What would take the held ball to the pointer in a tick, in px/s.
    pub held_speed: f32,
    /// The longest way that a ball has gone since the lists were built, in px.
    pub travel: f32,
    /// The mean overlap that the lasting forces would settle at, over the overlap to hold.
    pub load: f32,
    /// The largest such mean for one ball, as a share of the radius.
    pub worst_load: f32,
    /// Whether any force has lasted.
    pub lasting: bool,
    /// Whether any ball has no list, and whether any list has less than the whole skin.
    pub crowded: bool,
    pub trimmed: bool,
}

#[derive(Debug)]
pub struct Surveyor {
    survey: Kernel,
    slabs: Slabs,
    surveys: Buffer,
    /// For the survey that ends a tick, and for one after an edit. Only the first can see forces, because between
    /// ticks the search may use the plans' buffer.
    of_tick: Readback,
    of_edit: Readback,
    latest: Findings,
}

impl Surveyor {
    pub fn new(gpu: &Gpu, b: &Buffers) -> Result<Self> {
        let surveys = gpu.storage::<Survey>("a survey", SURVEYS)?;
        let program = Buffers::program(gpu, shaders::SURVEY, &[Read, Read, Read, Read, Read, Write]);
        let slabs = b.bind(&program, |_| [&b.plans, &b.traits, &b.motions, &b.bodies, &b.statuses, &surveys]);
        let (of_tick, of_edit) = (Readback::new(gpu, surveys.size())?, Readback::new(gpu, surveys.size())?);
        Ok(Self { survey: program.kernel("survey"), slabs, of_tick, of_edit, surveys, latest: Findings::default() })
    }

    /// Drops the answers that are on their way.
    pub fn resume(&mut self, latest: Findings) -> Result<()> {
        self.findings().map(|_| self.latest = latest)
    }

    pub fn after_tick(&mut self, b: &Buffers, recorder: &mut Recorder) {
        self.request(b, false, recorder);
    }

    pub fn after_edit(&mut self, gpu: &Gpu, b: &Buffers) {
        self.request(b, true, &mut Recorder::new(gpu, None, &mut Timer::off()));
    }

    fn request(&mut self, b: &Buffers, is_edit: bool, recorder: &mut Recorder) {
        let readback = if is_edit { &mut self.of_edit } else { &mut self.of_tick };
        readback.request_with(recorder, |encoder, timer, staging| {
            encoder.clear_buffer(&self.surveys, 0, None);
            self.slabs.run(&mut timer.pass(encoder, "survey"), b, &self.survey, TURNS);
            encoder.copy_buffer_to_buffer(&self.surveys, 0, staging, 0, None);
        });
    }

    /// Whether [`Self::findings`] would return at once.
    pub fn is_ready(&mut self) -> Result<bool> {
        Ok(self.of_tick.has_arrived()? && self.of_edit.has_arrived()?)
    }

    /// The answers to the last requests.
    pub fn findings(&mut self) -> Result<Findings> {
        if self.of_tick.is_busy() {
            self.latest = self.of_tick.take(add_up)?;
        }
        if self.of_edit.is_busy() {
            let Findings { load, worst_load, lasting, .. } = self.latest;
            self.latest = Findings { load, worst_load, lasting, ..self.of_edit.take(add_up)? };
        }
        Ok(self.latest)
    }
}

fn add_up(surveys: &[Survey]) -> Findings {
    let most = |field: fn(&Survey) -> u32| f32::from_bits(surveys.iter().map(field).max().unwrap_or(0));
    let sum = |field: fn(&Survey) -> u32| surveys.iter().map(field).map(f64::from).sum::<f64>();
    let contacts = sum(|survey| survey.contacts);
    Findings {
        speed: most(|survey| survey.speed),
        held_speed: most(|survey| survey.held_speed),
        travel: most(|survey| survey.travel),
        load: (sum(|survey| survey.load) / f64::from(LOAD_ONE) / contacts.max(1.0)) as f32,
        worst_load: most(|survey| survey.worst_load),
        lasting: contacts > 0.0,
        trimmed: sum(|survey| survey.trimmed) > 0.0,
        crowded: sum(|survey| survey.crowded) > 0.0,
    }
}
