//! The gate that a user's own environment passes before it becomes part of any kernel.

use rollick_core::Environment;

use crate::runtime::{Gpu, Refusal, Source, gpu_failure, platform};

pub(crate) async fn admit(gpu: &Gpu, environment: &Environment) -> Result<(), Refusal> {
    if !environment.is_own() || !environment.can_play() {
        return Ok(());
    }
    if environment.inspected.get().is_none() {
        let inspection = platform::inspect(&environment.source).await?;
        environment.inspected.get_or_init(|| inspection);
    }
    // Browsers refuse some WGSL that the inspection takes. Alone, its faults have the user's lines.
    let shader = environment.shader()?;
    let scope = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
    let source = wgpu::ShaderSource::Wgsl(environment.standalone(&shader).into());
    let module =
        gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let Some(error) = scope.pop().await else { return check_portability(gpu, environment).await };
    let messages = module.get_compilation_info().await.messages;
    let fault =
        messages.iter().find(|message| message.message_type == wgpu::CompilationMessageType::Error);
    let fault = fault.ok_or_else(|| gpu_failure(error))?;
    let span = fault.location.map(|at| at.offset as usize..(at.offset + at.length) as usize);
    Err(shader.blame(&fault.message, None, span.unwrap_or_default()).into())
}

/// Safari counts a function's variables only when it makes a pipeline.
async fn check_portability(gpu: &Gpu, environment: &Environment) -> Result<(), Refusal> {
    let Some(cause) = environment.inspected.get().and_then(|found| found.unportable.clone()) else {
        return Ok(());
    };
    let alone =
        Source { code: environment.standalone(&environment.shader()?), buffers: Vec::new() };
    gpu.compiler.compile("Environment", alone).await.map(drop).map_err(|_| cause.into())
}
