//! Compiles kernels side by side, and binds them to buffers by name.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use futures::{Stream, StreamExt, TryStreamExt, stream};
use rollick_core::message::Failure;
use web_time::Instant;

use super::device::ARGS_STRIDE;
use super::platform::{self, Job};
use super::task::Bindings;
use super::{
    Buffers, Dispatch, Generate, Gpu, Kernel, Pass, Source, Submissions, Task, Tuning, link,
};

const MAX_CACHED: usize = 128;

type Compiled = (wgpu::ComputePipeline, wgpu::BindGroupLayout);

/// It remembers pipelines by their source.
pub(crate) struct Compiler {
    device: wgpu::Device,
    /// Whether kernels are first rewritten for Direct3D 12's compiler.
    pub(crate) suits_fxc: bool,
    /// Whether they go to the driver as `platform/spirv.rs` writes them.
    needs_broadcasts: bool,
    cache: RefCell<HashMap<Source, Compiled>>,
}

impl Compiler {
    pub(super) fn new(device: &wgpu::Device, tuning: Tuning) -> Self {
        let suits_fxc = device.adapter_info().backend == wgpu::Backend::Dx12;
        Self {
            device: device.clone(),
            suits_fxc,
            needs_broadcasts: tuning.stripe > 8,
            cache: RefCell::default(),
        }
    }

    /// The work is done on another thread, or in the browser's, so several of these overlap.
    pub(crate) async fn compile(&self, label: &str, source: Source) -> Result<Compiled, Failure> {
        if let Some(compiled) = self.cache.borrow().get(&source) {
            return Ok(compiled.clone());
        }
        let (device, bindings) = (self.device.clone(), self.bind_group_layout(&source));
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &[Some(&bindings)],
            immediate_size: 0,
        });
        let job = Job {
            device,
            layout,
            label: label.into(),
            suits_fxc: self.suits_fxc,
            needs_broadcasts: self.needs_broadcasts,
        };
        let pipeline = (platform::compile(job, &source.code).await)
            .map_err(|cause| Failure::Gpu(format!("`{label}` did not compile: {cause}")))?;
        let mut cache = self.cache.borrow_mut();
        if cache.len() == MAX_CACHED {
            cache.clear();
        }
        Ok(cache.entry(source).or_insert((pipeline, bindings)).clone())
    }

    /// The arguments come first.
    fn bind_group_layout(&self, source: &Source) -> wgpu::BindGroupLayout {
        use wgpu::BufferBindingType::{Storage, Uniform};
        let buffers =
            source.buffers.iter().map(|(_, is_written)| Storage { read_only: !is_written });
        let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty,
                has_dynamic_offset: binding == 0,
                min_binding_size: None,
            },
            count: None,
        };
        let entries = &Vec::from_iter((0..).zip([Uniform].into_iter().chain(buffers)).map(entry));
        self.device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
    }
}

pub(super) struct Pipeline {
    pub(super) kernel: Rc<Kernel>,
    pub(super) compiled: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
    buffers: Vec<(String, bool)>,
}

impl Pipeline {
    fn bind(&self, gpu: &Gpu, buffers: &Buffers) -> wgpu::BindGroup {
        let size = wgpu::BufferSize::new(ARGS_STRIDE as u64);
        let args = wgpu::BufferBinding { size, ..gpu.args.as_entire_buffer_binding() };
        let storage = self.buffers.iter().map(|(name, _)| buffers[name].0.as_entire_binding());
        let resources = [wgpu::BindingResource::Buffer(args)].into_iter().chain(storage);
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let (layout, entries) = (&self.layout, &Vec::from_iter((0..).zip(resources).map(entry)));
        gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    }
}

/// The kernels that have been compiled for one set of generated modules.
#[derive(Default)]
pub(crate) struct Pipelines(Vec<Rc<Pipeline>>);

impl Pipelines {
    /// Compiles whatever is still missing.
    pub(crate) async fn task<S>(
        &mut self,
        gpu: &Gpu,
        pass: Pass<S>,
        buffers: &Buffers,
        generate: Generate<'_>,
    ) -> Result<Task, Failure> {
        let mut missing = pass.kernels.clone();
        missing.retain(|kernel| self.find(kernel).is_none());
        if !missing.is_empty() {
            self.0.extend(compile_each(gpu, missing, generate).try_collect::<Vec<_>>().await?);
            gpu.last_interruption.set(Instant::now());
        }
        let bindings = self.bind(gpu, &pass.kernels, buffers);
        Ok(Task { dispatches: pass.dispatches, bindings, ..Task::default() })
    }

    /// Some drivers compile a kernel only when it first runs. So this also runs a workgroup of each, on
    /// `buffers` that take no harm. `progress` is told how many kernels are ready, of how many.
    pub(crate) async fn warmed_up<S>(
        gpu: &Gpu,
        pass: Pass<S>,
        buffers: &Buffers,
        generate: Generate<'_>,
        mut progress: impl FnMut(u32, u32),
    ) -> Result<Self, Failure> {
        let (mut pipelines, mut warming) = (Self::default(), Submissions::new());
        let (mut done, total) = (0, pass.kernels.len() as u32);
        progress(done, total);
        let mut compiling = compile_each(gpu, pass.kernels, generate);
        while done < total {
            let before = done;
            match compiling.try_next().await? {
                Some(pipeline) => {
                    let kernel = pipelines.0.push_mut(pipeline).kernel.clone();
                    let first = pass.dispatches.iter().find(|one| one.kernel.is_like(&kernel));
                    let one = first.map(|first| Dispatch { grid: [1; 3], ..first.clone() });
                    let (dispatches, bindings) =
                        (one.into_iter().collect(), pipelines.bind(gpu, &[kernel], buffers));
                    let mut task = Task { dispatches, bindings, ..Task::default() };
                    while !warming.submit(gpu, &mut task, |is_last| is_last) {}
                }
                None => done += u32::from(warming.wait(gpu).await?.tag),
            }
            while let Some(completion) = warming.poll(gpu) {
                done += u32::from(completion?.tag);
            }
            if done > before {
                progress(done, total);
            }
        }
        gpu.last_interruption.set(Instant::now());
        Ok(pipelines)
    }

    fn find(&self, kernel: &Kernel) -> Option<&Rc<Pipeline>> {
        self.0.iter().find(|pipeline| pipeline.kernel.is_like(kernel))
    }

    fn bind(&self, gpu: &Gpu, kernels: &[Rc<Kernel>], buffers: &Buffers) -> Bindings {
        let used = kernels.iter().filter_map(|kernel| self.find(kernel));
        let groups = used.map(|pipeline| (pipeline.clone(), pipeline.bind(gpu, buffers))).collect();
        Bindings { groups, buffers: buffers.clone() }
    }
}

/// Gives each kernel as soon as it is ready.
fn compile_each(
    gpu: &Gpu,
    kernels: Vec<Rc<Kernel>>,
    generate: Generate,
) -> impl Stream<Item = Result<Rc<Pipeline>, Failure>> + Unpin {
    let compile = move |kernel: Rc<Kernel>| async move {
        let source = link(&kernel, generate);
        let buffers = source.buffers.clone();
        let (compiled, layout) = gpu.compiler.compile(&kernel.name(), source).await?;
        Ok(Rc::new(Pipeline { kernel, compiled, layout, buffers }))
    };
    stream::iter(kernels).map(compile).buffer_unordered(platform::compiles_at_once())
}
