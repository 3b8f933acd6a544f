//! What a report records about the machine. It never includes a user name, host name or path.

use std::time::UNIX_EPOCH;

use wgpu::{AdapterInfo, Backend};

use super::report::{Adapter, AdapterId, Body, Limits, Machine, Report, SCHEMA};
use crate::gpu::{Gpu, driver_name, headless_instance, kind_name, list_adapters, with_name};

pub const DEBUG_WARNING: &str = "This is a debug build, which is slower. Build it with --release before you compare.";

impl Report {
    /// Starts a report with the current time and a description of the machine.
    pub(super) fn begin(label: Option<String>, body: Body) -> Self {
        let debug_build = cfg!(debug_assertions);
        Self {
            schema: SCHEMA,
            body,
            label,
            created: humantime::format_rfc3339_seconds(UNIX_EPOCH + web_time::UNIX_EPOCH.elapsed().unwrap_or_default())
                .to_string(),
            version: env!("CARGO_PKG_VERSION").into(),
            debug_build,
            machine: Machine::describe(),
            warnings: Vec::from_iter(debug_build.then(|| DEBUG_WARNING.into())),
        }
    }
}

impl Machine {
    #[cfg(not(browser))]
    fn describe() -> Self {
        use sysinfo::{CpuRefreshKind, RefreshKind, System};

        let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing())).ok();
        Self {
            os: System::long_os_version().ok(),
            arch: std::env::consts::ARCH.into(),
            cpu: system.and_then(|system| Some(system.cpus().first()?.brand().trim().into())),
            threads: std::thread::available_parallelism().ok().map(usize::from),
            browser: None,
        }
    }

    /// The page adds what its browser tells.
    #[cfg(browser)]
    fn describe() -> Self {
        Self { arch: std::env::consts::ARCH.into(), ..Self::default() }
    }
}

impl Adapter {
    /// Describes an adapter. The limits are the opened device's, or the adapter's if it could not be opened.
    pub fn describe(index: usize, adapter: &wgpu::Adapter, gpu: Option<&Gpu>, portable: bool) -> Self {
        let info = with_name(adapter.get_info());
        let limits = gpu.map_or_else(|| adapter.limits(), |gpu| gpu.device.limits());
        let features = gpu.map(|gpu| gpu.device.features()).unwrap_or_default();
        Self {
            id: AdapterId { index, name: info.name.clone(), backend: info.backend.to_string() },
            kind: kind_name(&info).into(),
            driver: driver_name(&info),
            vendor_id: info.vendor,
            device_id: info.device,
            pci_bus_id: pci_bus_id(&info, dx12_adapters),
            limits: Limits {
                portable,
                max_buffer_bytes: limits.max_buffer_size,
                max_binding_bytes: limits.max_storage_buffer_binding_size,
                features: features.iter_names().map(|(name, _)| name.to_lowercase()).collect(),
            },
        }
    }

    pub(super) fn warning(&self) -> Option<String> {
        (self.kind == "software").then(|| format!("{} is a software adapter, so this measures the CPU.", self.id))
    }
}

/// The adapter's PCI address, if known. On DX12, wgpu gives identical cards the address of the first, so they get none.
fn pci_bus_id(info: &AdapterInfo, dx12_adapters: impl FnOnce() -> Vec<AdapterInfo>) -> Option<String> {
    let id = &info.device_pci_bus_id;
    let is_shared = || dx12_adapters().iter().filter(|other| other.device_pci_bus_id == *id).count() > 1;
    let is_unknown = id.is_empty() || (info.backend == Backend::Dx12 && is_shared());
    (!is_unknown).then(|| id.clone())
}

fn dx12_adapters() -> Vec<AdapterInfo> {
    let found = list_adapters(&headless_instance(), Some(Backend::Dx12)).unwrap_or_default();
    found.iter().map(|(_, adapter)| adapter.get_info()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_that_dx12_gives_to_two_cards_is_left_out() {
        let card = |backend, id: &str| AdapterInfo {
            device_pci_bus_id: id.into(),
            ..AdapterInfo::new(wgpu::DeviceType::DiscreteGpu, backend)
        };
        let all = || ["0000:01:00.0", "0000:01:00.0", "0000:05:00.0"].map(|id| card(Backend::Dx12, id)).to_vec();
        let has_id = |backend, id| pci_bus_id(&card(backend, id), all).is_some_and(|found| found == id);
        assert!(!has_id(Backend::Dx12, "0000:01:00.0") && !has_id(Backend::Metal, ""));
        assert!(has_id(Backend::Dx12, "0000:05:00.0") && has_id(Backend::Vulkan, "0000:01:00.0"));
    }
}
