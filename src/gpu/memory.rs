//! Finds how much memory a device can still give. wgpu does not report that, so it is probed by allocating buffers.

use wgpu::{Backend, BufferUsages, DeviceType};

use super::Gpu;

/// The share of the host's free memory that may be taken, so that the machine does not swap.
const HOST_SHARE: f64 = 0.8;
const PROBE_BYTES: u64 = 128 << 20;
const MIN_PROBE_BYTES: u64 = 4 << 20;
/// Stands for unlimited memory. It is more than the largest simulation takes.
const MAX_BYTES: u64 = 256 << 30;

impl Gpu {
    /// The size in bytes of the largest storage buffer that a shader can see whole.
    pub(crate) fn largest_binding(&self) -> u64 {
        let limits = self.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
    }

    /// Whether the device refuses an allocation past the card's own memory. Other devices use the host's memory, or
    /// page into it.
    pub(crate) fn has_own_memory(&self) -> bool {
        let info = self.info();
        info.device_type == DeviceType::DiscreteGpu && matches!(info.backend, Backend::Vulkan | Backend::Dx12)
    }

    /// The bytes that are free now: in the card's own memory if it has any, and otherwise in the host's.
    pub(crate) fn free_memory(&self) -> u64 {
        if self.has_own_memory() { self.allocatable(MAX_BYTES) } else { free_host_memory(self) }
    }

    /// How many bytes of buffers could be allocated now, up to `wanted`.
    pub(crate) fn allocatable(&self, wanted: u64) -> u64 {
        let most = if self.has_own_memory() { MAX_BYTES } else { (free_host_memory(self) as f64 * HOST_SHARE) as u64 };
        let wanted = wanted.min(most);

        // GL cannot be probed: it never refuses an allocation, and it fills the memory at once. A browser refuses too late.
        if matches!(self.info().backend, Backend::Gl | Backend::BrowserWebGpu) {
            return wanted;
        }
        // Buffers are cleared at first use, so these cost no time and touch no pages.
        let largest = PROBE_BYTES.min(self.device.limits().max_buffer_size);
        gather(wanted, largest, |size| self.buffer("a probe", size, BufferUsages::STORAGE).ok())
    }
}

/// How many of the `wanted` bytes can be held at once. Probes shrink when refused, since one may outweigh a small heap.
fn gather<T>(wanted: u64, mut largest: u64, mut allocate: impl FnMut(u64) -> Option<T>) -> u64 {
    let (mut probes, mut held) = (Vec::new(), 0);
    while held < wanted {
        let size = (wanted - held).min(largest);
        match allocate(size) {
            Some(probe) => {
                probes.push(probe);
                held += size;
            }
            None if size > MIN_PROBE_BYTES => largest = (size / 2).max(MIN_PROBE_BYTES),
            None => break,
        }
    }
    held
}

/// A browser does not say what is free, so this goes by the machine's memory, where that is told, and by the largest
/// buffer, which grows with the GPU's memory.
#[cfg(browser)]
fn free_host_memory(gpu: &Gpu) -> u64 {
    let half_of_all = crate::platform::page::device_memory().map_or(MAX_BYTES, |bytes| (bytes / 2.0) as u64);
    (2 * gpu.device.limits().max_buffer_size).clamp(1 << 30, 8 << 30).min(half_of_all)
}

#[cfg(not(any(browser, all(feature = "host-memory", not(target_family = "wasm")))))]
fn free_host_memory(_: &Gpu) -> u64 {
    MAX_BYTES
}

/// The bytes of the host's memory that are free, or [`MAX_BYTES`] if the system does not say.
#[cfg(all(feature = "host-memory", not(target_family = "wasm")))]
fn free_host_memory(_: &Gpu) -> u64 {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate};

    let Ok(mut system) = sysinfo::System::new() else { return MAX_BYTES };
    system.refresh_memory();
    let own_group = sysinfo::get_current_pid().ok().and_then(|pid| {
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, ProcessRefreshKind::nothing());
        system.process(pid)?.cgroup_limits()
    });
    // On macOS, the available memory includes what other programs are using.
    let available = system.available_memory().min(system.total_memory().saturating_sub(system.used_memory()));
    // A container's own figure for free memory leaves out the file cache, which would give way.
    let groups = own_group.into_iter().chain(system.cgroup_limits());
    groups.map(|group| group.total_memory.saturating_sub(group.rss)).fold(available, u64::min)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn probes_find_nearly_all_of_a_heap_however_small() {
        let found =
            |wanted, mut free: u64| gather(wanted, PROBE_BYTES, |size| free.checked_sub(size).map(|left| free = left));
        for heap in [0, 115 << 20, 243 << 20, 7777 << 20] {
            assert!(heap - found(MAX_BYTES, heap) < MIN_PROBE_BYTES, "of {heap} bytes");
            assert_eq!(found(heap / 3, heap), heap / 3);
        }
    }
}
