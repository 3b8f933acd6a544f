//! Measuring what the next tick is planned from.

use wgpu::Buffer;

use super::buffers::{Buffers, Slabs};
use super::layout::{LOAD_ONE, Survey};
use crate::gpu::Access::{Read, Write};
use crate::gpu::{Gpu, Kernel, Readback, Timer};
use crate::sim::layout::TURNS;
use crate::{Result, shaders};

const SURVEYS: u32 = 256;

/// The state at the end of a tick.
#[derive(Clone, Copy, Debug, Default)]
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
    /// Whether any force has lasted, and whether any ball is pressed at all.
    pub lasting: bool,
    pub pressed: bool,
    pub crowded: bool,
}

#[derive(Debug)]
pub struct Surveyor {
    survey: Kernel,
    slabs: Slabs,
    surveys: Buffer,
    readback: Readback,
    latest: Findings,
}

impl Surveyor {
    pub fn new(gpu: &Gpu, b: &Buffers) -> Result<Self> {
        let surveys = gpu.storage::<Survey>("a survey", SURVEYS)?;
        let program = Buffers::program(gpu, shaders::SURVEY, &[Read, Read, Read, Read, Read, Write]);
        let slabs = b.bind(&program, |_| [&b.plans, &b.traits, &b.motions, &b.bodies, &b.statuses, &surveys]);
        let readback = Readback::new(gpu, surveys.size())?;
        Ok(Self { survey: program.kernel("survey"), slabs, readback, surveys, latest: Findings::default() })
    }

    pub fn request(&mut self, timer: &mut Timer) {
        self.readback.request(|encoder, staging| {
            encoder.clear_buffer(&self.surveys, 0, None);
            self.slabs.run(&mut timer.pass(encoder, "survey"), &self.survey, TURNS);
            encoder.copy_buffer_to_buffer(&self.surveys, 0, staging, 0, None);
        });
    }

    /// Whether [`Self::findings`] would return at once.
    pub fn is_ready(&mut self) -> Result<bool> {
        self.latest = self.readback.try_take(add_up)?.unwrap_or(self.latest);
        Ok(!self.readback.is_busy())
    }

    /// The answer to the last request.
    pub fn findings(&mut self) -> Result<Findings> {
        if self.readback.is_busy() {
            self.latest = self.readback.take(add_up)?;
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
        pressed: sum(|survey| survey.pressed) > 0.0,
        crowded: sum(|survey| survey.crowded) > 0.0,
    }
}
