//! Compiled shader modules, their entry points, and their buffers, which are bound by name.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use wgpu::{BindGroup, Buffer, ComputePass, ShaderStages};

use super::Gpu;
use super::loops::rotate_loops;
use crate::shaders::constants::WORKGROUP;
use crate::shaders::{Access, Binding, Module};

/// A buffer with the name that the shaders give it.
pub type NamedBuffer<'a> = (&'static str, &'a Buffer);

/// What was compiled once, so that a second simulation on a device starts at once. Clones share it.
#[derive(Clone, Debug)]
pub(super) struct Compiled<K, V>(Arc<Mutex<HashMap<K, V>>>);

pub(super) type Programs = Compiled<&'static str, Program>;

impl<K, V> Default for Compiled<K, V> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<K: Eq + Hash, V: Clone> Compiled<K, V> {
    fn get_or(&self, key: K, compile: impl FnOnce() -> V) -> V {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert_with(compile).clone()
    }
}

/// A module whose entry points share the bindings of group 0.
#[derive(Clone, Debug)]
pub struct Program {
    kernels: Compiled<String, Kernel>,
    pipelines: Compiled<String, wgpu::RenderPipeline>,
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    bindings: wgpu::BindGroupLayout,
    source: Arc<Module>,
    layout: wgpu::PipelineLayout,
}

impl Program {
    /// A module of compute kernels. The `path` is that of its file in `shaders/`, without the extension.
    pub fn compute(gpu: &Gpu, path: &'static str) -> Self {
        gpu.programs.get_or(path, || Self::compile(gpu, path, ShaderStages::COMPUTE))
    }

    /// A module of vertex and fragment shaders.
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

    /// Binds the buffers that the module uses, each to the first of `offered` that has its name.
    pub fn bind<'a>(&self, offered: impl IntoIterator<Item = NamedBuffer<'a>>) -> BindGroup {
        let offered: Vec<_> = offered.into_iter().collect();
        let entry = |(Binding { name, .. }, binding): (&Binding, u32)| {
            let found = offered.iter().find(|(offered, _)| offered == name);
            let (_, buffer) = found.unwrap_or_else(|| panic!("no buffer was offered for `{name}`"));
            wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() }
        };
        let entries: Vec<_> = self.source.bindings.iter().zip(0..).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.bindings,
            entries: &entries,
        })
    }

    /// Compiles a compute entry point.
    pub fn kernel(&self, entry: &str) -> Kernel {
        self.kernel_with(entry, &[])
    }

    /// Compiles a compute entry point, with those of `constants` that the module declares as `override`.
    pub fn kernel_with(&self, entry: &str, constants: &[(&str, f64)]) -> Kernel {
        let constants = &Vec::from_iter(constants.iter().copied().filter(|(name, _)| self.source.has_override(name)));
        let descriptor = wgpu::ComputePipelineDescriptor {
            label: Some(entry),
            layout: Some(&self.layout),
            module: &self.module,
            entry_point: Some(entry),
            compilation_options: wgpu::PipelineCompilationOptions { constants, ..Default::default() },
            cache: None,
        };
        self.kernels
            .get_or(format!("{entry} {constants:?}"), || Kernel(self.device.create_compute_pipeline(&descriptor)))
    }

    /// Compiles a pipeline that draws triangle strips without vertex buffers.
    pub fn strips(
        &self,
        vertex: &str,
        fragment: &str,
        target: wgpu::ColorTargetState,
        constants: &[(&str, f64)],
    ) -> wgpu::RenderPipeline {
        let options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        let key = format!("{vertex} {fragment} {target:?} {constants:?}");
        let descriptor = wgpu::RenderPipelineDescriptor {
            label: Some(fragment),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(vertex),
                compilation_options: options.clone(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(fragment),
                compilation_options: options,
                targets: &[Some(target)],
            }),
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        };
        self.pipelines.get_or(key, || self.device.create_render_pipeline(&descriptor))
    }
}

/// A compiled compute entry point.
#[derive(Clone, Debug)]
pub struct Kernel(wgpu::ComputePipeline);

impl Kernel {
    /// Runs at least `invocations`, in a row of at most 65,535 workgroups of [`WORKGROUP`].
    pub fn run(&self, pass: &mut ComputePass, bindings: &BindGroup, invocations: u32) {
        self.run_workgroups(pass, bindings, invocations.div_ceil(WORKGROUP));
    }

    pub(super) fn run_workgroups(&self, pass: &mut ComputePass, bindings: &BindGroup, workgroups: u32) {
        pass.set_pipeline(&self.0);
        pass.set_bind_group(0, bindings, &[]);
        pass.dispatch_workgroups(workgroups, 1, 1);
    }
}
