//! A simulation that Python's threads can share.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use ballstorm::runner::{Batcher, Outputs, Statistic, Stats};
use ballstorm::sim::{self, Edit};
use ballstorm::{Error, Result};
use numpy::{PyArray1, PyArray3, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::adding::NewBalls;
use crate::error::raise;
use crate::pictures::Shot;
use crate::{columns, device, opening};

pub struct State {
    pub sim: sim::Simulation,
    /// It lasts between calls, so that each need not feel its way up to a batch that suits the device.
    batcher: Batcher,
    stats: Stats,
}

#[pyclass(frozen, module = "ballstorm._native")]
pub struct Simulation(Mutex<State>);

impl Simulation {
    /// Does `work` with the GIL released. No thread waits for the lock while it holds the GIL, so `work` may log.
    pub fn with<T: Send>(&self, py: Python, work: impl FnOnce(&mut State) -> Result<T> + Send) -> PyResult<T> {
        device::refuse_fork().map_err(raise)?;
        py.detach(|| {
            let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            state.sim.settle()?;
            work(&mut state)
        })
        .map_err(raise)
    }
}

#[pymethods]
impl Simulation {
    #[new]
    fn new(
        py: Python,
        source: Option<PathBuf>,
        settings: Vec<(String, String, String)>,
        balls: Option<&str>,
        grow: Option<&str>,
        adapter: Option<String>,
    ) -> PyResult<Self> {
        let build = || opening::open(source, settings, balls, grow)?.build(&device::shared(adapter)?);
        let sim = py.detach(build).map_err(raise)?;
        Ok(Self(Mutex::new(State { sim, batcher: Batcher::fastest(), stats: Stats::default() })))
    }

    fn advance(&self, py: Python, mut ticks: u64) -> PyResult<()> {
        while ticks > 0 {
            ticks -= self.with(py, |State { sim, batcher, .. }| {
                let before = sim.tick();
                batcher.run(sim, ticks).map(|_| sim.tick() - before)
            })?;
            py.check_signals()?;
        }
        Ok(())
    }

    fn tick(&self, py: Python) -> PyResult<u64> {
        self.with(py, |state| Ok(state.sim.tick()))
    }

    fn time(&self, py: Python) -> PyResult<f64> {
        self.with(py, |state| Ok(state.sim.time()))
    }

    fn size(&self, py: Python) -> PyResult<(f64, f64)> {
        self.with(py, |state| Ok(state.sim.world().size.into()))
    }

    fn adapter(&self, py: Python) -> PyResult<String> {
        self.with(py, |state| Ok(state.sim.gpu().info().name))
    }

    /// The count and the checksum. It fails if any ball is invalid.
    fn measure(&self, py: Python) -> PyResult<(u32, u64)> {
        let totals = self.with(py, |state| state.sim.measure())?;
        totals.check().map(|()| (totals.count, totals.checksum)).map_err(raise)
    }

    fn column<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        columns::read(py, self, name)
    }

    fn stats<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let row = PyDict::new(py);
        for (name, value) in self.with(py, |State { sim, stats, .. }| stats.row(sim))? {
            match value {
                Statistic::Count(count) => row.set_item(name, count)?,
                Statistic::Real(measure) => row.set_item(name, measure)?,
                Statistic::Missing => row.set_item(name, py.None())?,
            }
        }
        Ok(row)
    }

    /// Returns the first of the new ids.
    fn add(&self, py: Python, balls: NewBalls) -> PyResult<u32> {
        self.with(py, |State { sim, batcher, .. }| {
            let first_id = sim.next_id();
            sim.apply(Edit::Add(balls.make(sim.world(), first_id)?))?;
            // A batch that suited fewer balls could hold up Ctrl+C for hours.
            *batcher = Batcher::fastest();
            Ok(first_id)
        })
    }

    fn remove(&self, py: Python, ids: PyReadonlyArray1<u32>) -> PyResult<()> {
        let ids = ids.to_vec()?;
        self.with(py, |state| state.sim.remove(&ids))
    }

    fn render<'py>(&self, py: Python<'py>, shot: Shot) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let picture = self.with(py, |State { sim, .. }| shot.framing(sim.world())?.picture(sim))?;
        let opaque = Vec::from_iter(picture.pixels.iter().map(|&[red, green, blue]| [red, green, blue, u8::MAX]));
        PyArray1::from_vec(py, opaque.into_flattened()).reshape([picture.size.y as usize, picture.size.x as usize, 4])
    }

    fn save(&self, py: Python, path: PathBuf, shot: Shot) -> PyResult<()> {
        self.with(py, |State { sim, .. }| {
            let outputs = Outputs::framed(std::slice::from_ref(&path), shot.framing(sim.world())?)?;
            if outputs.has_recording() {
                let problem = "`save` writes one tick, as .csv, .snap, .toml or .png; `ballstorm run` films a run";
                return Err(Error::Input(format!("{}: {problem}", path.display())));
            }
            outputs.write(sim)
        })
    }
}
