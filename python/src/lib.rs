//! The module `ballstorm._native`. The Python in package/ wraps it, and gives it arguments in a plain form.

mod adding;
mod columns;
mod device;
mod error;
mod opening;
mod pictures;
mod simulation;

use log::LevelFilter;
use pyo3::prelude::*;

#[pymodule(name = "_native")]
mod native {
    use super::*;
    #[pymodule_export]
    use crate::adding::parse_color;
    #[pymodule_export]
    use crate::opening::scenes;
    #[pymodule_export]
    use crate::pictures::encode_png;
    #[pymodule_export]
    use crate::simulation::Simulation;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Sends the library's notes to Python's `logging`.
    #[pymodule_init]
    fn start_logging(py: Python) -> PyResult<()> {
        let logger = pyo3_log::Logger::new(py, pyo3_log::Caching::Loggers)?;
        // It fails only if an earlier import has installed one.
        _ = logger.filter(LevelFilter::Off).filter_target("ballstorm".into(), LevelFilter::Warn).install();
        Ok(())
    }
}
