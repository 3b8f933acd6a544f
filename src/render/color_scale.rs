//! Choosing what the colours show, and fitting the ramp to the balls.

use super::tint::Coloring;
use crate::scene::Named;
use crate::sim::{Measurement, Simulation};

/// The top of the speed scale, as a multiple of the mean speed.
const TOP_SPEED_OVER_MEAN: f64 = 2.0;
/// The top of the pressure scale, as a multiple of the mean pressure.
const TOP_PRESSURE_OVER_MEAN: f64 = 3.0;
/// The lowest top of the speed scale, in px/s. A lower one would show the rounding noise in a pile at rest.
const MIN_TOP_SPEED: f64 = 30.0;

/// What the balls' colours show. A [`ColorScale`] makes a [`Coloring`] of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ColorMode {
    /// Each ball's own colour.
    #[default]
    Own,
    /// How fast it moves.
    Speed,
    /// How hard its contacts press it.
    Pressure,
}

impl Named for ColorMode {
    const NAMES: &'static [(&'static str, Self)] =
        &[("own", Self::Own), ("speed", Self::Speed), ("pressure", Self::Pressure)];
}

/// The speed and the pressure at the top of the ramp. Both are zero before the first fit.
#[derive(Clone, Copy, Debug, Default)]
pub struct ColorScale {
    top_speed: f64,
    top_pressure: f64,
}

impl ColorScale {
    /// Moves the tops a `share` of the way to those that suit these `totals` of `sim`, so that colours need not jump.
    /// The first fit goes all the way.
    pub fn fit(&mut self, sim: &Simulation, totals: &Measurement, share: f64) {
        let speed = (2.0 * totals.kinetic / totals.mass.max(f64::MIN_POSITIVE)).sqrt();
        // In a pile at rest, the stress along gravity adds up to the potential energy.
        let pressure = totals.potential.abs().max(totals.kinetic) / sim.sizes().area().max(f64::MIN_POSITIVE);
        let towards = |old: f64, new: f64| if old > 0.0 { old + share * (new - old) } else { new };
        self.top_speed = towards(self.top_speed, TOP_SPEED_OVER_MEAN * speed);
        self.top_pressure = towards(self.top_pressure, TOP_PRESSURE_OVER_MEAN * pressure);
    }

    /// The colouring for `mode` on this scale.
    pub fn coloring(&self, mode: ColorMode) -> Coloring {
        match mode {
            ColorMode::Own => Coloring::Own,
            ColorMode::Speed => Coloring::Speed(self.top_speed.max(MIN_TOP_SPEED) as f32),
            ColorMode::Pressure => Coloring::Pressure(self.top_pressure as f32),
        }
    }
}
