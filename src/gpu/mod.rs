//! A thin layer over wgpu: adapters, devices, kernels and readback.
//!
//! It reads the linked shaders of `crate::shaders`, submits the work that callers give it, and brings bytes back to the
//! host. Nothing here knows about balls.

mod adapters;
mod compile;
mod device;
mod fence;
mod kernel;
mod loops;
mod memory;
mod part;
mod pending;
mod readback;
mod recorder;
mod scan;
mod timer;
mod twin;

pub(crate) use adapters::with_name;
pub use adapters::{Choice, driver_name, headless_instance, instance, kind_name, list_adapters};
pub use device::Gpu;
pub(crate) use fence::Fence;
pub(crate) use kernel::{Dispatch, Kernel, NamedBuffer, Program};
pub(crate) use part::Part;
pub use pending::Pending;
pub(crate) use readback::Readback;
pub(crate) use recorder::Recorder;
pub(crate) use scan::Scan;
pub(crate) use timer::Timer;
#[cfg(test)]
pub(crate) use twin::Twin;
pub(crate) use twin::twins;
