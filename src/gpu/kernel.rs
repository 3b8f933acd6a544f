//! Shader modules with one bind group of buffers, and their entry points.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use wgpu::{BindGroup, Buffer, ComputePass, ShaderStages};

use super::Gpu;
use super::loops::rotate_loops;

/// Invocations in a workgroup: the most that WebGPU's default limits allow.
pub const WORKGROUP: u32 = 256;

/// The text of a shader module.
#[derive(Clone, Copy, Debug)]
pub struct Source {
    label: &'static str,
    wgsl: &'static str,
    /// Its loops are known to end.
    is_trusted: bool,
}

impl Source {
    /// `wgsl` may use the constant `WORKGROUP` and the type `Pair`. Error messages and debuggers show the `label`.
    pub const fn new(label: &'static str, wgsl: &'static str) -> Self {
        Self { label, wgsl, is_trusted: false }
    }

    /// One of our own shaders, in which every loop must end: wgpu will not add a counter to each.
    pub(crate) const fn own(label: &'static str, wgsl: &'static str) -> Self {
        Self { label, wgsl, is_trusted: true }
    }

    /// The name and the use of each buffer. Each must be declared on a line of its own, and uniforms must come first,
    /// from 0.
    pub(crate) fn bindings(&self) -> impl Iterator<Item = (&'static str, Access)> {
        let declared = self.wgsl.lines().filter_map(|line| {
            let (number, rest) = line.strip_prefix("@group(0) @binding(")?.split_once(") var<")?;
            let (space, rest) = rest.split_once("> ")?;
            let binding = number.parse().ok()?;
            let storage = Access::At { binding, writes: space.ends_with("read_write") };
            Some((binding, (rest.split_once(':')?.0, if space == "uniform" { Access::Uniform } else { storage })))
        });
        declared.collect::<BTreeMap<u32, _>>().into_values()
    }

    /// Whether it declares an `override` constant of this name.
    pub(crate) fn has_override(&self, name: &str) -> bool {
        self.wgsl.contains(&format!("\noverride {name} "))
    }

    /// The whole module, for a device with these features.
    pub fn text(&self, features: wgpu::Features) -> String {
        let end = if features.contains(wgpu::Features::SHADER_INT64) {
            include_str!("../../shaders/for_software.wgsl")
        } else {
            include_str!("../../shaders/for_gpu.wgsl")
        };
        format!("{}\n{end}\nconst WORKGROUP = {WORKGROUP}u;\n", self.wgsl)
    }
}

/// How a shader uses a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    /// `var<uniform>`
    Uniform,
    /// `var<storage, read>`
    Read,
    /// `var<storage, read_write>`
    Write,
    /// As `Read` or `Write`, at a fixed binding, for a file that several modules include.
    At {
        /// Its number.
        binding: u32,
        /// Whether it is written.
        writes: bool,
    },
}

/// What was compiled once, so that a second simulation on a device starts at once. Clones share it.
#[derive(Clone, Debug)]
pub(super) struct Compiled<K, V>(Arc<Mutex<HashMap<K, V>>>);

pub(super) type Programs = Compiled<(&'static str, ShaderStages, Vec<Access>), Program>;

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
    numbers: Vec<u32>,
    layout: wgpu::PipelineLayout,
}

impl Program {
    /// A module of compute kernels, with its bindings in order from 0.
    pub fn compute(gpu: &Gpu, source: Source, bindings: &[Access]) -> Self {
        Self::new(gpu, source, ShaderStages::COMPUTE, bindings)
    }

    /// A module of compute kernels, with the bindings that it declares.
    pub(crate) fn as_declared(gpu: &Gpu, source: Source) -> Self {
        Self::compute(gpu, source, &source.bindings().map(|(_, access)| access).collect::<Vec<_>>())
    }

    /// A module whose bindings, in order from 0, are visible to `stages`.
    pub fn new(gpu: &Gpu, source: Source, stages: ShaderStages, bindings: &[Access]) -> Self {
        gpu.programs.get_or((source.wgsl, stages, bindings.into()), || Self::compile(gpu, source, stages, bindings))
    }

    fn compile(gpu: &Gpu, source: Source, stages: ShaderStages, bindings: &[Access]) -> Self {
        let device = gpu.device.clone();
        let label = Some(source.label);
        let entry = |(access, place): (&Access, u32)| {
            let storage = |writes: bool| wgpu::BufferBindingType::Storage { read_only: !writes };
            let (binding, ty) = match *access {
                Access::Uniform => (place, wgpu::BufferBindingType::Uniform),
                Access::Read => (place, storage(false)),
                Access::Write => (place, storage(true)),
                Access::At { binding, writes } => (binding, storage(writes)),
            };
            let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
            wgpu::BindGroupLayoutEntry { binding, visibility: stages, ty, count: None }
        };
        let entries: Vec<_> = bindings.iter().zip(0..).map(entry).collect();
        let bindings = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&bindings)],
            immediate_size: 0,
        });
        // A caller's own device may have 64-bit integers, which a GPU gains nothing from.
        let text = source.text(if gpu.is_software() { device.features() } else { wgpu::Features::empty() });
        let text = if source.is_trusted && gpu.software_mesa().is_some() { rotate_loops(&text) } else { text };
        let descriptor = wgpu::ShaderModuleDescriptor { label, source: wgpu::ShaderSource::Wgsl(text.into()) };
        let checks = wgpu::ShaderRuntimeChecks {
            force_loop_bounding: !source.is_trusted,
            ..wgpu::ShaderRuntimeChecks::checked()
        };
        // SAFETY: only loop bounding is left out, and only for this crate's shaders, whose loops all count to a bound.
        #[allow(unsafe_code)]
        let module = unsafe { device.create_shader_module_trusted(descriptor, checks) };
        Self {
            kernels: Compiled::default(),
            pipelines: Compiled::default(),
            numbers: entries.iter().map(|entry| entry.binding).collect(),
            device,
            module,
            bindings,
            layout,
        }
    }

    /// Binds whole buffers, in the order of the bindings.
    pub fn bind(&self, buffers: &[&Buffer]) -> BindGroup {
        let entry = |(buffer, binding)| wgpu::BindGroupEntry { binding, resource: Buffer::as_entire_binding(buffer) };
        let entries: Vec<_> = buffers.iter().copied().zip(self.numbers.iter().copied()).map(entry).collect();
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

    /// Compiles a compute entry point, with values for its `override` constants.
    pub fn kernel_with(&self, entry: &str, constants: &[(&str, f64)]) -> Kernel {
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
