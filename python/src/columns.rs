//! One quantity of every ball, as a numpy array.

use ballstorm::scene::Ball;
use numpy::{Element, PyArray1};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;

use crate::simulation::Simulation;

/// The column of this name, in id order. One with several numbers for a ball is flat.
pub fn read<'py>(py: Python<'py>, sim: &Simulation, name: &str) -> PyResult<Bound<'py, PyAny>> {
    match name {
        "ids" => gather(py, sim, |id, _| [i64::from(id)]),
        "positions" => gather(py, sim, |_, ball| ball.position.to_array()),
        "velocities" => gather(py, sim, |_, ball| ball.velocity.as_dvec2().to_array()),
        "angles" => gather(py, sim, |_, ball| [f64::from(ball.angle)]),
        "spins" => gather(py, sim, |_, ball| [f64::from(ball.spin)]),
        "radii" => gather(py, sim, |_, ball| [f64::from(ball.radius)]),
        "masses" => gather(py, sim, |_, ball| [f64::from(ball.mass)]),
        "colors" => gather(py, sim, |_, ball| ball.color.0),
        _ => Err(PyKeyError::new_err(name.to_owned())),
    }
}

fn gather<'py, T: Element, const N: usize>(
    py: Python<'py>,
    sim: &Simulation,
    pick: impl Fn(u32, &Ball) -> [T; N] + Sync,
) -> PyResult<Bound<'py, PyAny>> {
    let rows = sim.with(py, |state| {
        let mut rows = Vec::with_capacity(state.sim.count() as usize);
        state.sim.read_all(|first_id, balls| {
            rows.extend(balls.iter().enumerate().map(|(index, ball)| pick(first_id + index as u32, ball)));
            Ok(())
        })?;
        Ok(rows)
    })?;
    Ok(PyArray1::from_vec(py, rows.into_flattened()).into_any())
}
