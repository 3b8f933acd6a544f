//! Collects the figures for the panel and the colour scales: rates, GPU times, energies and forces.

use web_time::Instant;

use crate::Result;
use crate::app::meters::Meters;
use crate::gpu::{Gpu, Pending, Timer};
use crate::sim::{Forces, Measurement, Simulation};

/// Each point in the plot of forces is a mean over this many ticks, or more.
const TICKS_PER_FORCE: u64 = 10;

#[derive(Debug)]
pub struct Instruments {
    meters: Meters,
    timer: Timer,
    /// Whether GPU times are wanted, which is only while the plots are open.
    is_timing: bool,
    /// Whether the last measurement of the balls is out of date.
    is_measurement_stale: bool,
    measurement: Option<Pending<Measurement>>,
    forces: Option<Pending<Forces>>,
    /// The tick at which the forces were last asked for, while they are measured.
    forces_tick: Option<u64>,
}

impl Instruments {
    pub fn new() -> Self {
        Self {
            meters: Meters::default(),
            timer: Timer::off(),
            is_timing: false,
            is_measurement_stale: true,
            measurement: None,
            forces: None,
            forces_tick: None,
        }
    }

    pub fn meters(&self) -> &Meters {
        &self.meters
    }

    /// The timer to record passes with. It is off unless [`Self::set_timing`] has switched it on.
    pub fn timer(&mut self) -> &mut Timer {
        &mut self.timer
    }

    pub fn set_timing(&mut self, gpu: &Gpu, is_timing: bool) -> Result<()> {
        if is_timing != self.is_timing {
            self.timer = if is_timing { Timer::polling(gpu)? } else { Timer::off() };
            self.is_timing = is_timing;
        }
        Ok(())
    }

    /// Forgets the figures of the previous scene.
    pub fn reset(&mut self) {
        (self.meters, self.is_measurement_stale, self.measurement) = (Meters::default(), true, None);
        (self.forces, self.forces_tick) = (None, None);
    }

    /// Starts counting afresh, so that an interruption does not count as a slow frame.
    pub fn reset_rates(&mut self) {
        self.meters.reset_rates();
    }

    pub fn count_tick(&mut self) {
        self.meters.count_tick();
    }

    /// Counts a frame. A new measurement becomes due whenever the rates are updated.
    pub fn count_frame(&mut self) {
        self.is_measurement_stale |= self.meters.count_frame(Instant::now(), || self.timer.take_totals());
    }

    pub fn invalidate_measurement(&mut self) {
        self.is_measurement_stale = true;
    }

    /// Starts a measurement on the GPU if one is due and the simulation has settled.
    pub fn refresh_measurement(&mut self, sim: &mut Simulation) {
        if self.is_measurement_stale && sim.is_settled() {
            self.is_measurement_stale = false;
            self.measurement = Some(sim.start_measuring());
        }
    }

    /// Plots the forces while they are `wanted`, and otherwise spares the ticks their cost.
    pub fn follow_forces(&mut self, sim: &mut Simulation, wanted: bool) -> Result<()> {
        if let Some(forces) = Pending::take_arrived(&mut self.forces)?.filter(|forces| forces.ticks > 0) {
            self.meters.add_forces(&forces);
        }
        if !sim.is_settled() {
            return Ok(());
        } else if !wanted {
            self.forces_tick = None;
            return sim.stop_measuring_forces();
        }
        let is_due = self.forces_tick.is_none_or(|last| sim.tick().abs_diff(last) >= TICKS_PER_FORCE);
        if is_due && self.forces.is_none() {
            (self.forces, self.forces_tick) = (Some(sim.forces()), Some(sim.tick()));
        }
        Ok(())
    }

    /// Returns a measurement that has been read back, if any, and adds its energies to the plot.
    pub fn poll_measurement(&mut self) -> Result<Option<Measurement>> {
        let totals = Pending::take_arrived(&mut self.measurement)?;
        Ok(totals.inspect(|totals| self.meters.add_energies(totals.kinetic, totals.potential)))
    }
}
