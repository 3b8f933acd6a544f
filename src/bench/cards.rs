//! Tells which adapters are separate GPUs. A card appears once for each API, and sometimes for each driver.

use wgpu::{AdapterInfo, Backend, DeviceType};

/// One adapter for each GPU, in the order given. The CPU counts as a GPU only where there is no other, because loading
/// it would starve the threads that feed the cards.
pub fn one_per_gpu(adapters: Vec<(usize, wgpu::Adapter)>) -> Vec<(usize, wgpu::Adapter)> {
    let kept = distinct(&Vec::from_iter(adapters.iter().map(|(_, adapter)| adapter.get_info())));
    kept.into_iter().map(|at| adapters[at].clone()).collect()
}

/// The positions of the adapters to keep.
fn distinct(all: &[AdapterInfo]) -> Vec<usize> {
    let mut cards: Vec<usize> = (0..all.len()).filter(|&at| all[at].device_type != DeviceType::Cpu).collect();
    if cards.is_empty() {
        return (0..all.len()).take(1).collect();
    }
    // Two Vulkan drivers for one card give the same address. DX12 gives one address to identical cards, so it is no
    // guide.
    cards.retain(|&at| {
        let address = &all[at].device_pci_bus_id;
        let is_twin = |other: &AdapterInfo| other.backend == Backend::Vulkan && other.device_pci_bus_id == *address;
        all[at].backend != Backend::Vulkan || address.is_empty() || !all[..at].iter().any(is_twin)
    });
    let listed = || cards.iter().map(|&at| &all[at]);
    let is_kept = |info: &AdapterInfo| {
        if info.backend == Backend::Gl {
            // GL names no model, and sometimes no vendor. Its one adapter is taken for any card that it could be.
            return !listed().any(|other| other.backend != Backend::Gl && [0, other.vendor].contains(&info.vendor));
        }
        // Within one API, identical adapters are separate cards. The API that sees the most of a model runs them all.
        let model = || listed().filter(|other| (other.vendor, other.device) == (info.vendor, info.device));
        let seen_by = |backend: &Backend| model().filter(|other| other.backend == *backend).count();
        model().map(|other| other.backend).filter(|&backend| backend != Backend::Gl).rev().max_by_key(seen_by)
            == Some(info.backend)
    };
    cards.iter().copied().filter(|&at| is_kept(&all[at])).collect()
}

#[cfg(test)]
mod tests {
    use wgpu::Backend::{Dx12, Gl, Metal, Vulkan};

    use super::*;

    fn card(backend: Backend, vendor: u32, device: u32, address: &str) -> AdapterInfo {
        AdapterInfo {
            vendor,
            device,
            device_pci_bus_id: address.into(),
            ..AdapterInfo::new(DeviceType::DiscreteGpu, backend)
        }
    }

    #[test]
    fn a_card_counts_once_however_many_apis_and_drivers_see_it() {
        let apis = [card(Vulkan, 1, 7, "a"), card(Vulkan, 1, 7, "a"), card(Dx12, 1, 7, "a"), card(Gl, 1, 0, "")];
        assert_eq!(distinct(&apis), [0]);
        assert_eq!(distinct(&[card(Vulkan, 1, 7, "a"), card(Gl, 0, 0, "")]), [0]);
    }

    #[test]
    fn identical_cards_and_cards_that_only_one_api_sees_all_count() {
        let twins = [card(Vulkan, 1, 7, "a"), card(Vulkan, 1, 7, "b"), card(Dx12, 1, 7, "a"), card(Dx12, 1, 7, "a")];
        assert_eq!([distinct(&twins), distinct(&twins[1..])], [[0, 1], [1, 2]]);
        assert_eq!(distinct(&[card(Vulkan, 1, 7, "a"), card(Dx12, 2, 9, "b"), card(Gl, 3, 0, "")]), [0, 1, 2]);
        assert_eq!(distinct(&[card(Metal, 0, 0, ""), card(Metal, 0, 0, "")]), [0, 1]);
    }

    #[test]
    fn the_cpu_counts_once_and_only_without_a_card() {
        let software = |backend| AdapterInfo::new(DeviceType::Cpu, backend);
        assert_eq!(distinct(&[software(Vulkan), software(Gl)]), [0]);
        assert_eq!(distinct(&[software(Vulkan), card(Gl, 1, 0, "")]), [1]);
    }
}
