//! Compiles kernels side by side, and remembers them by their source.

use std::cell::RefCell;
use std::collections::HashMap;

use rollick_core::message::Failure;

use crate::platform;

const MAX_CACHED: usize = 128;

pub(crate) struct Compiler {
    device: wgpu::Device,
    layout: wgpu::PipelineLayout,
    /// Whether kernels are first rewritten for Direct3D 12's compiler.
    pub(crate) suits_fxc: bool,
    cache: RefCell<HashMap<String, wgpu::ComputePipeline>>,
}

impl Compiler {
    pub(crate) fn new(device: &wgpu::Device, bindings: &wgpu::BindGroupLayout) -> Self {
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &[Some(bindings)],
            immediate_size: 0,
        });
        let suits_fxc = device.adapter_info().backend == wgpu::Backend::Dx12;
        Self { device: device.clone(), layout, suits_fxc, cache: RefCell::default() }
    }

    /// The work is done on another thread, or in the browser's, so several of these overlap.
    pub(crate) async fn compile(
        &self,
        label: &str,
        source: String,
    ) -> Result<wgpu::ComputePipeline, Failure> {
        if let Some(pipeline) = self.cache.borrow().get(&source) {
            return Ok(pipeline.clone());
        }
        let (device, layout) = (self.device.clone(), self.layout.clone());
        let job = Job { device, layout, label: label.into(), suits_fxc: self.suits_fxc };
        let compiled = platform::compile(job, &source).await;
        let pipeline = compiled
            .map_err(|cause| Failure::Gpu(format!("`{label}` did not compile: {cause}")))?;
        let mut cache = self.cache.borrow_mut();
        if cache.len() == MAX_CACHED {
            cache.clear();
        }
        cache.insert(source, pipeline.clone());
        Ok(pipeline)
    }
}

/// The two steps of making one pipeline. Each reports its faults to the device's error scope.
pub(crate) struct Job {
    pub(crate) device: wgpu::Device,
    layout: wgpu::PipelineLayout,
    label: String,
    #[cfg_attr(
        target_arch = "wasm32",
        expect(dead_code, reason = "a browser sees to that itself")
    )]
    pub(crate) suits_fxc: bool,
}

impl Job {
    pub(crate) fn module(&self, source: wgpu::ShaderSource) -> wgpu::ShaderModule {
        let descriptor = wgpu::ShaderModuleDescriptor { label: Some(&self.label), source };
        // The counter that wgpu would add to each loop stops drivers from unrolling the short ones.
        let checks = wgpu::ShaderRuntimeChecks {
            force_loop_bounding: false,
            ..wgpu::ShaderRuntimeChecks::checked()
        };
        // SAFETY: every loop in the engine's own WGSL ends, and expressions have no loops. A user's
        // environment is composed only once an inspection has bounded its loops.
        #[allow(unsafe_code)]
        unsafe {
            self.device.create_shader_module_trusted(descriptor, checks)
        }
    }

    pub(crate) fn pipeline(&self, module: &wgpu::ShaderModule) -> wgpu::ComputePipeline {
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&self.label),
            layout: Some(&self.layout),
            module,
            entry_point: Some("main"),
            compilation_options: Default::default(),
            cache: None,
        })
    }
}
