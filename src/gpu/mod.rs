//! Adapters, devices, kernels and readback. Nothing here knows about balls.

mod adapters;
mod device;
mod kernel;
mod loops;
mod memory;
mod part;
mod readback;
mod recorder;
mod scan;
mod timer;
mod twin;

pub use adapters::{Choice, driver_name, headless_instance, instance, kind_name, list_adapters};
pub use device::Gpu;
pub(crate) use kernel::{Kernel, NamedBuffer, Program};
pub(crate) use part::Part;
pub use readback::Readback;
pub(crate) use recorder::{Dispatch, Recorder};
pub(crate) use scan::Scan;
pub use timer::Timer;
#[cfg(test)]
pub(crate) use twin::Twin;
pub(crate) use twin::twins;
