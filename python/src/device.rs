//! The devices that all simulations share, so that each compiles a shader once.

use std::sync::{Mutex, OnceLock, PoisonError};

use ballstorm::gpu::{Choice, Gpu};
use ballstorm::{Error, Result};

/// Each open device, with the name that it was asked for by.
static OPEN: Mutex<Vec<(Option<String>, Gpu)>> = Mutex::new(Vec::new());
/// The process that opened the first.
static OWNER: OnceLock<u32> = OnceLock::new();

/// The device of this adapter. It is opened on first use, and again after it has failed.
pub fn shared(adapter: Option<String>) -> Result<Gpu> {
    refuse_fork()?;
    let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
    open.retain(|(_, gpu)| gpu.check().is_ok());
    if let Some((_, gpu)) = open.iter().find(|(name, _)| *name == adapter) {
        return Ok(gpu.clone());
    }
    let gpu = Gpu::open(&Choice { adapter: adapter.clone(), ..Choice::default() })?;
    open.push((adapter, gpu.clone()));
    Ok(gpu)
}

/// Whether this process was forked from one that had started a driver. It then lacks the driver's threads, and would
/// wait for them for ever.
fn is_forked() -> bool {
    *OWNER.get_or_init(std::process::id) != std::process::id()
}

pub fn refuse_fork() -> Result<()> {
    if is_forked() {
        return Err(Error::Unavailable(
            "a GPU cannot be used after a fork; start processes with multiprocessing.get_context(\"spawn\")".into(),
        ));
    }
    Ok(())
}
