//! All that differs between a browser and a native program.

#[cfg(target_arch = "wasm32")]
mod browser;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) mod fxc;
#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(not(target_arch = "wasm32"))]
mod spirv;

#[cfg(target_arch = "wasm32")]
use self::browser as current;
pub(crate) use self::current::{
    HAS_SIMULATORS, LISTS_ADAPTERS, MAY_HAVE_STRIPES, compile, compiles_at_once, inspect, name_of,
    wait_for,
};
#[cfg(not(target_arch = "wasm32"))]
use self::native as current;

/// The two steps of making one pipeline. Each reports its faults to the device's error scope.
pub(crate) struct Job {
    pub(crate) device: wgpu::Device,
    pub(crate) layout: wgpu::PipelineLayout,
    pub(crate) label: String,
    #[cfg_attr(target_arch = "wasm32", expect(dead_code, reason = "a browser sees to it"))]
    pub(crate) suits_fxc: bool,
    #[cfg_attr(target_arch = "wasm32", expect(dead_code, reason = "it is for lavapipe"))]
    pub(crate) needs_broadcasts: bool,
}

impl Job {
    fn module(&self, source: wgpu::ShaderSource) -> wgpu::ShaderModule {
        let descriptor = wgpu::ShaderModuleDescriptor { label: Some(&self.label), source };
        // The counter that wgpu would add to each loop stops drivers from unrolling the short ones.
        let checks = wgpu::ShaderRuntimeChecks {
            force_loop_bounding: false,
            ..wgpu::ShaderRuntimeChecks::checked()
        };
        // SAFETY: every loop in the engine's own WGSL ends, and expressions have no loops. A user's
        // environment is linked only once an inspection has bounded its loops.
        #[allow(unsafe_code)]
        unsafe {
            self.device.create_shader_module_trusted(descriptor, checks)
        }
    }

    fn pipeline(&self, module: &wgpu::ShaderModule) -> wgpu::ComputePipeline {
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&self.label),
            layout: Some(&self.layout),
            module,
            entry_point: Some("main"),
            // Kernels write workgroup memory before they read it, and on some back ends one invocation would zero it all.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        })
    }
}
