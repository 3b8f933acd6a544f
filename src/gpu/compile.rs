//! Compiles a shader module for a device, and caches it there.

use std::sync::Arc;

use wgpu::ShaderStages;

use super::device::Gpu;
use super::kernel::{Compiled, Program};
use super::loops::rotate_loops;
use crate::shaders::{Access, Binding, Module};

impl Program {
    /// Compiles a module of compute kernels, or takes it from the device's cache. The `path` is that of its file in
    /// `shaders/`, without the extension.
    pub fn compute(gpu: &Gpu, path: &'static str) -> Self {
        gpu.programs.get_or(path, || Self::compile(gpu, path, ShaderStages::COMPUTE))
    }

    /// As [`Self::compute`], for a module of vertex and fragment shaders.
    pub fn drawing(gpu: &Gpu, path: &'static str) -> Self {
        gpu.programs.get_or(path, || Self::compile(gpu, path, ShaderStages::VERTEX_FRAGMENT))
    }

    fn compile(gpu: &Gpu, path: &str, stages: ShaderStages) -> Self {
        let (device, label) = (gpu.device.clone(), Some(path));
        // A caller's own device may have 64-bit integers, which a GPU gains nothing from.
        let source = Module::link(path, gpu.is_software() && device.features().contains(wgpu::Features::SHADER_INT64));
        let entry = |(Binding { access, .. }, binding): (&Binding, u32)| {
            let ty = match access {
                Access::Uniform => wgpu::BufferBindingType::Uniform,
                Access::Read | Access::Write => wgpu::BufferBindingType::Storage { read_only: *access == Access::Read },
            };
            let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
            wgpu::BindGroupLayoutEntry { binding, visibility: stages, ty, count: None }
        };
        let entries: Vec<_> = source.bindings.iter().zip(0..).map(entry).collect();
        let bindings = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&bindings)],
            immediate_size: 0,
        });
        let text = if gpu.software_mesa().is_some() { rotate_loops(&source.wgsl) } else { source.wgsl.clone() };
        let descriptor = wgpu::ShaderModuleDescriptor { label, source: wgpu::ShaderSource::Wgsl(text.into()) };
        let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
        // SAFETY: only loop bounding is left out, and every loop in this crate's shaders counts to a bound.
        #[allow(unsafe_code)]
        let module = unsafe { device.create_shader_module_trusted(descriptor, checks) };
        Self {
            kernels: Compiled::default(),
            pipelines: Compiled::default(),
            source: Arc::new(source),
            device,
            module,
            bindings,
            layout,
        }
    }
}
