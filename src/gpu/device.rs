//! An open device, whose failures come back as errors.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use bytemuck::Pod;
use wgpu::{Buffer, BufferUsages, SubmissionIndex};

use super::Choice;
use super::kernel::Programs;
use crate::{Error, Result, platform};

/// How long to wait for the device. Submissions take well under a second on a GPU, but a software adapter on a busy
/// machine takes far longer.
const WAIT_TIMEOUT: Duration = Duration::from_secs(300);

/// The first version of Mesa whose software driver is known not to end an invocation's loops after 65,535 iterations.
const FIRST_UNBOUNDED_MESA: u32 = 26;

/// A device and its queue. Clones share them.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// The wgpu device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
    /// The device's first failure. Later ones only follow from it, and are dropped.
    fault: Arc<OnceLock<String>>,
    pub(super) programs: Programs,
}

impl Gpu {
    /// Opens the chosen adapter, for work without a window.
    pub fn open(choice: &Choice) -> Result<Self> {
        let instance = super::headless_instance();
        Self::open_for(&instance, None, choice).map(|(gpu, _)| gpu)
    }

    /// Opens the chosen adapter among those of `instance` that can draw on `surface`.
    pub(crate) fn open_for(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface>,
        choice: &Choice,
    ) -> Result<(Self, wgpu::Adapter)> {
        let (_, adapter) = choice.find(instance, surface)?;
        let info = super::with_name(adapter.get_info());
        if info.device_type == wgpu::DeviceType::Cpu {
            log::warn!("{} is a software adapter: it runs on the CPU, far slower than a GPU", info.name);
        }
        Ok((Self::on_adapter(&adapter, choice.portable)?, adapter))
    }

    /// The device that ballstorm asks of `adapter`: the adapter's own limits and a few features or, if `portable`,
    /// WebGPU's defaults. The defaults are enough to run. Larger bindings let more balls collide, and the features add
    /// speed and timing.
    pub fn wanted(adapter: &wgpu::Adapter, portable: bool) -> wgpu::DeviceDescriptor<'static> {
        let own = adapter.limits();
        let mut optional = wgpu::Features::TIMESTAMP_QUERY;
        optional.set(wgpu::Features::SHADER_INT64, adapter.get_info().device_type == wgpu::DeviceType::Cpu);
        wgpu::DeviceDescriptor {
            label: Some("ballstorm"),
            required_features: if portable { wgpu::Features::empty() } else { adapter.features() & optional },
            required_limits: if portable { wgpu::Limits::defaults().or_worse_values_from(&own) } else { own },
            ..Default::default()
        }
    }

    /// Opens `adapter` as [`Self::wanted`] says.
    pub fn on_adapter(adapter: &wgpu::Adapter, portable: bool) -> Result<Self> {
        let (device, queue) = platform::block_on(adapter.request_device(&Self::wanted(adapter, portable)))
            .map_err(|error| Error::Unavailable(format!("cannot open {}: {error}", adapter.get_info().name)))?;
        let gpu = Self::from_device(device, queue);
        let (lost, failed) = (gpu.fault.clone(), gpu.fault.clone());
        gpu.device
            .set_device_lost_callback(move |reason, text| _ = lost.set(format!("it was lost ({reason:?}) {text}")));
        gpu.device.on_uncaptured_error(Arc::new(move |error| _ = failed.set(error.to_string())));
        Ok(gpu)
    }

    /// Uses the caller's device, and leaves its callbacks alone.
    pub fn from_device(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        Self { device, queue, fault: Arc::default(), programs: Programs::default() }
    }

    /// Describes the adapter.
    pub fn info(&self) -> wgpu::AdapterInfo {
        super::with_name(self.device.adapter_info())
    }

    /// Whether the adapter is a driver that runs shaders on the CPU.
    pub(crate) fn is_software(&self) -> bool {
        self.info().device_type == wgpu::DeviceType::Cpu
    }

    /// Mesa's major version, if the driver is Mesa's software one.
    pub(crate) fn software_mesa(&self) -> Option<u32> {
        let info = self.info().driver_info;
        info.split_once("Mesa ")?.1.split('.').next()?.parse().ok().filter(|_| self.is_software())
    }

    /// Whether the driver cuts long loops short, so that an invocation must not take several costly balls.
    pub(crate) fn bounds_loops(&self) -> bool {
        self.software_mesa().is_some_and(|version| version < FIRST_UNBOUNDED_MESA)
    }

    /// Submits the commands that `record` encodes.
    pub fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> SubmissionIndex {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()])
    }

    /// Submits one compute pass whose recording may fail. What was recorded until then still runs.
    pub(crate) fn try_compute(&self, record: impl FnOnce(&mut wgpu::ComputePass) -> Result<()>) -> Result<()> {
        let mut outcome = Ok(());
        self.compute(|pass| outcome = record(pass));
        outcome
    }

    /// Submits one compute pass.
    pub(crate) fn compute(&self, record: impl FnOnce(&mut wgpu::ComputePass)) -> SubmissionIndex {
        self.submit(|encoder| record(&mut encoder.begin_compute_pass(&Default::default())))
    }

    /// Blocks until all submitted work is done.
    pub fn wait(&self) -> Result<()> {
        self.poll_with(wgpu::PollType::Wait { submission_index: None, timeout: Some(WAIT_TIMEOUT) })
    }

    /// Runs a future that waits only for this device, and blocks on the device meanwhile.
    pub(crate) fn block_on<T>(&self, future: impl Future<Output = Result<T>>) -> Result<T> {
        if cfg!(browser) {
            return platform::block_on(future);
        }
        let mut future = std::pin::pin!(future);
        loop {
            match future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(answer) => return answer,
                Poll::Pending => self.wait()?,
            }
        }
    }

    /// Blocks until one submission is done.
    pub(crate) fn wait_for(&self, submission: SubmissionIndex) -> Result<()> {
        self.poll_with(wgpu::PollType::Wait { submission_index: Some(submission), timeout: Some(WAIT_TIMEOUT) })
    }

    /// Delivers the readbacks that are ready, without blocking.
    pub(crate) fn poll(&self) -> Result<()> {
        self.poll_with(wgpu::PollType::Poll)
    }

    /// Lets the page run until a callback has made `is_done` true, or the device has failed.
    #[cfg(browser)]
    pub(super) fn wait_until(&self, is_done: impl Fn() -> bool) -> Result<()> {
        platform::block_on(std::future::poll_fn(|_| match self.check() {
            Ok(()) if !is_done() => Poll::Pending,
            outcome => Poll::Ready(outcome),
        }))
    }

    fn poll_with(&self, how: wgpu::PollType) -> Result<()> {
        self.check()?;
        // In a browser wgpu's poll does nothing, and only the whole queue can be waited for.
        if cfg!(browser) && matches!(how, wgpu::PollType::Wait { .. }) {
            return super::Fence::new(self).wait(self);
        }
        // wgpu panics if the device is lost during the call.
        let polled = catch_unwind(AssertUnwindSafe(|| self.device.poll(how)));
        self.check()?;
        match polled {
            Ok(Ok(_)) => Ok(()),
            Ok(Err(error)) => Err(Error::Device(format!("it stopped answering: {error}"))),
            Err(_) => Err(Error::Device("it was lost".into())),
        }
    }

    /// Returns an error if the device has failed.
    pub fn check(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |fault| Err(Error::Device(fault.trim().into())))
    }

    /// Runs `create`, and turns running out of memory into an error.
    pub(crate) fn allocate<T>(&self, what: &str, create: impl FnOnce(&wgpu::Device) -> T) -> Result<T> {
        // A browser would answer only later. Without a scope, its answer is the device's first failure.
        if cfg!(target_family = "wasm") {
            return Ok(create(&self.device));
        }
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let created = create(&self.device);
        platform::block_on(scope.pop()).map_or(Ok(created), |_| Err(Error::OutOfMemory { what: what.into() }))
    }

    /// A zeroed buffer that can also be copied to.
    pub(crate) fn buffer(&self, label: &str, size: u64, usage: BufferUsages) -> Result<Buffer> {
        let usage = usage | BufferUsages::COPY_DST;
        let descriptor = wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        self.allocate(label, |device| device.create_buffer(&descriptor))
    }

    /// A zeroed storage buffer for `len` values of `T`, and at least one, because a binding cannot be empty.
    pub(crate) fn storage<T: Pod>(&self, label: &str, len: u32) -> Result<Buffer> {
        self.buffer(
            label,
            u64::from(len.max(1)) * size_of::<T>() as u64,
            BufferUsages::STORAGE | BufferUsages::COPY_SRC,
        )
    }

    /// A buffer that holds `value`, to bind as a uniform or as storage.
    pub(crate) fn uniform<T: Pod>(&self, value: &T) -> Result<Buffer> {
        let usage = BufferUsages::UNIFORM | BufferUsages::STORAGE;
        let buffer = self.buffer(std::any::type_name::<T>(), size_of::<T>().next_multiple_of(16) as u64, usage)?;
        self.write(&buffer, value);
        Ok(buffer)
    }

    /// Sets the start of `buffer` to `value`, ahead of the next submission.
    pub(crate) fn write<T: Pod>(&self, buffer: &Buffer, value: &T) {
        self.write_at(buffer, 0, std::slice::from_ref(value));
    }

    /// Sets the elements of `buffer` from `index` on, ahead of the next submission.
    pub(crate) fn write_at<T: Pod>(&self, buffer: &Buffer, index: u32, values: &[T]) {
        self.queue.write_buffer(buffer, u64::from(index) * size_of::<T>() as u64, bytemuck::cast_slice(values));
    }
}
