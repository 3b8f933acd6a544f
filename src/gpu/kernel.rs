//! Compiled shader modules, their entry points, and their buffers, which are bound by name.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use wgpu::{BindGroup, Buffer, ComputePass};

use crate::shaders::constants::WORKGROUP;
use crate::shaders::{Access, Binding, Module};

/// A buffer with the name that the shaders give it.
pub type NamedBuffer<'a> = (&'static str, &'a Buffer);

/// A cache of compiled objects, so that a second simulation on a device starts at once. Clones share it.
#[derive(Clone, Debug)]
pub(super) struct Compiled<K, V>(Arc<Mutex<HashMap<K, V>>>);

pub(super) type Programs = Compiled<&'static str, Program>;

impl<K, V> Default for Compiled<K, V> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<K: Eq + Hash, V: Clone> Compiled<K, V> {
    pub(super) fn get_or(&self, key: K, compile: impl FnOnce() -> V) -> V {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert_with(compile).clone()
    }
}

/// A module whose entry points share the bindings of group 0.
#[derive(Clone, Debug)]
pub struct Program {
    pub(super) kernels: Compiled<String, Kernel>,
    pub(super) pipelines: Compiled<String, wgpu::RenderPipeline>,
    pub(super) device: wgpu::Device,
    pub(super) module: wgpu::ShaderModule,
    pub(super) bindings: wgpu::BindGroupLayout,
    pub(super) source: Arc<Module>,
    pub(super) layout: wgpu::PipelineLayout,
}

impl Program {
    /// Binds the buffers that the module uses, each to the first of `offered` that has its name.
    pub fn bind<'a>(&self, offered: impl IntoIterator<Item = NamedBuffer<'a>>) -> BindGroup {
        let offered: Vec<_> = offered.into_iter().collect();
        let find = |Binding { name, .. }: &Binding| {
            let found = offered.iter().find(|(offered, _)| offered == name);
            found.unwrap_or_else(|| panic!("no buffer was offered for `{name}`")).1
        };
        let (bindings, buffers) = (&self.source.bindings, Vec::from_iter(self.source.bindings.iter().map(find)));
        // A browser refuses this, even where a kernel uses only one of the two. wgpu does not check it elsewhere.
        for (binding, buffer) in bindings.iter().zip(&buffers).filter(|(binding, _)| binding.access == Access::Write) {
            let uses = buffers.iter().filter(|other| *other == buffer).count();
            debug_assert!(uses == 1, "the buffer of `{}` is written, and is bound twice", binding.name);
        }
        let entry = |(buffer, binding): (&'a Buffer, u32)| wgpu::BindGroupEntry {
            binding,
            resource: buffer.as_entire_binding(),
        };
        let entries: Vec<_> = buffers.into_iter().zip(0..).map(entry).collect();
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
        let constants = &self.declared(constants);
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

    /// Those of the `constants` that the module declares as `override`.
    fn declared<'a>(&self, constants: &[(&'a str, f64)]) -> Vec<(&'a str, f64)> {
        constants.iter().copied().filter(|(name, _)| self.source.has_override(name)).collect()
    }

    /// Compiles a pipeline that draws triangle strips without vertex buffers.
    pub fn strips(
        &self,
        vertex: &str,
        fragment: &str,
        target: wgpu::ColorTargetState,
        constants: &[(&str, f64)],
    ) -> wgpu::RenderPipeline {
        let constants = &self.declared(constants);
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
    /// Dispatches at least `invocations`, which must fit in 65,535 workgroups of [`WORKGROUP`].
    pub fn run(&self, pass: &mut ComputePass, bindings: &BindGroup, invocations: u32) {
        self.run_workgroups(pass, bindings, invocations.div_ceil(WORKGROUP));
    }

    fn run_workgroups(&self, pass: &mut ComputePass, bindings: &BindGroup, workgroups: u32) {
        pass.set_pipeline(&self.0);
        pass.set_bind_group(0, bindings, &[]);
        pass.dispatch_workgroups(workgroups, 1, 1);
    }
}

/// One run of a kernel, still to be recorded.
#[derive(Clone, Copy, Debug)]
pub struct Dispatch<'a> {
    /// The name of the stage that its time counts towards.
    pub stage: &'static str,
    pub kernel: &'a Kernel,
    pub bindings: &'a BindGroup,
    pub workgroups: u32,
    /// About how many elements it goes through.
    pub cost: u32,
}

impl Dispatch<'_> {
    pub fn run(&self, pass: &mut ComputePass) {
        self.kernel.run_workgroups(pass, self.bindings, self.workgroups);
    }
}
