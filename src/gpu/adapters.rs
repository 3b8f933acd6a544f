//! Finding adapters and choosing one.

use wgpu::{Adapter, AdapterInfo, Backend, Backends, DeviceType, DownlevelFlags};

use crate::platform::block_on;
use crate::{Error, Result};

/// The share of a GPU's memory budget past which an allocation fails, where the driver would otherwise page.
const BUDGET_PERCENT: u8 = 95;
/// AMD's PCI vendor id.
const AMD: u32 = 0x1002;

/// Which adapter to open, and how. The default is the fastest kind present, with its own limits.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// An index into [`list_adapters`], or part of a name. If nothing matches, that is an error, and no other adapter
    /// is used.
    pub adapter: Option<String>,
    /// Restricts the choice to adapters of this API.
    pub backend: Option<Backend>,
    /// Whether to ask for WebGPU's default limits and no optional features.
    pub portable: bool,
}

/// Starts wgpu with the flags that ballstorm wants. The `WGPU_*` variables for debugging still apply.
pub fn instance(descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    if cfg!(browser) {
        return wgpu::Instance::new(descriptor);
    }
    // Indirect arguments come from our own kernels, and checking them would add a pass to each use.
    let flags = wgpu::InstanceFlags::empty().with_env();
    // The memory threshold must be set before an instance can list its adapters, so a throwaway instance lists them
    // first.
    let backends = descriptor.backends & Backends::VULKAN;
    let headless = wgpu::InstanceDescriptor::new_without_display_handle();
    let scout = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, flags, ..headless });
    let found: Vec<_> = block_on(scout.enumerate_adapters(backends)).iter().map(Adapter::get_info).collect();
    let for_resource_creation = trusts_budgets(&found).then_some(BUDGET_PERCENT);
    let memory_budget_thresholds = wgpu::MemoryBudgetThresholds { for_resource_creation, for_device_loss: None };
    wgpu::Instance::new(wgpu::InstanceDescriptor { flags, memory_budget_thresholds, ..descriptor })
}

/// Whether allocations should be held to the drivers' memory budgets. AMD's own Vulkan driver may budget an integrated
/// GPU only 256 MB, and yet give it gigabytes of the host's memory. A discrete card beside it needs its budget all the
/// same.
fn trusts_budgets(adapters: &[AdapterInfo]) -> bool {
    let understates = |info: &AdapterInfo| {
        info.vendor == AMD && info.device_type == DeviceType::IntegratedGpu && !info.driver.contains("radv")
    };
    !adapters.iter().any(understates) || adapters.iter().any(|info| info.device_type == DeviceType::DiscreteGpu)
}

/// As [`instance`], for work without a window.
pub fn headless_instance() -> wgpu::Instance {
    instance(wgpu::InstanceDescriptor::new_without_display_handle())
}

/// The adapters that can run ballstorm, each with its index, fastest kind first. Filtering by `backend` does not change
/// the indices.
pub fn list_adapters(instance: &wgpu::Instance, backend: Option<Backend>) -> Result<Vec<(usize, Adapter)>> {
    let needed = DownlevelFlags::COMPUTE_SHADERS | DownlevelFlags::VERTEX_STORAGE | DownlevelFlags::INDIRECT_EXECUTION;
    let mut all = if cfg!(browser) {
        // A browser offers one adapter, and without this preference a laptop's is the slower.
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        Vec::from_iter(block_on(instance.request_adapter(&options)))
    } else {
        block_on(instance.enumerate_adapters(Backends::all()))
    };
    all.retain(|adapter| adapter.get_downlevel_capabilities().flags.contains(needed));
    all.sort_by_cached_key(|adapter| rank(&adapter.get_info()));
    let wanted = |(_, adapter): &(usize, Adapter)| backend.is_none_or(|backend| adapter.get_info().backend == backend);
    let adapters: Vec<_> = all.into_iter().enumerate().filter(wanted).collect();
    if adapters.is_empty() {
        let api = backend.map(|backend| format!(" for {backend}")).unwrap_or_default();
        return Err(Error::Unavailable(format!(
            "no graphics adapter{api} was found; install your GPU's driver or, to run on the CPU, Mesa's \
             (on Debian and Ubuntu: apt install libvulkan1 mesa-vulkan-drivers)"
        )));
    }
    Ok(adapters)
}

/// The description with a name, which a browser often leaves empty.
pub(crate) fn with_name(info: AdapterInfo) -> AdapterInfo {
    #[cfg(browser)]
    if info.name.is_empty() {
        return AdapterInfo { name: crate::platform::page::adapter_name(), ..info };
    }
    info
}

/// The kind of adapter: `discrete`, `integrated`, `virtual`, `software` or `other`.
pub fn kind_name(info: &AdapterInfo) -> &'static str {
    match info.device_type {
        DeviceType::DiscreteGpu => "discrete",
        DeviceType::IntegratedGpu => "integrated",
        DeviceType::VirtualGpu => "virtual",
        DeviceType::Cpu => "software",
        DeviceType::Other => "other",
    }
}

/// The driver and its version.
pub fn driver_name(info: &AdapterInfo) -> String {
    format!("{} {}", info.driver, info.driver_info).trim().into()
}

/// A sort key that puts faster kinds first, and GL last within each kind.
fn rank(info: &AdapterInfo) -> (u8, bool) {
    let kind = match info.device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    };
    (kind, info.backend == Backend::Gl)
}

impl Choice {
    fn wants_all(&self) -> bool {
        self.adapter.as_ref().is_some_and(|wanted| wanted.eq_ignore_ascii_case("all"))
    }

    /// Every adapter if the choice is `all`, and otherwise the chosen one, each with its index.
    pub fn all(&self, instance: &wgpu::Instance) -> Result<Vec<(usize, Adapter)>> {
        if self.wants_all() { list_adapters(instance, self.backend) } else { Ok(vec![self.find(instance, None)?]) }
    }

    /// The chosen adapter and its index. With a `surface`, it is one that can draw on it.
    pub fn find(&self, instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<(usize, Adapter)> {
        if self.wants_all() {
            return Err(Error::Input(
                "only `bench` and a soak run on `all` adapters; choose one from `ballstorm adapters`".into(),
            ));
        }
        let mut adapters = list_adapters(instance, self.backend)?;
        if let Some(wanted) = &self.adapter {
            let infos: Vec<_> = adapters.iter().map(|(index, adapter)| (*index, adapter.get_info())).collect();
            let chosen = match_adapter(wanted, &infos)?;
            adapters.retain(|(index, _)| *index == chosen);
        }
        let draws = |adapter: &Adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface));
        adapters.into_iter().find(|(_, adapter)| draws(adapter)).ok_or_else(|| {
            Error::Unavailable("the adapter cannot draw on this display; choose another, or use `ballstorm run`".into())
        })
    }
}

/// The index of the adapter that `wanted` names.
fn match_adapter(wanted: &str, adapters: &[(usize, AdapterInfo)]) -> Result<usize> {
    // One digit is always an index. A longer number is an index if an adapter has it, and otherwise a model number such
    // as 4090.
    let index = wanted.parse().ok().filter(|&index: &usize| index < 10 || adapters.iter().any(|(at, _)| *at == index));
    let fits = |(at, info): &&(usize, AdapterInfo)| match index {
        Some(index) => *at == index,
        None => info.name.to_lowercase().contains(&wanted.to_lowercase()),
    };
    let matches: Vec<_> = adapters.iter().filter(fits).collect();
    let listed =
        || adapters.iter().map(|(at, info)| format!("\n  {at}: {} ({})", info.name, info.backend)).collect::<String>();
    let Some((first, _)) = matches.first() else {
        return Err(Error::Unavailable(format!("no adapter matches {wanted:?}; choose one of:{}", listed())));
    };
    // A card appears once for each API, so two matches under one API are two cards.
    let twice = |backend| matches.iter().filter(|(_, info)| info.backend == backend).count() > 1;
    if matches.iter().any(|(_, info)| twice(info.backend)) {
        return Err(Error::Input(format!("{wanted:?} matches several adapters; choose one by its index:{}", listed())));
    }
    Ok(*first)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choose(wanted: &str) -> Result<usize> {
        let cards = [
            ("GeForce RTX 4090", Backend::Vulkan),
            ("GeForce RTX 3060", Backend::Vulkan),
            ("GeForce RTX 4090/PCIe", Backend::Gl),
        ];
        let info = |(name, backend): (&str, _)| AdapterInfo {
            name: name.into(),
            ..AdapterInfo::new(DeviceType::DiscreteGpu, backend)
        };
        match_adapter(wanted, &cards.into_iter().map(info).enumerate().collect::<Vec<_>>())
    }

    #[test]
    fn an_index_or_part_of_a_name_chooses_a_card() {
        assert_eq!(["2", "3060", "rtx 4090"].map(|wanted| choose(wanted).unwrap()), [2, 1, 0]);
    }

    #[test]
    fn only_an_integrated_gpu_on_amds_own_driver_goes_without_a_budget() {
        let amd = |driver: &str, kind| AdapterInfo {
            vendor: AMD,
            driver: driver.into(),
            ..AdapterInfo::new(kind, Backend::Vulkan)
        };
        let own = |kind| amd("AMD proprietary driver", kind);
        assert!(!trusts_budgets(&[own(DeviceType::IntegratedGpu)]));
        assert!(trusts_budgets(&[own(DeviceType::IntegratedGpu), own(DeviceType::DiscreteGpu)]));
        assert!(trusts_budgets(&[amd("radv", DeviceType::IntegratedGpu)]) && trusts_budgets(&[]));
    }

    #[test]
    fn a_name_that_fits_two_cards_or_none_is_refused() {
        std::assert_matches!(choose("geforce"), Err(Error::Input(_)));
        std::assert_matches!(choose("radeon"), Err(Error::Unavailable(_)));
        std::assert_matches!(choose("4"), Err(Error::Unavailable(_)));
    }
}
