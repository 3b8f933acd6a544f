//! How much memory a device can still give. wgpu does not say, so it is asked for.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate};
use wgpu::{Backend, BufferUsages, DeviceType};

use super::Gpu;

/// The share of the host's free memory that may be taken, so that the machine does not swap.
const HOST_SHARE: f64 = 0.8;
const PROBE_BYTES: u64 = 128 << 20;
/// More than the most balls take.
const MOST_BYTES: u64 = 256 << 30;

impl Gpu {
    /// The size in bytes of the largest storage buffer that a shader can see whole.
    pub fn largest_binding(&self) -> u64 {
        let limits = self.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
    }

    /// Whether it refuses an allocation past the card's own memory. The rest take the host's, or page into it.
    pub fn has_own_memory(&self) -> bool {
        let info = self.info();
        info.device_type == DeviceType::DiscreteGpu && matches!(info.backend, Backend::Vulkan | Backend::Dx12)
    }

    /// The bytes that are free now, of the card's own memory or else the host's.
    pub fn free_memory(&self) -> u64 {
        if self.has_own_memory() { self.room(MOST_BYTES) } else { free_host_memory() }
    }

    /// How many bytes of buffers could be allocated now, up to `wanted`.
    pub fn room(&self, wanted: u64) -> u64 {
        let most = if self.has_own_memory() { MOST_BYTES } else { (free_host_memory() as f64 * HOST_SHARE) as u64 };
        let wanted = wanted.min(most);

        // GL never refuses, and fills what it is asked for.
        if self.info().backend == Backend::Gl {
            return wanted;
        }
        // Buffers are cleared at first use, so these cost no time and touch no pages.
        let mut probes = Vec::new();
        let mut held = 0;
        while held < wanted {
            let size = (wanted - held).min(PROBE_BYTES).min(self.device.limits().max_buffer_size);
            let Ok(probe) = self.buffer("a probe", size, BufferUsages::STORAGE) else { break };
            probes.push(probe);
            held += size;
        }
        held
    }
}

/// Unlimited where the system does not say.
fn free_host_memory() -> u64 {
    let Ok(mut system) = sysinfo::System::new() else { return MOST_BYTES };
    system.refresh_memory();
    let own_group = sysinfo::get_current_pid().ok().and_then(|pid| {
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, ProcessRefreshKind::nothing());
        system.process(pid)?.cgroup_limits()
    });
    // A container's own figure for free memory leaves out the file cache, which would give way.
    let groups = own_group.into_iter().chain(system.cgroup_limits());
    groups.map(|group| group.total_memory.saturating_sub(group.rss)).fold(system.available_memory(), u64::min)
}
